package compare

import (
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestNearPairsAreShownButMakeNoRatio(t *testing.T) {
	attic := func(r *schema.Run) { r.Hardware.Value = "attic" }
	v := Compare(Results([]*schema.Run{
		run("old", 50, built("b1"), set("threads", "8")),
		run("quiet", 45, attic, built("b2"), set("threads", "8"), set("profile", "quiet")),
		run("fast", 50, attic, built("b2"), set("threads", "8"), set("profile", "fast")),
		run("unlike", 90, attic, built("b2"), set("threads", "32")),
	}), By(schema.FieldHardware)[0], "rig", "attic", Measure{Metric: schema.DecodeTPS})
	w := v.Wanted()
	if v.Ratio != 0 || len(v.Pairs) != 0 || w.Near == nil || w.Near.B.Run.Key != "fast" || w.Near.Outcome != Tied {
		t.Fatalf("got %+v and %+v", v, w)
	}
	same(t, "what else differs", []string{w.Diff.Changed[0].Short, w.Diff.OneSided[0].Short}, []string{"version", "profile"})
}

func TestAnUnknownModelMatchesNothing(t *testing.T) {
	unknown := func(r *schema.Run) { r.Model.Value = "" }
	runs := []*schema.Run{run("a", 80, unknown, onRig("A")), run("b", 10, unknown, onRig("B"))}
	table := Tabulate(Results(runs), Query{Rows: []Dimension{ByMachine}})
	same(t, "pairs, contests and peers", []int{len(rigs(runs, "A", "B").Pairs), table.Lead().Standings.Contests, Positions(Results(runs))[runs[0]].Overall.Of}, []int{0, 0, 1})
	same(t, "a star", table.Lead().Cell(0, 0).Star, false)
}

func TestRequestsThatAskedAlikeAreOneWorkload(t *testing.T) {
	asked := func(average int) func(*schema.Run) {
		return func(r *schema.Run) {
			r.Workload = schema.Workload{InputTokens: new(1000), OutputTokens: &average, Measured: true, AskedInput: 1000, AskedOutput: 500}
		}
	}
	a, b := run("a", 1, asked(270)), run("b", 1, asked(280))
	same(t, "workloads", WorkloadOf(a), WorkloadOf(b))
	same(t, "in words", WorkloadOf(a).Describe(a), "1000 in · 500 out")
}

func TestThroughputForEachGPU(t *testing.T) {
	total := with(schema.Metric{Name: schema.TotalOutputTPS, Value: 800})
	perGPU := Measure{Metric: schema.OutputPerGPU}
	if m := perGPU.Of(run("a", 50, total, set("tensor_parallel", "2"), set("data_parallel", "4"))); m == nil || m.Value != 100 {
		t.Errorf("800 tok/s on 2 × 4 GPUs gives %+v", m)
	}
	if m := perGPU.Of(run("b", 50, total)); m != nil {
		t.Errorf("an unknown number of GPUs gives %+v", m)
	}
}

func TestTwoOwnersChipsOfOneNameMakeNoPair(t *testing.T) {
	ownedBy := func(owner int) func(*schema.Run) {
		return func(r *schema.Run) { r.Owner, r.Hardware.From = owner, schema.FromFile }
	}
	for owner, want := range map[int]int{1: 1, 2: 0} {
		results := Results([]*schema.Run{run("old", 50, built("b1"), ownedBy(1)), run("new", 40, built("b2"), ownedBy(owner))})
		same(t, "pairs", len(Compare(results, ByVersion, "b1", "b2", Measure{Metric: schema.DecodeTPS}).Pairs), want)
	}
}
