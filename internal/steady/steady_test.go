package steady

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func rates(values ...float64) *schema.Metric {
	return &schema.Metric{Name: schema.DecodeTPS, Clock: schema.ClockEngine, Samples: values}
}

func TestSamples(t *testing.T) {
	for _, c := range []struct {
		rates  []float64
		reason string
		median bool
	}{
		{[]float64{60, 100, 101, 99, 100}, "sample 1 of 5 had 60.0 tok/s, and the others 100 tok/s (a cold start)", false},
		{[]float64{70, 90, 100, 100, 100}, "sample 1 of 5 had 70.0 tok/s, and the others 100 tok/s (a cold start)", false},
		{[]float64{40, 100}, "sample 1 of 2 had 40.0 tok/s, and the others 100 tok/s (a cold start)", true},
		{[]float64{100, 101, 20, 99, 100}, "sample 3 of 5 had 20.0 tok/s, and the others 100 tok/s (a stall)", false},
		{[]float64{100, 101, 100, 100, 50}, "sample 5 of 5 had 50.0 tok/s, and the others 100 tok/s (a stall)", false},
		{[]float64{100, 50, 51, 100, 99, 101, 30}, "samples 2 to 3, 7 of 7 had 50.0 tok/s, and the others 100 tok/s (a stall)", true},
		{[]float64{100, 95, 92, 89, 88}, "the 5 samples got steadily slower, from 100 tok/s to 88.0 tok/s", true},
		{[]float64{100, 85, 80, 79, 79}, "the 5 samples got steadily slower, from 100 tok/s to 79.0 tok/s", true},
		{[]float64{100, 101, 70, 71, 70, 70}, "the 6 samples got steadily slower, from 100 tok/s to 70.0 tok/s", true},
		{rates: []float64{100, 99.5, 99, 98.5, 98}},
		{rates: []float64{70, 100}},
		{rates: slices.Repeat([]float64{100, 101, 30}, 4)},
		{rates: []float64{70, 125, 100, 85, 110}},
		{rates: append(slices.Repeat([]float64{100}, 50), 50)},
		{rates: []float64{0, 100, 100}},
	} {
		got := Fault{}
		if fault := Samples(rates(c.rates...)); fault != nil {
			got = *fault
		}
		if got.Reason != c.reason || got.Median != c.median {
			t.Errorf("%v gives %+v, want %q and %v", c.rates, got, c.reason, c.median)
		}
	}
}

func TestHonestNoiseIsSteady(t *testing.T) {
	const tries = 2000
	for spread, allowed := range map[float64]int{0.002: 0, 0.01: 0, 0.02: 0, 0.03: 0, 0.05: tries / 500} {
		for _, n := range []int{2, 3, 4, 5, 8, 10, 30} {
			random, found := rand.New(rand.NewPCG(uint64(n), uint64(1000*spread))), 0
			for range tries {
				values := make([]float64, n)
				for i := range values {
					values[i] = 100 * (1 + spread*random.NormFloat64())
				}
				if Samples(rates(values...)) != nil {
					found++
				}
			}
			if found > allowed {
				t.Errorf("%d of %d series of %d samples with a spread of %v are unsteady", found, tries, n, spread)
			}
		}
	}
}

// closedLoop simulates users of a server that works on slots requests at once.
func closedLoop(users, slots, count int, work func(start float64) float64) (requests []schema.Request) {
	ready, free := make([]float64, users), make([]float64, slots)
	for range count {
		user, slot := slices.Index(ready, slices.Min(ready)), slices.Index(free, slices.Min(free))
		sent, begun := ready[user], max(ready[user], free[slot])
		end := begun + work(begun)
		ready[user], free[slot] = end, end
		requests = append(requests, schema.Request{StartS: new(sent), E2ES: new(end - sent), OutputTokens: new(128)})
	}
	return requests
}

func TestAQueueIsSteady(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, users := range []int{1, 2, 4, 16, 64} {
		for _, slots := range []int{1, 4, 64} {
			for count := users; count <= 8*users; count += max(1, users/4) {
				requests := closedLoop(users, slots, count, func(float64) float64 { return 2 + 0.06*random.NormFloat64() })
				if faults := Requests(requests, users); len(faults) > 0 {
					t.Errorf("%d requests of %d users on %d slots: %+v", count, users, slots, faults)
				}
			}
		}
	}
}

func TestRequests(t *testing.T) {
	slowAt := func(at, usual, slow float64) func(float64) float64 {
		return func(start float64) float64 {
			if start == at {
				return slow
			}
			return usual
		}
	}
	longer := closedLoop(1, 1, 6, slowAt(0, 2, 9))
	longer[0].OutputTokens = new(600)
	for want, faults := range map[string][]Fault{
		"requests 1 to 4 of 8 had 9.00 s, and the others 2.00 s (a cold start)": Requests(closedLoop(4, 4, 8, slowAt(0, 2, 9)), 4),
		"requests 9 to 12 of 24 had 9.00 s, and the others 2.00 s (a stall)":    Requests(closedLoop(4, 4, 24, slowAt(4, 2, 9)), 4),
		"request 1 of 6 had 9.00 s, and the others 2.00 s (a cold start)":       Requests(closedLoop(1, 1, 6, slowAt(0, 2, 9)), 1),
		"the 24 requests got steadily slower, from 2.20 s to 3.22 s": Requests(closedLoop(4, 4, 24, func(start float64) float64 {
			return 2 + start/10
		}), 4),
	} {
		if len(faults) != 1 || faults[0].Reason != want {
			t.Errorf("got %+v, want %q", faults, want)
		}
	}
	for name, requests := range map[string][]schema.Request{"a longer reply": longer, "jitter": closedLoop(1, 1, 6, slowAt(0, 0.01, 0.05))} {
		if faults := Requests(requests, 1); len(faults) > 0 {
			t.Errorf("%s: %+v", name, faults)
		}
	}
}

func TestArrivals(t *testing.T) {
	// arrivals simulates a server of one slot and one second a request, which may freeze for a while.
	arrivals := func(seed uint64, rate, frozenAt, frozenFor float64) (requests []schema.Request) {
		random, now, free := rand.New(rand.NewPCG(seed, 1)), 0.0, 0.0
		for range 100 {
			begun := max(now, free)
			if free = begun + 1 + 0.03*random.NormFloat64(); begun < frozenAt+frozenFor && free > frozenAt {
				free += frozenFor
			}
			requests = append(requests, schema.Request{StartS: new(now), E2ES: new(free - now)})
			now += random.ExpFloat64() / rate
		}
		return requests
	}
	for seed := range uint64(200) {
		for _, rate := range []float64{0.2, 0.7, 0.95, 3} {
			if faults := Requests(arrivals(seed, rate, 0, 0), 0); len(faults) > 0 {
				t.Errorf("a queue at %v a second: %+v", rate, faults)
			}
		}
	}
	for at, kind := range map[float64]string{0: "(a cold start)", 100: "(a stall)"} {
		if faults := Requests(arrivals(1, 0.4, at, 20), 0); len(faults) != 1 || !strings.HasSuffix(faults[0].Reason, kind) {
			t.Errorf("frozen at %v s: %+v", at, faults)
		}
	}
}

func TestAColdFirstTokenShowsAmongRepliesOfAnyLength(t *testing.T) {
	var requests []schema.Request
	for i, wait := range []float64{3, 0.2, 0.21, 0.19} {
		requests = append(requests, schema.Request{TTFTS: new(wait), E2ES: new(wait + float64(i+1)), OutputTokens: new(100 * (i + 1))})
	}
	if faults := Requests(requests, 1); len(faults) != 1 || faults[0].Metric != schema.TTFT {
		t.Errorf("got %+v", faults)
	}
}
