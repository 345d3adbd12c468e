// Package gaps ranks what an audited archive should measure next, and works out
// how an archived run can be measured again. It is pure: the gaps command, the
// site and the runner all read it, and it reads only the archive.
package gaps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A Gap is a run worth measuring again, or a model that a machine has not run.
type Gap struct {
	// Run is nil for a gap that is a measurement which nobody has made.
	Run *schema.Run
	// Hardware and Model are empty where a run does not name them.
	Hardware, Model string
	// Reason is one or more sentences. Fields names the metrics and setup facts
	// that are missing or doubted.
	Reason string
	Fields []string
	// Command is quoted for a POSIX shell. Where it adds a FILE, Measure is the command
	// of the tool that prints that, if it is known.
	Command, Measure string
	// Score orders the gaps; a higher one is more useful.
	Score int
	// Answered is set where AnsweredBy, the newest such run, closes the gap.
	Answered   bool
	AnsweredBy *schema.Run
}

// Find returns the open gaps, most useful first, and then the answered ones.
func Find(archive *schema.Archive) []Gap {
	return FindWith(archive, estimate.New(archive, compare.Results(archive.Runs)))
}

// FindWith is Find for a caller that has the archive's estimator.
func FindWith(archive *schema.Archive, estimator *estimate.Estimator) []Gap {
	findings := lo.GroupBy(lo.ToSlicePtr(archive.Findings), func(f *schema.Finding) string { return f.Run })
	repeats := lo.GroupBy(archive.Runs, func(r *schema.Run) string { return r.Remeasures })
	var found []Gap
	for _, r := range archive.Runs {
		if r.DuplicateOf != "" || r.SupersededBy != "" || r.Workload.Task != schema.TextGeneration {
			continue
		}
		if gap := gapOf(r, findings[r.ID]); gap.Score > 0 {
			for _, repeat := range repeats[r.ID] {
				if Answers(r, repeat) && (!gap.Answered || repeat.Date.Value >= gap.AnsweredBy.Date.Value) {
					gap.Answered, gap.AnsweredBy = true, repeat
				}
			}
			found = append(found, gap)
		}
	}
	found = append(found, unmeasured(archive, estimator)...)
	slices.SortStableFunc(found, func(a, b Gap) int {
		return cmp.Or(count(a.Answered)-count(b.Answered), b.Score-a.Score)
	})
	return found
}

// Answers reports whether repeat closes the gap of old: it links back to old, and has no shortfall.
func Answers(old, repeat *schema.Run) bool {
	return repeat.Remeasures == old.ID && repeat.Counts() && Shortfalls(old, repeat) == nil
}

// Shortfalls says in clauses how repeat is not a complete run of old's model on old's hardware. Unknown names never match.
func Shortfalls(old, repeat *schema.Run) (reasons []string) {
	for _, f := range identifying {
		if was, is := *f.Fact(old), *f.Fact(repeat); !named(was) {
			reasons = append(reasons, "the old run does not identify its "+f.Name)
		} else if was.Key() != is.Key() {
			reasons = append(reasons, fmt.Sprintf("its %s is %q, not %q", f.Name, is, was))
		}
	}
	if repeat.Status != schema.Complete {
		reasons = append(reasons, "it is "+string(repeat.Status))
	}
	return reasons
}

// identifying holds the facts that an answer must share with its gap's run.
var identifying = lo.Filter(schema.SetupFields(), func(f schema.Field, _ int) bool {
	return f.Name == schema.FieldHardware || f.Name == schema.FieldModel
})

func named(f schema.Fact) bool { return f.Value != "" && !f.Generic }

// A misleading figure scores highest, then a missing figure, then a missing setup fact.
const (
	scoreInconsistent = 60
	scoreReported     = 50
	scoreCached       = 45
	scoreIncomplete   = 40
	scoreMetric       = 12
	scoreFact         = 2
	scoreKnownShape   = 5
)

// weigh returns what a finding adds to its run's gap. The reason is "" if measuring again would not help.
func weigh(f *schema.Finding, r *schema.Run) (score int, reason string) {
	switch {
	case f.Rule == schema.RuleInconsistent:
		return scoreInconsistent, "Its figures contradict each other."
	case f.Rule == schema.RuleImplausible:
		return scoreInconsistent, "Its decode rate is more than its hardware allows."
	case f.Rule == schema.RuleCachedPrefill:
		return scoreCached, "Most of its prompt came from cache."
	case f.Rule == schema.RuleUnsteady:
		return scoreMetric, "It was not steady."
	case f.Rule == schema.RuleDoubtful && len(lo.Without(f.Fields, schema.Power, schema.Energy)) > 0: // A test would be as short again.
		return scoreMetric, "Some of its figures are in doubt."
	case f.Rule == schema.RuleIncomplete && r.Status == schema.Failed:
		return scoreIncomplete, "It failed: " + cmp.Or(r.Failure.String(), f.Message) + "."
	case f.Rule == schema.RuleIncomplete:
		return scoreIncomplete, "Some of its requests failed or are missing."
	case f.Rule == schema.RuleMissingTelemetry:
		speeds := lo.CountBy(f.Fields, func(field string) bool { return schema.Define(field).Timed })
		return scoreMetric*speeds + scoreFact*(len(f.Fields)-speeds), plain.Capital(f.Message) + "."
	}
	return 0, ""
}

// gapOf gives a run's gap. Its Score is 0 if the run lacks nothing.
func gapOf(r *schema.Run, findings []*schema.Finding) Gap {
	gap := Gap{Run: r, Hardware: r.Hardware.String(), Model: r.Model.String()}
	var reasons []string
	if r.Status == schema.Reported {
		gap.Score, reasons = scoreReported, []string{"Its raw data is lost."}
	}
	for _, f := range findings {
		if score, reason := weigh(f, r); reason != "" && f.Accepted == "" {
			if gap.Fields = lo.Union(gap.Fields, f.Fields); !slices.Contains(reasons, reason) {
				gap.Score, reasons = gap.Score+score, append(reasons, reason)
			}
		}
	}
	if gap.Score == 0 {
		return gap
	}
	if gap.Reason, gap.Command = strings.Join(reasons, " "), Command(r); needsItsTool(r) {
		gap.Reason += " The runner cannot repeat it, so use its tool and settings again."
		if depth := compare.WorkloadOf(r).Depth; depth > 0 {
			gap.Reason += fmt.Sprintf(" Its depth was %d.", depth)
		}
		gap.Measure = flags.Benchmark(r).Line
		return gap
	}
	if input, output := Lengths(r); input != nil && output != nil {
		gap.Score += scoreKnownShape
	}
	unnamed := lo.FilterMap(identifying, func(f schema.Field, _ int) (string, bool) { return f.Name, !named(*f.Fact(r)) })
	if len(unnamed) > 0 {
		gap.Reason += " Nothing can answer this until a sidecar or a path rule names its " + strings.Join(unnamed, " and ") + "."
		gap.Score = (gap.Score + 1) / 2
	}
	if r.Status == schema.Probe {
		gap.Score = (gap.Score + 1) / 2
	}
	return gap
}
