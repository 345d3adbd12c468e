package compare

import (
	"testing"

	"github.com/google/go-cmp/cmp"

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
	if v.Ratio != 0 || len(v.Pairs) != 0 || len(v.Near()) != 1 || v.Near()[0].B.Run.Key != "fast" || v.Near()[0].Outcome != Tied {
		t.Fatalf("got %+v", v)
	}
	if diff := cmp.Diff([]string{"version", "profile"}, v.OtherDifferences()); diff != "" {
		t.Error(diff)
	}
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
