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
	findings := make(map[string][]*schema.Finding)
	for i := range archive.Findings {
		if f := &archive.Findings[i]; f.Run != "" && f.Accepted == "" {
			findings[f.Run] = append(findings[f.Run], f)
		}
	}
	repeats := make(map[string][]*schema.Run)
	for _, r := range archive.Runs {
		if r.Remeasures != "" {
			repeats[r.Remeasures] = append(repeats[r.Remeasures], r)
		}
	}

	var found []Gap
	for _, r := range archive.Runs {
		if r.DuplicateOf != "" || r.SupersededBy != "" || r.Workload.Task != schema.TextGeneration {
			continue
		}
		if gap := gapOf(r, findings[r.ID]); gap.Score > 0 {
			gap.AnsweredBy = newestAnswer(r, repeats[r.ID])
			gap.Answered = gap.AnsweredBy != nil
			found = append(found, gap)
		}
	}
	found = append(found, unmeasured(archive, estimator)...)
	slices.SortStableFunc(found, func(a, b Gap) int {
		return cmp.Or(count(a.Answered)-count(b.Answered), b.Score-a.Score)
	})
	return found
}

// Answers reports whether repeat closes the gap of old: it links back to old,
// is complete, and ran the same model on the same hardware. Unknown names never
// match.
func Answers(old, repeat *schema.Run) bool {
	return repeat.Remeasures == old.ID && repeat.Counts() &&
		same(old.Hardware, repeat.Hardware) && same(old.Model, repeat.Model)
}

func same(a, b schema.Fact) bool { return named(a) && a.Key() == b.Key() }

func named(f schema.Fact) bool { return f.Value != "" && !f.Generic }

func newestAnswer(old *schema.Run, repeats []*schema.Run) *schema.Run {
	var newest *schema.Run
	for _, r := range repeats {
		if Answers(old, r) && (newest == nil || r.Date.Value >= newest.Date.Value) {
			newest = r
		}
	}
	return newest
}

// A misleading figure scores highest, then a missing figure, then a missing
// setup fact.
const (
	scoreInconsistent = 60
	scoreReported     = 50
	scoreCached       = 45
	scoreIncomplete   = 40
	scoreMetric       = 12
	scoreFact         = 2
	scoreKnownShape   = 5
)

// gapOf gives a run's gap. Its Score is 0 if the run lacks nothing.
func gapOf(r *schema.Run, findings []*schema.Finding) Gap {
	gap := Gap{Run: r, Hardware: r.Hardware.String(), Model: r.Model.String()}
	var reasons []string
	add := func(score int, reason string) {
		if !slices.Contains(reasons, reason) {
			gap.Score += score
			reasons = append(reasons, reason)
		}
	}
	if r.Status == schema.Reported {
		add(scoreReported, "Its raw data is lost.")
	}
	for _, f := range findings {
		switch f.Rule {
		case schema.RuleInconsistent:
			add(scoreInconsistent, "Its figures contradict each other.")
		case schema.RuleImplausible:
			add(scoreInconsistent, "Its decode rate is more than its hardware allows.")
		case schema.RuleCachedPrefill:
			add(scoreCached, "Most of its prompt came from cache.")
		case schema.RuleUnsteady:
			add(scoreMetric, "It was not steady.")
		case schema.RuleDoubtful:
			if len(lo.Without(f.Fields, schema.Power, schema.Energy)) == 0 {
				continue // The same test would be as short again.
			}
			add(scoreMetric, "Some of its figures are in doubt.")
		case schema.RuleIncomplete:
			if r.Status == schema.Failed {
				add(scoreIncomplete, "It failed: "+cmp.Or(r.Failure.String(), f.Message)+".")
			} else {
				add(scoreIncomplete, "Some of its requests failed or are missing.")
			}
		case schema.RuleMissingTelemetry:
			add(absenceScore(f.Fields), plain.Capital(f.Message)+".")
		default:
			continue
		}
		gap.Fields = lo.Union(gap.Fields, f.Fields)
	}
	if gap.Score == 0 {
		return gap
	}

	if needsItsTool(r) {
		gap.Reason = strings.Join(reasons, " ") + " The runner cannot repeat it, so use its tool and settings again."
		if depth := compare.WorkloadOf(r).Depth; depth > 0 {
			gap.Reason += fmt.Sprintf(" Its depth was %d.", depth)
		}
		gap.Command, gap.Measure = Command(r), toolCommand(r)
		return gap
	}
	if input, output := Lengths(r); input != nil && output != nil {
		gap.Score += scoreKnownShape
	}
	var unnamed []string
	if !named(r.Hardware) {
		unnamed = append(unnamed, "hardware")
	}
	if !named(r.Model) {
		unnamed = append(unnamed, "model")
	}
	if unnamed != nil {
		reasons = append(reasons, "Nothing can answer this until a sidecar or a path rule names its "+strings.Join(unnamed, " and ")+".")
		gap.Score = (gap.Score + 1) / 2
	}
	if r.Status == schema.Probe {
		gap.Score = (gap.Score + 1) / 2
	}
	gap.Reason, gap.Command = strings.Join(reasons, " "), Command(r)
	return gap
}

func absenceScore(fields []string) int {
	score := 0
	for _, field := range fields {
		if schema.Define(field).Timed {
			score += scoreMetric
		} else {
			score += scoreFact
		}
	}
	return score
}
