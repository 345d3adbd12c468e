package pages

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A side is machines or models, as the subjects of pages.
type side struct {
	compare.Dimension
	label func(*schema.Run) string
	path  func(name string) string
}

var (
	byMachine = &side{compare.ByMachine, show.Hardware, layout.HardwareURL}
	byModel   = &side{compare.ByModel, show.Model, layout.ModelURL}
	otherSide = map[*side]*side{byMachine: byModel, byModel: byMachine}
)

func (p *page) sideLink(s *side, r *schema.Run) ui.HTML {
	return p.link(s.path(s.Text(r)), ui.Name(s.label(r)))
}

func (p *page) runHref(r *schema.Run) string { return p.href(p.runPaths[r]) }

func (p *page) toRun(r *schema.Run, body ui.HTML) ui.HTML { return p.link(p.runPaths[r], body) }

func (p *page) runLink(r *schema.Run) ui.HTML { return p.toRun(r, ui.Name(show.Handle(r))) }

// markedRun links to a run, and says so if it does not count or failed a gate.
func (p *page) markedRun(r *schema.Run) ui.HTML {
	link := p.runLink(r) + exclusionTag(r)
	if r.FailedGates() > 0 {
		link += ui.Tag("warn", "gate failed")
	}
	return link
}

func exclusionTag(r *schema.Run) ui.HTML {
	if r.Status == schema.Failed {
		return ui.Tag("bad", compare.Exclusion(r))
	}
	return ui.Tag("off", compare.Exclusion(r))
}

// idLink links to the run with an id, or shows the id of one that is gone.
func (p *page) idLink(id string) ui.HTML {
	if r := p.runs[id]; r != nil {
		return p.runLink(r.Run)
	}
	return ui.Name(id)
}

// runList links to the first few runs, and to a page with all.
func (p *page) runList(title string, runs []*schema.Run, limit int) ui.HTML {
	return p.shortList(title, lo.Map(runs, func(r *schema.Run, _ int) ui.HTML { return p.runLink(r) }), limit)
}

// compareLink opens the Compare page with runs, of which it takes up to six.
func (p *page) compareLink(body ui.HTML, runs ...*schema.Run) ui.HTML {
	names := lo.Map(runs, func(r *schema.Run, _ int) string { return script.RunName(p.runPaths[r]) })
	return p.link(comparePath+"?runs="+strings.Join(names, ","), body)
}

// sourceLink names a place in a file, as a link where a repository is known.
func (p *page) sourceLink(file string, line int) ui.HTML {
	text := ui.Name(layout.ID(file))
	if line > 0 {
		text += ", " + lineName(line)
	}
	return ui.External(p.sourceURL(file, line), text)
}

func lineName(line int) ui.HTML { return ui.Text("line " + strconv.Itoa(line)) }

// sourceURL returns the address of a line of an archive's file in its
// repository, or "" if none is configured. Line 0 is the whole file.
func (b *Builder) sourceURL(file string, line int) string {
	var within url.URL
	if line > 0 {
		within.Fragment = "L" + strconv.Itoa(line)
		if slices.Contains([]string{".md", ".csv", ".tsv"}, strings.ToLower(path.Ext(file))) {
			within.RawQuery = "plain=1" // A rendered table has no lines to link to.
		}
	}
	return b.repositoryURL("blob", file, within)
}

// repositoryURL returns the address of an action, such as "blob", on a file or folder of the
// archive, with the query and fragment of within. It is "" if no repository is configured.
func (b *Builder) repositoryURL(action, file string, within url.URL) string {
	repo := b.archive.Config.Repository
	if repo.URL == "" {
		return ""
	}
	within.Path = path.Join("/", action, cmp.Or(repo.Branch, "main"), cmp.Or(repo.Path, "archive"), file)
	return strings.TrimSuffix(strings.TrimRight(repo.URL, "/"), ".git") + within.String()
}

// absolute returns the published address of a path, or "" without a base URL.
func (b *Builder) absolute(page string) string {
	if b.archive.Config.BaseURL == "" {
		return ""
	}
	return strings.TrimSuffix(b.archive.Config.BaseURL, "/") + "/" + page
}

func (p *page) studyLink(s *schema.Study) ui.HTML {
	return p.link(layout.StudyURL(s.ID), ui.Name(studyTitle(s)))
}
