package record

import (
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

// sampleRun has two replies of that many tokens and chunks, with every kind of figure.
func sampleRun(tokens, chunks int, change func(*Run, *Request)) *Run {
	run := &Run{
		Setup:    Setup{Settings: map[string]string{schema.SettingContext: "4096"}},
		Workload: Workload{InputTokens: 100, OutputTokens: tokens, Requests: 2, Repeats: 1},
		Rounds:   []Round{{Telemetry: Telemetry{GPUPowerW: []float64{9, 9, 9, 9}}}},
	}
	q := Request{
		FirstS: 0.1, LastS: 2, EndS: 2, InputTokens: new(100), OutputTokens: &tokens, GapsUS: make([]int64, chunks-1),
		Server: &ServerTimings{DecodeTokens: tokens, DecodeS: 1.9},
	}
	if change != nil {
		change(run, &q)
	}
	run.Rounds[0].Requests = []Request{q, q}
	return run
}

func TestDoubts(t *testing.T) {
	plain := func(change func(*Run, *Request)) *Run { return sampleRun(64, 64, change) }
	for name, tc := range map[string]struct {
		run *Run
		// want lists which of TTFT, the two decode rates and energy are in doubt.
		want string
	}{
		"none":                     {plain(nil), ""},
		"short reply in bursts":    {sampleRun(32, 8, nil), "client"},
		"long reply in bursts":     {sampleRun(512, 128, nil), ""},
		"first chunk is counted":   {sampleRun(32, 8, func(_ *Run, q *Request) { q.FirstTokens = 4 }), ""},
		"usage summed over chunks": {plain(func(_ *Run, q *Request) { q.OutputTokens = new(2080) }), "client server energy"},
		"usage of the last delta":  {plain(func(_ *Run, q *Request) { q.OutputTokens = new(2) }), "client server energy"},
		"depth beyond the context": {plain(func(r *Run, q *Request) { r.Workload.Depth, q.InputTokens = 8192, new(2050) }), "client ttft server energy"},
		"depth missed the cache":   {plain(func(r *Run, q *Request) { r.Workload.Depth, q.CachedTokens = 2000, new(0) }), "ttft energy"},
		"loop":                     {plain(func(_ *Run, q *Request) { q.Looping = true }), ""},
		"loop under speculation":   {plain(func(_ *Run, q *Request) { q.Looping, q.Server.Drafted = true, 9 }), "client server energy"},
		"late":                     {plain(func(_ *Run, q *Request) { q.LateS = 0.05 }), "ttft"},
		"partial offload":          {plain(func(r *Run, _ *Request) { r.Setup.Settings[SettingGPUOffload] = "62" }), "energy"},
		"one reading of power":     {plain(func(r *Run, _ *Request) { r.Rounds[0].Telemetry.GPUPowerW = []float64{9} }), "energy"},
	} {
		var got []string
		for _, m := range tc.run.Metrics() {
			label := map[string]string{schema.TTFT: "ttft", schema.DecodeTPS: string(m.Clock), schema.Energy: "energy"}[m.Name]
			if label != "" && slices.ContainsFunc(tc.run.Doubts(), func(d Doubt) bool { return d.Covers(&m) }) {
				got = append(got, label)
			}
		}
		if strings.Join(got, " ") != tc.want {
			t.Errorf("%s: %q are in doubt, want %q", name, got, tc.want)
		}
	}
}
