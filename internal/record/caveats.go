package record

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// templateTokens is how much of a chat template unrelated prompts may share in
// the cache, and how much of a primed context may be processed again.
const templateTokens = 64

// A Length is how many tokens were asked for, and the median that the server
// counted.
type Length struct {
	Asked  int
	Median float64
	// Near is set unless the two are more than 5% and a few tokens apart.
	Near bool
	// Unknown marks replies that came without counts.
	Unknown bool
}

func (l Length) String() string {
	if l.Unknown {
		return "unknown"
	}
	return strconv.FormatFloat(l.Median, 'f', -1, 64)
}

// Delivered compares the requests with the workload. A run in which none
// succeeded keeps the lengths that it asked for.
func (r *Run) Delivered() (input, output Length) {
	good, w := r.succeeded(), &r.Workload
	compare := func(figure perRequest, asked int, slack float64) Length {
		values := known(good, figure.of)
		if len(values) == 0 {
			return Length{Asked: asked, Near: true, Unknown: len(good) > 0}
		}
		median := statistics.Of(values, schema.StatMedian)
		return Length{Asked: asked, Median: median, Near: math.Abs(median-float64(asked)) <= max(0.05*float64(asked), slack)}
	}
	figures := lengths(w.Depth)
	return compare(figures[0], w.InputTokens, 4), compare(figures[1], w.OutputTokens, 1)
}

// Caveats returns the run's notes, and what its requests show that a reader of
// its figures should know. What keeps a figure from being ranked is in Doubts instead.
func (r *Run) Caveats() []string {
	notes := slices.Clone(r.Notes)
	good, w := r.succeeded(), &r.Workload
	say := func(format string, holds func(*Request) bool) {
		if n := lo.CountBy(good, holds); n > 0 {
			notes = append(notes, fmt.Sprintf(format, fmt.Sprintf("%d of %d", n, len(good))))
		}
	}

	if input, output := r.Delivered(); w.SuiteSHA256 == "" && (!input.Near || !output.Near) {
		const text = "%d tokens in and %d out were asked for, but the medians were %s and %s. The run is ranked by the latter."
		notes = append(notes, fmt.Sprintf(text, w.InputTokens, w.OutputTokens, input, output))
	}
	say("For %s replies the server gave no token counts, so they have no rates.", func(q *Request) bool { return q.OutputTokens == nil })
	say("%s replies stopped before the length that was asked for.", w.StoppedEarly)
	say("%s answers were cut off by the cap on output tokens.", func(q *Request) bool { return w.SuiteSHA256 != "" && q.Finish == "length" })
	say("%s replies had several tokens to a chunk and no count for the first. It is taken to hold one, so decode may be overstated.",
		(*Request).firstChunkUnknown)
	say("%s replies ended in a loop, which flatters speculative decoding.", func(q *Request) bool { return q.Looping })
	say("%s requests used speculation, so chunks came in bursts: read time per token, not the median chunk gap.",
		(*Request).drafted)
	say("%s requests came partly from the cache although each began with a nonce.", func(q *Request) bool {
		return !w.WarmCache && q.CachedTokens != nil && *q.CachedTokens > w.Depth+templateTokens
	})
	say("%s requests left more than 10 ms late. Their times count from when they were due.", func(q *Request) bool { return q.LateS > lateS })
	return slices.Concat(notes, r.warmupCaveats(), r.loadCaveats())
}

// StoppedEarly reports whether a reply is shorter than it was meant to be.
func (w *Workload) StoppedEarly(q *Request) bool {
	return w.SuiteSHA256 == "" && q.OutputTokens != nil && *q.OutputTokens < w.OutputTokens-1
}

func (r *Run) warmupCaveats() (notes []string) {
	for i, round := range r.Rounds {
		if waves := len(round.Warmup.Waves); waves > 0 && !round.Warmup.Steady {
			notes = append(notes, fmt.Sprintf("The warm-up of round %d ended after %s, before two agreed.",
				i+1, plain.Count(waves, "wave")))
		}
		if round.Replaces != "" {
			notes = append(notes, fmt.Sprintf("Round %d is a second attempt. In the first, %s.", i+1, round.Replaces))
		}
	}
	return notes
}

func (r *Run) loadCaveats() (notes []string) {
	queue, inFlight := lo.Max(r.perRound(func(t Telemetry) float64 { return optional(t.QueueMax) })), r.inFlight()
	throttled := lo.Uniq(lo.FlatMap(r.Rounds, func(round Round, _ int) []string { return round.Telemetry.Throttled }))
	const consequence = "so time to first token includes queueing, not only prefill."
	if slots, err := strconv.Atoi(r.Setup.Settings[schema.SettingSlots]); err == nil && slots > 0 && inFlight > slots {
		notes = append(notes, fmt.Sprintf("%d requests were in flight and the server runs %d at a time, %s", inFlight, slots, consequence))
	} else if queue > 0 {
		notes = append(notes, fmt.Sprintf("The server's queue reached %g, %s", queue, consequence))
	}
	if len(throttled) > 0 {
		notes = append(notes, "The GPU was throttled during the run, by "+strings.Join(throttled, " and ")+".")
	}
	return notes
}

// Note adds a sentence to the run's notes, once.
func (r *Run) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}
