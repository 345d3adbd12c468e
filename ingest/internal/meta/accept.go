package meta

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// An acceptance is one entry of `accept`. An empty condition fits everything.
type acceptance struct {
	rule                     schema.Rule
	path, run, field, reason string
	node                     *tree.Node
}

func readAcceptance(n *tree.Node) acceptance {
	return acceptance{
		rule: schema.Rule(n.Get("rule").Text()), path: n.Get("path").Text(), run: n.Get("run").Text(),
		field: n.Get("field").Text(), reason: n.Get("reason").Text(), node: n,
	}
}

func (a *acceptance) fits(f *schema.Finding) bool {
	return a.rule == f.Rule &&
		(a.run == "" || f.Run == a.run || strings.HasSuffix(f.Run, "/"+a.run)) &&
		(a.field == "" || slices.Contains(f.Fields, a.field)) &&
		(a.path == "" || matches(a.path, f.File))
}

// An acceptanceIndex finds the acceptances that could fit a finding, as an archive may
// have one for each run or file.
type acceptanceIndex struct {
	// byRun and byName hold indexes by the run or by the plain file name that an
	// acceptance names, and others the rest.
	byRun, byName map[string][]int
	others        []int
}

func newAcceptanceIndex(acceptances []acceptance) acceptanceIndex {
	s := acceptanceIndex{byRun: map[string][]int{}, byName: map[string][]int{}}
	for i, a := range acceptances {
		switch name := path.Base(path.Clean("/" + a.path)); {
		case a.run != "":
			s.byRun[a.run] = append(s.byRun[a.run], i)
		case name != "/" && !strings.ContainsAny(a.path, `*?[{\`):
			s.byName[name] = append(s.byName[name], i)
		default:
			s.others = append(s.others, i)
		}
	}
	return s
}

// candidates appends the indexes for a finding, in the order of the config.
func (s acceptanceIndex) candidates(list []int, f *schema.Finding) []int {
	list = append(list, s.others...)
	for tail, more := f.Run, len(s.byRun) > 0; more; _, tail, more = strings.Cut(tail, "/") {
		list = append(list, s.byRun[tail]...)
	}
	for name := range strings.SplitSeq(f.File, "/") {
		list = append(list, s.byName[name]...)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// A Narrower rewords a finding for some of its fields.
type Narrower func(f schema.Finding, fields []string) schema.Finding

// Judge applies the config's acceptances and rule levels, and reports the
// acceptances that fit nothing. Accepting one field of a finding splits it, so
// that its other fields still count.
func (c *Config) Judge(findings []schema.Finding, narrow Narrower) []schema.Finding {
	used := make([]bool, len(c.acceptances))
	index := newAcceptanceIndex(c.acceptances)
	var candidates []int
	for i := range findings {
		candidates = index.candidates(candidates[:0], &findings[i])
		for _, j := range candidates {
			a, f := &c.acceptances[j], &findings[i]
			if !a.fits(f) {
				continue
			}
			used[j] = true
			if rest := without(f.Fields, a.field); a.field != "" && len(rest) > 0 && f.Accepted == "" {
				accepted := narrow(*f, []string{a.field})
				accepted.Accepted = a.reason
				*f = narrow(*f, rest)
				findings = append(findings, accepted)
			} else if f.Accepted == "" {
				f.Accepted = a.reason
			}
		}
	}
	for j, a := range c.acceptances {
		if !used[j] {
			findings = append(findings, Unmatched(layout.Config, a.node, fmt.Sprintf("this acceptance of %s no longer matches any finding", a.rule)))
		}
	}
	return c.applyLevels(findings)
}

func (c *Config) applyLevels(findings []schema.Finding) []schema.Finding {
	kept := findings[:0]
	for _, f := range findings {
		level := c.levels[f.Rule]
		if level == "off" {
			continue
		}
		if level != "" {
			f.Level = schema.Level(level)
		}
		kept = append(kept, f)
	}
	return kept
}

func without(fields []string, field string) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(f string) bool { return f == field })
}
