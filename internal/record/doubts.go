package record

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Doubt is a reason not to rank some of a run's figures.
type Doubt struct {
	// Reason is a clause, without a capital or a full stop.
	Reason  string
	Metrics []string
	// ClientOnly spares the figures on the server's clock.
	ClientOnly bool
	// Impossible marks observations that cannot be true, not merely uncertain ones.
	Impossible bool
}

// Covers reports whether the doubt concerns a figure.
func (d *Doubt) Covers(m *schema.Metric) bool {
	return slices.Contains(d.Metrics, m.Name) && (!d.ClientOnly || m.Clock != schema.ClockServer)
}

const (
	// tolerance is the error that a ranked figure may have: closer results tie.
	tolerance = 0.02
	// lateS is how long after it was due a request counts as late.
	lateS = 0.01
	// fewReadings is the count of readings below which mean power is unreliable.
	fewReadings = 4
)

var (
	decodeMetrics = []string{schema.DecodeTPS, schema.TPOT, schema.ITL}
	promptMetrics = []string{schema.TTFT, schema.PrefillTPS, schema.PrefillTime}
	// wholeMetrics depend on both prefill and decode.
	wholeMetrics = []string{schema.E2E, schema.TotalOutputTPS, schema.RequestsPerS, schema.Energy}
)

// Doubts returns the reasons why figures of the run may be wrong by more than a tie.
// They follow from the observations, so they hold for records of every version.
func (r *Run) Doubts() []Doubt {
	good, w := r.succeeded(), &r.Workload
	if len(good) == 0 {
		return nil
	}
	var doubts []Doubt
	// add takes a reason that continues "2 of 6".
	add := func(least int, holds func(*Request) bool, d Doubt) {
		if n := lo.CountBy(good, holds); n >= least {
			d.Reason = fmt.Sprintf("%d of %d %s", n, len(good), d.Reason)
			doubts = append(doubts, d)
		}
	}
	half := (len(good) + 1) / 2

	if r.buffered() {
		doubts = append(doubts, Doubt{
			Reason:  "most replies arrived all at once, as through a proxy that buffers, so only their end-to-end time is sound",
			Metrics: slices.Concat([]string{schema.TTFT}, decodeMetrics), Impossible: true,
		})
	} else {
		add(half, func(q *Request) bool { return q.firstChunkError() > tolerance }, Doubt{
			Reason: "replies had several tokens to a chunk and no count for the first, " +
				"which can overstate decode by more than 2%; longer replies lessen that",
			Metrics: []string{schema.DecodeTPS, schema.TPOT}, ClientOnly: true,
		})
	}
	// The runner fails these two kinds of request. Its earlier versions did not.
	add(1, w.miscounted, Doubt{
		Reason:  "replies have a count of output tokens that their chunks and max_tokens rule out",
		Metrics: []string{schema.DecodeTPS, schema.TPOT, schema.TotalOutputTPS, schema.Energy}, Impossible: true,
	})
	add(1, r.truncated, Doubt{
		Reason:  "prompts were longer than the server's context, so it read only a part",
		Metrics: slices.Concat(promptMetrics, decodeMetrics, wholeMetrics, []string{schema.Quality}), Impossible: true,
	})
	add(1, w.missedCache, Doubt{
		Reason:  "requests had to prefill the depth that should have been cached",
		Metrics: slices.Concat(promptMetrics, wholeMetrics),
	})
	if r.Speculated() {
		add(half, func(q *Request) bool { return q.Looping }, Doubt{
			Reason:  "replies ended in a loop, which is far easier to draft than real text",
			Metrics: slices.Concat(decodeMetrics, wholeMetrics, []string{schema.DraftAcceptance, schema.AcceptLength}),
		})
	}
	add(half, func(q *Request) bool { return q.LateS > max(lateS, tolerance*q.FirstS) }, Doubt{
		Reason:  "requests left the client late, and their latency includes that wait",
		Metrics: []string{schema.TTFT, schema.E2E},
	})
	return append(doubts, r.energyDoubts()...)
}

func (r *Run) energyDoubts() []Doubt {
	readings := lo.SumBy(r.Rounds, func(round Round) int { return len(r.power(&round)) })
	metrics := []string{schema.Power, schema.Energy}
	switch share, err := strconv.Atoi(r.Setup.Settings[SettingGPUOffload]); {
	case readings == 0:
	case err == nil && share < 100:
		return []Doubt{{Reason: "a part of the model ran on the CPU, whose energy is not counted", Metrics: metrics}}
	case readings < fewReadings:
		return []Doubt{{Reason: fmt.Sprintf("the run was too short for %d readings of power", fewReadings), Metrics: metrics}}
	}
	return nil
}

// buffered reports whether most replies came all at once after a wait, faster than
// any model writes. Something between server and client held them back, so their
// first token and decode rate mean nothing.
func (r *Run) buffered() bool {
	const fewestTokens, fastestTokenS, shortestWaitS, waitOverBurst = 8, 50e-6, 0.05, 50
	good := r.succeeded()
	return 2*lo.CountBy(good, func(q *Request) bool {
		tokens, burst := optional(q.OutputTokens), q.LastS-q.FirstS
		return tokens >= fewestTokens && burst < tokens*fastestTokenS && q.FirstS > max(shortestWaitS, waitOverBurst*burst)
	}) > len(good)
}

// firstChunkUnknown reports whether chunks held several tokens, and the server did
// not say how many the first held.
func (q *Request) firstChunkUnknown() bool {
	return q.FirstTokens == 0 && q.OutputTokens != nil && *q.OutputTokens*9 > (len(q.GapsUS)+2)*10
}

// firstChunkError is the share by which DecodeTPS is too high if the first chunk
// held as many tokens as the average one.
func (q *Request) firstChunkError() float64 {
	if !q.firstChunkUnknown() || len(q.GapsUS) == 0 {
		return 0
	}
	tokens := float64(*q.OutputTokens)
	return (tokens-1)/(tokens-tokens/float64(len(q.GapsUS)+1)) - 1
}

func (w *Workload) missedCache(q *Request) bool {
	return w.Depth > 0 && q.CachedTokens != nil && *q.CachedTokens < w.Depth*9/10-templateTokens
}

// miscounted passes over a suite, whose prompts can have limits of their own.
func (w *Workload) miscounted(q *Request) bool {
	if q.OutputTokens == nil || w.SuiteSHA256 != "" {
		return false
	}
	tokens, chunks := *q.OutputTokens, len(q.GapsUS)+1
	return TooManyTokens(tokens-lo.FromPtr(q.ReasoningTokens), chunks, w.OutputTokens) || TooFewTokens(tokens, chunks, w.OutputTokens)
}

// TooManyTokens reports whether a server's count of a reply is more than it can
// have generated under the limit. Speculation may pass the limit by a few tokens,
// and a server that ignores the limit shows that by its chunks.
func TooManyTokens(tokens, chunks, limit int) bool {
	const overshoot = 8
	most := max(limit, chunks)
	return tokens > most+max(overshoot, most/8)
}

// TooFewTokens reports whether a count is less than the chunks of text prove. A
// count that reaches the limit stands, since a proxy may split tokens into chunks.
func TooFewTokens(tokens, chunks, limit int) bool {
	return tokens < limit-1 && chunks > tokens+2+tokens/8
}

func (r *Run) truncated(q *Request) bool {
	context, err := strconv.Atoi(r.Setup.Settings[schema.SettingContext])
	return err == nil && r.Workload.Depth+r.Workload.InputTokens > context && q.InputTokens != nil && *q.InputTokens <= context
}

// Speculated reports whether the server counted any draft tokens.
func (r *Run) Speculated() bool {
	return slices.ContainsFunc(r.requests(), (*Request).drafted) ||
		slices.ContainsFunc(r.Rounds, func(round Round) bool { return round.Telemetry.Drafted > 0 || round.Telemetry.AcceptRate > 0 })
}

func (q *Request) drafted() bool { return q.server().Drafted > 0 }
