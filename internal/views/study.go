package views

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// A Study is the questions that a study asks.
type Study struct {
	*schema.Study
	// Arms has the results of each arm, in the order of their first runs, with the baseline first.
	Arms [][]*compare.Result
	// Rivals is what tells the arms apart.
	Rivals []compare.Dimension
	// Lead is the measure that the study is known by: that of its publisher's claims, if any.
	Lead compare.Measure

	// all has the results, and main those that are no control arm's.
	all, main []*compare.Result
}

// StudyOf pools a study's own runs. Its arms are its distinct setups, unless it names them.
func StudyOf(s *schema.Study) *Study {
	index := compare.NewIndex(s.Runs)
	results := lo.Compact(lo.Uniq(lo.Map(s.Runs, func(r *schema.Run, _ int) *compare.Result { return index.Of(r) })))
	study := &Study{Study: s, Rivals: armDimensions(s, results), Lead: compare.Lead(results), all: results, main: results}
	if len(s.Claims) > 0 {
		claimed := compare.Measure{Metric: s.Claims[0].Metric}
		if lo.SomeBy(results, func(r *compare.Result) bool { return r.Value(claimed) != nil }) {
			study.Lead = claimed
		}
	}
	study.Arms = compare.GroupBy(results, study.Rivals...)
	isBaseline := func(arm []*compare.Result) bool { return s.Baseline != "" && arm[0].Run.Arm == s.Baseline }
	slices.SortStableFunc(study.Arms, func(a, b []*compare.Result) int { return compare.TrueFirst(isBaseline(a), isBaseline(b)) })

	// Without a baseline, a study that varies one thing in most arms is about that. The other arms are controls.
	ranked := rankedOf(results)
	if best := fullest(candidates(ranked)); s.Baseline == "" && best != nil {
		meets := compare.SeenIn(lo.Flatten(best.contests), compare.BySetup)
		if kept := lo.Filter(results, func(r *compare.Result, _ int) bool { return meets(r) || !r.Ranked() }); 2*best.cells > len(ranked) {
			study.main = kept
		}
	}
	return study
}

// Main sets the arms against each other in a measure, without the control arms.
func (s *Study) Main(m compare.Measure) View { return s.arms(s.main, m) }

// All is Main with the control arms.
func (s *Study) All(m compare.Measure) View { return s.arms(s.all, m) }

// HasControls reports whether All has more than Main.
func (s *Study) HasControls() bool { return len(s.main) < len(s.all) }

// armDimensions returns what tells arms apart. With a baseline, that is the names which the
// study gives them. Without one it is their facts, if those suffice.
func armDimensions(s *schema.Study, results []*compare.Result) []compare.Dimension {
	ran := lo.Reject(results, func(r *compare.Result, _ int) bool { return r.Failed() })
	dims := compare.Separating(ran, nil, compare.Varying(ran))
	named := compare.ByArm.Varies(results)
	if named && (s.Baseline != "" || len(ran) < len(results) || compare.ByArm.In(dims)) || len(dims) == 0 {
		return []compare.Dimension{compare.ByArm}
	}
	return dims
}

// arms sets arms against each other under every workload and case.
func (s *Study) arms(results []*compare.Result, m compare.Measure) View {
	rivals := armDimensions(s.Study, results)
	results = compare.SplitCases(results, m)
	q := compare.Query{Rows: []compare.Dimension{compare.ByWorkload, compare.ByCase}, Columns: rivals, Measures: []compare.Measure{m}, Baseline: s.Baseline}
	if arms := compare.Distinct(results, rivals...); arms > fewRivals && arms > compare.Distinct(results, q.Rows...) {
		q.Rows, q.Columns = q.Columns, q.Rows
	}
	return View{Name: "arms", Title: cmp.Or(s.Title, s.ID), Query: q, Results: results}
}
