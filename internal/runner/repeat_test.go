package runner

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/schema"
)

func TestRepeat(t *testing.T) {
	for name, tc := range map[string]struct {
		run   schema.Run
		want  Load
		limit string
	}{
		"team load": {
			schema.Run{
				Workload: schema.Workload{InputTokens: new(9000), OutputTokens: new(256), Concurrency: new(4)},
				Requests: make([]schema.Request, 4),
				Metrics:  []schema.Metric{{Name: schema.Quality, Suite: "hidden-facts", N: 20}, {Name: schema.Quality, Suite: "probes"}},
			},
			Load{InputTokens: []int{9000}, OutputTokens: []int{256}, Concurrency: []int{4}, Requests: 4, Facts: 5, Depths: []int{0}}, `suite "probes" is not in the archive`,
		},
		"suite with medians": {
			schema.Run{
				Workload: schema.Workload{Suite: "mine"},
				Metrics:  []schema.Metric{{Name: schema.InputTokens, Value: 668.5}, {Name: schema.OutputTokens, Value: 612}, {Name: schema.E2E, N: 12}},
			},
			Load{InputTokens: []int{669}, OutputTokens: []int{612}, Concurrency: []int{1}, Requests: 12, Depths: []int{0}}, "varied in length",
		},
		"generation at depth": {
			schema.Run{Workload: schema.Workload{InputTokens: new(0), OutputTokens: new(64), Depth: new(2048), Concurrency: new(1)}},
			Load{InputTokens: []int{32}, OutputTokens: []int{64}, Depths: []int{2048}, Concurrency: []int{1}}, "had no prompt",
		},
		"prompt only, at a rate": {
			schema.Run{Workload: schema.Workload{InputTokens: new(64), OutputTokens: new(0), Rate: new(2.5)}},
			Load{InputTokens: []int{64}, OutputTokens: []int{1}, Rates: []float64{2.5}, Depths: []int{0}}, "generated nothing",
		},
		"a dataset, and only a count of requests": {
			schema.Run{Workload: schema.Workload{Dataset: "chats", Requests: 50}}, Load{Concurrency: []int{1}, Requests: 50, Depths: []int{0}}, `the dataset "chats"`,
		},
		"a step of a cache test": {
			schema.Run{Workload: schema.Workload{Cache: schema.CacheFill, Concurrency: new(2)}}, Load{Concurrency: []int{2}, Depths: []int{0}}, "not ranked together",
		},
		"unknown": {schema.Run{}, Load{Concurrency: []int{1}, Depths: []int{0}}, "does not state its concurrency"},
	} {
		var got Load
		if tc.want.InputTokens == nil { // The run has no lengths, so the user must give them.
			if _, err := new(Load).Repeat(&tc.run); err == nil {
				t.Errorf("%s: the lengths are not asked for", name)
			}
			got.InputTokens, got.OutputTokens, tc.want.InputTokens, tc.want.OutputTokens = []int{9}, []int{8}, []int{9}, []int{8}
		}
		limits, err := got.Repeat(&tc.run)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(tc.want, got, cmp.AllowUnexported(Load{})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if !strings.Contains(strings.Join(limits, " "), tc.limit) {
			t.Errorf("%s: limits %q lack %q", name, limits, tc.limit)
		}
	}
}
