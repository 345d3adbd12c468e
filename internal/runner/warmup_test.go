package runner

import (
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

// paced is a server whose replies each take their time from a function of their number.
func paced(took func(number int) time.Duration) config {
	return config{Reply: func(x *exchange) {
		x.Text("first ", 1)
		x.Sleep(took(x.Number))
		x.Text("rest", x.MaxTokens-1)
		x.Finish("length")
	}}
}

// stallsAtFirstBatch holds all replies up when it first has that many at once, as a
// server does that captures a kernel for each size of batch.
func stallsAtFirstBatch(size int, stall, usual time.Duration) config {
	var mu sync.Mutex
	var running int
	var until time.Time
	return config{Reply: func(x *exchange) {
		mu.Lock()
		if running++; running == size && until.IsZero() {
			until = time.Now().Add(stall)
		}
		mu.Unlock()
		x.Text("first ", 1)
		x.Sleep(usual)
		mu.Lock()
		wait := time.Until(until)
		running--
		mu.Unlock()
		x.Sleep(wait)
		x.Text("rest", x.MaxTokens-1)
		x.Finish("length")
	}}
}

func TestStallAtTheFirstBatchIsNotMeasured(t *testing.T) {
	t.Parallel()
	const users, tokens = 4, 8
	load := Load{InputTokens: []int{64}, OutputTokens: []int{tokens}, Concurrency: []int{users}, WarmupTime: defaultWarmupTime}
	// A busy machine only ever lowers the rate, and less so for slower replies. So one good
	// try proves that the stall is left out.
	for usual := 200 * time.Millisecond; ; usual *= 2 {
		o, _ := measure(t, stallsAtFirstBatch(users, 3*usual, usual), load)
		got, want, round := o.value(t, schema.TotalOutputTPS), users*tokens/usual.Seconds(), o.Rounds[0]
		if math.Abs(got/want-1) <= 0.03 && round.Warmup.Steady && len(round.Warmup.Waves) >= 3 && round.Replaces == "" {
			return
		}
		if usual > 5*time.Second {
			t.Fatalf("the total is %.1f tok/s and the steady rate %.1f, after %+v", got, want, round.Warmup)
		}
	}
}

func TestWarmupEndsInTime(t *testing.T) {
	t.Parallel()
	load := small()
	load.WarmupTime, load.Requests = 50*time.Millisecond, 1
	o, server := measure(t, paced(func(int) time.Duration { return load.WarmupTime }), load)
	if o.wantCaveat(t, "The warm-up of round 1 ended after 1 wave, before two agreed."); len(server.Requests()) != 2 {
		t.Errorf("sent %d requests", len(server.Requests()))
	}
}

func TestWavesAreLikeTheTimedRequests(t *testing.T) {
	t.Parallel()
	for name, load := range map[string]Load{
		"rate":  {Rates: []float64{200}, Requests: 3},
		"depth": {Concurrency: []int{3}, Requests: 3, Depths: []int{400}},
	} {
		load.InputTokens, load.OutputTokens, load.WarmupTime = []int{64}, []int{4}, defaultWarmupTime
		o, server := measure(t, config{}, load)
		prompts := map[string]bool{}
		for _, request := range server.Requests() {
			prompts[request.Prompt] = true
		}
		waves := o.Rounds[0].Warmup.Waves
		if len(waves) < 2 || waves[0].Requests != 3 || waves[0].OutputTokens != 12 || len(prompts) != len(server.Requests()) {
			t.Errorf("%s: %d prompts, after the waves %+v", name, len(prompts), waves)
		}
		if cached := *o.first().CachedTokens; cached < o.Workload.Depth-20 || cached > o.Workload.Depth+20 {
			t.Errorf("%s: %d tokens were cached", name, cached)
		}
	}
}

func TestWavesAgreeByTheirTimeForAToken(t *testing.T) {
	first := record.Wave{Requests: 2, BusyS: 10, OutputTokens: 100}
	for next, want := range map[record.Wave]bool{
		{Requests: 2, BusyS: 10.3, OutputTokens: 100}: true,
		{Requests: 2, BusyS: 5, OutputTokens: 50}:     true,
		{Requests: 2, BusyS: 9, OutputTokens: 100}:    false,
		{Requests: 2, BusyS: 10, OutputTokens: 200}:   false,
	} {
		if agree(first, next) != want {
			t.Errorf("%+v agrees: %v", next, !want)
		}
	}
}

func TestUnsteadyRoundIsMeasuredOnceMore(t *testing.T) {
	for name, tc := range map[string]struct {
		warmup, sent int
		// stalls tells the requests that stall, by their number.
		stalls   func(number int) bool
		replaced bool
	}{
		"once":       {1, 6, func(n int) bool { return n == 1 }, true},
		"always":     {1, 6, func(n int) bool { return n%3 == 1 }, true},
		"no warm-up": {0, 2, func(n int) bool { return n == 0 }, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const stall = time.Second
			load := small()
			load.Warmup = tc.warmup
			o, server := measure(t, paced(func(n int) time.Duration {
				if tc.stalls(n) {
					return stall
				}
				return 0
			}), load)
			noted := strings.Contains(strings.Join(o.Caveats(), " "), "Round 1 is a second attempt. In the first, request 1 of 2 had")
			stalled := o.first().EndS >= stall.Seconds()
			if len(server.Requests()) != tc.sent || len(o.Rounds) != 1 || noted != tc.replaced || stalled != (name != "once") {
				t.Errorf("sent %d requests, and recorded %s", len(server.Requests()), encoded(t, o.runs))
			}
		})
	}
}
