// Package pages lays an audited archive out as the pages of the site. Each page
// answers one question in a computed sentence, and then shows the evidence.
package pages

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
)

// A Builder is a ranked archive with the indexes that its pages share. They do not
// change once made, so pages can be built in parallel.
type Builder struct {
	// archive holds only the runs that are listed. Those in forms, the other forms of
	// a test, have a page each and appear nowhere else.
	archive *schema.Archive
	forms   []*schema.Run
	// index pools the listed runs.
	index     *compare.Index
	estimator *estimate.Estimator
	// variants names each result by the settings that set it apart from others with its facts.
	variants func() map[*compare.Result]string
	// positions has no entry for a run whose result has no figure.
	positions func() map[*schema.Run]*compare.Position
	title     string
	// downloads are the paths of the exports.
	downloads []string
	write     Writer

	machines, models []*subject
	colours          map[string]int
	specs            map[string][]schema.Detail
	// cards counts the accelerators installed in each machine, where known.
	cards map[string]int
	runs  map[string]*record
	// runPaths has each run's page, which tables link to a hundred thousand times.
	runPaths map[*schema.Run]string
	files    map[string]*schema.File
	studies  map[string]*schema.Study
	notes    map[string][]schema.PageNote
	// armFigures holds the figures of whole arms, by study and arm.
	armFigures map[[2]string][]schema.Metric
	// paths holds the main pages that a note can link to.
	paths map[string]struct{}
	// frames caches the pieces of the rendered layout, by frameKey.
	frames sync.Map
}

// A subject is a machine or a model.
type subject struct {
	// name is empty for the runs that do not say; label never is.
	name, label, path string
	runs              []*schema.Run
	results           []*compare.Result
}

// A record is a run with what other parts of the archive say about it.
type record struct {
	*schema.Run
	findings []*schema.Finding
	// copies and repeats are the runs that duplicate and that re-measure it.
	copies, repeats []*schema.Run
}

// New indexes an archive whose runs have been ranked. The index pools its listed runs.
func New(whole *schema.Archive, index *compare.Index, downloads []string, write Writer) *Builder {
	archive := new(*whole)
	archive.Runs = whole.Listed()
	b := &Builder{
		forms:   lo.Filter(whole.Runs, func(r *schema.Run, _ int) bool { return r.OtherForm }),
		archive: archive, index: index, estimator: estimate.New(archive, index.Results), downloads: downloads, write: write,
		title:    cmp.Or(archive.Config.Title, "LLM benchmarks"),
		machines: subjects(archive.Runs, index.Results, byMachine), models: subjects(archive.Runs, index.Results, byModel),
		colours: map[string]int{}, specs: map[string][]schema.Detail{}, cards: map[string]int{},
		files:      lo.KeyBy(archive.Files, func(f *schema.File) string { return f.Path }),
		studies:    lo.KeyBy(archive.Studies, func(s *schema.Study) string { return s.ID }),
		notes:      lo.GroupBy(archive.Notes, func(n schema.PageNote) string { return noteKey(n.Page, n.Subject) }),
		armFigures: map[[2]string][]schema.Metric{},
	}
	b.variants = sync.OnceValue(func() map[*compare.Result]string {
		return show.Names(index.Results, compare.ByMachine, compare.ByModel, compare.ByQuant, compare.ByEngine, compare.ByVersion,
			compare.ByBackend, compare.ByArm)
	})
	b.positions = sync.OnceValue(func() map[*schema.Run]*compare.Position { return compare.Positions(index.Results) })
	for i, m := range b.machines {
		b.colours[m.name] = i % chart.Palette
	}
	b.colours[""] = chart.Grey
	for _, m := range archive.Machines {
		b.specs[m.Name], b.cards[m.Name] = m.Spec, m.Devices.Count()
	}
	for _, s := range archive.Studies {
		for _, arm := range s.Arms {
			if len(arm.Metrics) > 0 {
				b.armFigures[[2]string{s.ID, arm.Name}] = arm.Metrics
			}
		}
	}
	b.indexRuns()
	return b
}

func noteKey(page, subject string) string {
	if page == "home" {
		return page
	}
	return page + "/" + subject
}

// subjects groups runs by machine or by model, the most measured first.
func subjects(runs []*schema.Run, results []*compare.Result, by *side) []*subject {
	resultsOf := lo.GroupBy(results, func(r *compare.Result) string { return by.Text(r.Run) })
	var list []*subject
	for _, group := range compare.Partition(runs, func(r *schema.Run) compare.Key { return compare.KeyFor(by.Text(r)) }) {
		name := by.Text(group[0])
		list = append(list, &subject{name, by.label(group[0]), by.path(name), group, resultsOf[name]})
	}
	slices.SortFunc(list, func(a, b *subject) int {
		return cmp.Or(min(len(b.name), 1)-min(len(a.name), 1), len(b.runs)-len(a.runs), names.Compare(a.name, b.name))
	})
	return list
}

func (b *Builder) indexRuns() {
	b.runs = make(map[string]*record, len(b.archive.Runs))
	b.runPaths = make(map[*schema.Run]string, len(b.archive.Runs))
	for _, r := range slices.Concat(b.archive.Runs, b.forms) {
		b.runs[r.ID], b.runPaths[r] = &record{Run: r}, layout.RunURL(r.ID, r.Key)
	}
	for i := range b.archive.Findings {
		if f := &b.archive.Findings[i]; b.runs[f.Run] != nil {
			b.runs[f.Run].findings = append(b.runs[f.Run].findings, f)
		}
	}
	for _, r := range b.archive.Runs {
		if original := b.runs[r.DuplicateOf]; original != nil {
			original.copies = append(original.copies, r)
		}
		if old := b.runs[r.Remeasures]; old != nil {
			old.repeats = append(old.repeats, r)
		}
	}
}

// Detail says what a run's title leaves out: its engine, its arm, and the settings that set it apart.
func (b *Builder) Detail(r *schema.Run) string {
	return show.Join(" · ", show.Engine(r), r.Arm, b.variants()[b.index.Of(r)])
}

// cardsUsed says how many of its machine's cards a run used, unless it used all.
func (b *Builder) cardsUsed(r *schema.Run) string {
	if used, installed := r.Devices.Count(), b.cards[r.Hardware.String()]; used > 0 && used < installed {
		return strconv.Itoa(used) + " of " + strconv.Itoa(installed) + " cards"
	}
	return ""
}

func (b *Builder) colour(r *schema.Run) int { return b.colours[r.Hardware.String()] }
