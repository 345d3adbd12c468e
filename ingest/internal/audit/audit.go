// Package audit holds the rules that judge runs, one to a file. Rules about one
// run come first, and then those across runs.
package audit

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// Each of runRules reports on one run.
var runRules = []func(*report, *format.Draft){
	repeatedID, remote, inconsistent, cachedPrefill, doubtful, implausible, incomplete, missingIdentity, missingTelemetry,
}

// Run appends the findings about one run, and taints its figures.
func Run(findings []schema.Finding, d *format.Draft) []schema.Finding {
	for _, rule := range runRules {
		rule((*report)(&findings), d)
	}
	d.Fingerprint = fingerprint(d.Run)
	d.Mismatches, d.Doubts, d.Partial, d.Failures = nil, nil, nil, nil
	return findings
}

func draftsOf(outputs []*format.Output) []*format.Draft {
	return lo.FlatMap(outputs, func(out *format.Output, _ int) []*format.Draft { return out.Drafts })
}

// Archive appends the files' findings and those that take all runs to see. It marks duplicates
// and superseded runs.
func Archive(outputs []*format.Output, findings []schema.Finding) []schema.Finding {
	drafts := draftsOf(outputs)
	refs := &references{drafts: drafts}
	findings = slices.Grow(findings, lo.SumBy(outputs, func(out *format.Output) int { return len(out.Findings) }))
	for _, out := range outputs {
		findings = append(findings, out.Findings...)
	}
	rep := (*report)(&findings)
	superseded(rep, refs)
	duplicates(rep, refs)
	samples(rep, drafts)
	untimedReasoning(rep, drafts)
	// The later rules look only at runs that those did not exclude, and group them
	// by the workloads that JoinSweeps settles.
	runs, owners := make([]*schema.Run, len(drafts)), map[string]int{"": 0}
	for i, d := range drafts {
		publisher := d.From.File.Credit.Publisher
		if _, known := owners[publisher]; !known {
			owners[publisher] = len(owners)
		}
		runs[i], d.Owner = d.Run, owners[publisher]
	}
	compare.JoinSweeps(runs)
	// A cache also makes the first sample the slowest, so that rule comes first.
	repeatedPrompts(rep, runs)
	rep.addEach(runs, unsteady)

	// The last rules taint nothing, so they can work at once. They leave alone the figures that are tainted.
	var (
		others  sync.WaitGroup
		slower  report
		results []*compare.Result
	)
	others.Go(func() { regressions(&slower, runs) })
	rep.addEach(runs, outlyingSamples)
	related := withRelatives(runs)
	others.Go(func() { results = compare.Results(related) })
	outliers(rep, related)
	others.Wait()
	disagreeingRepeats(rep, results)
	return append(*rep, slower...)
}

// withRelatives leaves out the runs that are alone in their family and in no study, as nothing compares with them.
func withRelatives(runs []*schema.Run) []*schema.Run {
	families := make([]uint64, len(runs))
	parallel.Each(runs, func(i int, r *schema.Run) { families[i] = hash(familyOf(r)) })
	sizes := lo.CountValues(families)
	return lo.Filter(runs, func(r *schema.Run, i int) bool { return sizes[families[i]] > 1 || r.Study != "" })
}

// sentence is fmt.Sprintf, with each float64 written as a figure in a message is.
func sentence(pattern string, args ...any) string {
	written := slices.Clone(args)
	for i, arg := range args {
		if v, ok := arg.(float64); ok {
			written[i] = format.Short(v)
		}
	}
	return fmt.Sprintf(pattern, written...)
}

// A report collects findings.
type report []schema.Finding

// add adds a finding at a run's place. The caller may complete it until it adds the next.
func (rep *report) add(r *schema.Run, rule schema.Rule, level schema.Level, message, remedy string, fields ...string) *schema.Finding {
	*rep = append(*rep, schema.Finding{
		Rule: rule, Level: level, File: r.Source.File, Pointer: r.Source.Pointer, Line: r.Source.Line,
		Run: r.ID, Message: message, Remedy: remedy, Fields: fields,
	})
	return &(*rep)[len(*rep)-1]
}

// addEach applies a rule about one run to all at once. The findings are in the order of the runs.
func (rep *report) addEach(runs []*schema.Run, rule func(*report, *schema.Run)) {
	found := make([]report, len(runs))
	parallel.Each(runs, func(i int, r *schema.Run) { rule(&found[i], r) })
	*rep = append(*rep, slices.Concat(found...)...)
}

// Narrow returns a finding for some of its fields only.
func Narrow(f schema.Finding, fields []string) schema.Finding {
	if f.Fields = fields; f.Cause == schema.CauseNotRecorded {
		f.Message = absentMessage(fields)
	}
	return f
}

// A family is runs that should give like figures. It is what a comparison takes for one setup and
// workload, but a rule decides for itself how far it trusts runs of an unknown machine, model or length.
type family struct {
	setup    string
	workload compare.Workload
}

// familyOf returns a run's family, apart from some dimensions.
func familyOf(r *schema.Run, except ...compare.Dimension) family {
	f := family{strings.TrimPrefix(compare.SetupKey(r, except...), compare.SetupScope(r)), compare.WorkloadOf(r)}
	f.workload.Scope = ""
	return f
}
