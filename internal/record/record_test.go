package record

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/schema"
)

func sample() *Run {
	good := func(start, first, last float64) Request {
		return Request{StartS: start, FirstS: first, LastS: last, EndS: last, InputTokens: new(100), OutputTokens: new(11), GapsUS: []int64{0, 0, 3000}}
	}
	return &Run{
		Workload: Workload{InputTokens: 100, OutputTokens: 11, Concurrency: 2, Requests: 2, Repeats: 2},
		Notes:    []string{"[\n 1, 2]"},
		Rounds: []Round{
			{Requests: []Request{good(1, 1, 2), good(1.5, 2, 4)}, Telemetry: Telemetry{GPUPowerW: []float64{100, 300}, QueueMax: new(0.0)}},
			{Requests: []Request{good(0, 0.5, 1), {StartS: 1, EndS: 4.5, Fault: &Fault{Kind: "stall"}}}},
		},
	}
}

func TestMetricsByHand(t *testing.T) {
	got := map[string]string{}
	for _, m := range sample().Metrics() {
		got[m.Name] = fmt.Sprintf("%s %.4g", m.Stat, m.Value)
	}
	want := map[string]string{
		schema.DecodeTPS: "median 10", schema.TTFT: "median 1", schema.TPOT: "median 0.1", schema.E2E: "median 2",
		schema.ITL: "mean 0.001", schema.InputTokens: "median 100", schema.OutputTokens: "median 11",
		schema.WallTime: "single 10", schema.TotalOutputTPS: "single 3.3", schema.RequestsPerS: "single 0.3",
		schema.Concurrency: "max 2", schema.Success: "single 75", schema.QueueDepth: "max 0",
		schema.Power: "mean 200", schema.Energy: "single 40.91", // 200 W × 4.5 s / 22 tokens
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEncodeLosesNothing(t *testing.T) {
	want := Record{Format: Version, Command: []string{"benchbook"}, Runs: []*Run{sample()}}
	data, err := want.Encode()
	var got Record
	if err != nil || json.Unmarshal(data, &got) != nil || !strings.Contains(string(data), `"gaps_us": [0,0,3000]`) {
		t.Fatalf("%v\n%s", err, data)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
