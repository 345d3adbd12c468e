package compare

import (
	"slices"
	"strconv"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

func TestSelectionsAgreeWithKeeps(t *testing.T) {
	var results []*Result
	for i := range 60 {
		run := &schema.Run{ID: strconv.Itoa(i)}
		run.Hardware = []schema.Fact{{Value: "rig"}, {Value: "Rig"}, {Value: "rig", Scope: "a.json"}, {Value: "desk"}, {}}[i%5]
		run.Model.Value = []string{"heron", "egret", ""}[i%3]
		results = append(results, &Result{Run: run})
	}
	machines := func(values ...string) Filter { return Filter{byMachine[0], values} }
	for _, where := range [][]Filter{
		nil, {machines("rig")}, {machines("rig (a.json)", Unset)}, {{byModel[0], []string{"HERON"}}, machines("desk", "Rig", "none")},
	} {
		want := lo.Filter(results, func(r *Result, _ int) bool {
			return lo.EveryBy(where, func(f Filter) bool { return f.Keeps(r.Run) })
		})
		if len(want) == 0 || !slices.Equal(Select(results, where), want) || !slices.Equal(newSelector(results).where(where), want) {
			t.Errorf("%v does not select the %d results that pass it", where, len(want))
		}
	}
}

func TestRememberedFiguresEqualTheHeadline(t *testing.T) {
	runs := lo.Times(manyRuns+1, func(i int) *schema.Run {
		run := &schema.Run{ID: strconv.Itoa(i), Status: schema.Complete, Metrics: []schema.Metric{{Name: schema.DecodeTPS, Value: float64(10 + i)}}}
		run.Model.Value = "heron"
		return run
	})
	r := Results(runs)[0]
	for range 2 {
		for _, v := range []*Value{r.Value(Measure{Metric: schema.DecodeTPS}), r.Like(r.Headline.Entry)} {
			if *v != *r.Headline || v.Repeats != len(runs) {
				t.Fatalf("got %+v, want %+v", v, r.Headline)
			}
		}
		if v := r.Value(Measure{Metric: schema.TTFT}); v != nil {
			t.Errorf("an absent figure is %+v", v)
		}
	}
}
