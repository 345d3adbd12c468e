package meta

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// An acceptance is one entry of `accept`. An empty condition fits everything.
type acceptance struct {
	rule                     schema.Rule
	path, run, field, reason string
	node                     *tree.Node
	// dir is set for that of a guest, and is its folder.
	dir string
}

func readAcceptance(n *tree.Node) acceptance {
	return acceptance{
		rule: schema.Rule(n.Get("rule").Text()), path: n.Get("path").Text(), run: n.Get("run").Text(),
		field: n.Get("field").Text(), reason: n.Get("reason").Text(), node: n,
	}
}

func (a *acceptance) fits(f *schema.Finding) bool {
	file, within := strings.CutPrefix(f.File, a.dir+"/")
	return a.rule == f.Rule && (within || a.dir == "") &&
		(a.run == "" || f.Run == a.run || strings.HasSuffix(f.Run, "/"+a.run)) &&
		(a.field == "" || slices.Contains(f.Fields, a.field)) &&
		(a.path == "" || matches(a.path, file, layout.ID(file)))
}

// An acceptanceIndex holds the places of acceptances by the run or the plain file name that they name,
// and the rest under "". An archive may have one for each run or file.
type acceptanceIndex map[string][]int

func indexAcceptances(acceptances []acceptance) acceptanceIndex {
	index := acceptanceIndex{}
	for i, a := range acceptances {
		key := a.run
		if key == "" && !strings.ContainsAny(a.path, `*?[{\`) {
			_, key = path.Split(path.Clean("/" + a.path))
		}
		index[key] = append(index[key], i)
	}
	return index
}

// candidates returns the places of those that could fit a finding, in the order of the config.
func (index acceptanceIndex) candidates(f *schema.Finding) []int {
	if len(index) == 0 {
		return nil
	}
	list := slices.Clone(index[""])
	for tail := f.Run; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		list = append(list, index[tail]...)
	}
	for name := range strings.SplitSeq(f.File, "/") {
		list = append(list, index[name]...)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Judge applies the config's acceptances and rule levels, and reports the
// acceptances that fit nothing. Accepting one field of a finding splits it, so
// that its other fields still count.
func (c *Config) Judge(findings []schema.Finding, outputs []*format.Output) []schema.Finding {
	index, used := indexAcceptances(c.acceptances), make([]bool, len(c.acceptances))
	for i := range findings {
		for _, j := range index.candidates(&findings[i]) {
			a, f := &c.acceptances[j], &findings[i]
			if !a.fits(f) {
				continue
			}
			used[j] = true
			if rest := lo.Without(f.Fields, a.field); a.field != "" && len(rest) > 0 && f.Accepted == "" {
				accepted := audit.Narrow(*f, []string{a.field})
				accepted.Accepted, *f = a.reason, audit.Narrow(*f, rest)
				findings = append(findings, accepted)
			} else {
				f.Accepted = cmp.Or(f.Accepted, a.reason)
			}
		}
	}
	if stale := lo.Reject(c.acceptances, func(a acceptance, j int) bool { return used[j] || a.dir != "" }); len(stale) > 0 {
		findings = append(findings, reportStale(stale, outputs)...)
	}
	for i := range findings {
		findings[i].Level = cmp.Or(c.levels[findings[i].Rule], findings[i].Level)
	}
	return slices.DeleteFunc(findings, func(f schema.Finding) bool { return f.Level == "off" })
}

// reportStale warns of an acceptance whose file is not there. Where only the finding is
// gone, as after an upgrade, it is a note, so that --strict does not start to fail.
func reportStale(stale []acceptance, outputs []*format.Output) (findings []schema.Finding) {
	// A run that is no longer read, such as a row of a telemetry log, is found by its file.
	wanted := lo.Map(stale, func(a acceptance, _ int) acceptance {
		if a.rule, a.field = "", ""; strings.Contains(a.run, "/") {
			a.run = path.Dir(a.run)
		} else if a.path != "" {
			a.run = ""
		}
		return a
	})
	index, present := indexAcceptances(wanted), make([]bool, len(stale))
	for _, out := range outputs {
		for _, id := range append(lo.Map(out.Drafts, func(d *format.Draft, _ int) string { return d.ID }), out.ID) {
			subject := &schema.Finding{File: out.File.Path, Run: id}
			for _, j := range index.candidates(subject) {
				present[j] = present[j] || wanted[j].fits(subject)
			}
		}
	}
	for j, a := range stale {
		f := Unmatched(layout.Config, a.node, fmt.Sprintf("this acceptance of %s no longer matches any finding", a.rule))
		if present[j] {
			f.Level, f.Remedy = schema.Note, "Remove it: there is nothing left to accept."
		}
		findings = append(findings, f)
	}
	return findings
}
