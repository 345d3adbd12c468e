package record

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// perRound returns a figure of each round's telemetry that has it.
func (r *Run) perRound(of func(Telemetry) float64) []float64 {
	return known(r.Rounds, func(round Round) float64 { return of(round.Telemetry) })
}

// speculation prefers the counts of our own requests to the server's counters,
// which other clients add to, and those to its gauges.
func (c *collector) speculation() {
	ownDrafted := lo.SumBy(c.good, func(q *Request) int { return q.server().Drafted })
	ownAccepted := lo.SumBy(c.good, func(q *Request) int { return q.server().Accepted })
	drafted := lo.SumBy(c.run.Rounds, func(r Round) float64 { return r.Telemetry.Drafted })
	accepted := lo.SumBy(c.run.Rounds, func(r Round) float64 { return r.Telemetry.Accepted })
	steps := lo.SumBy(c.run.Rounds, func(r Round) float64 { return r.Telemetry.DraftSteps })
	rates := c.run.perRound(func(r Telemetry) float64 { return aboveZero(r.AcceptRate) })
	switch {
	case ownDrafted > 0:
		c.share(schema.DraftAcceptance, ownAccepted, ownDrafted, "100 × server.accepted / server.drafted")
	case drafted > 0:
		c.add(schema.DraftAcceptance, schema.StatSingle, 100*accepted/drafted, "100 × telemetry.accepted / telemetry.drafted")
	case len(rates) > 0:
		c.add(schema.DraftAcceptance, schema.StatMean, 100*lo.Mean(rates), "100 × mean of telemetry.accept_rate")
	}
	lengths := c.run.perRound(func(r Telemetry) float64 { return aboveZero(r.AcceptLength) })
	switch {
	case steps > 0:
		c.add(schema.AcceptLength, schema.StatSingle, 1+accepted/steps, "1 + telemetry.accepted / telemetry.draft_steps")
	case len(lengths) > 0:
		c.add(schema.AcceptLength, schema.StatMean, lo.Mean(lengths), "mean of telemetry.accept_length")
	}
}

func (c *collector) telemetry() {
	peak := func(name, stat, field string, of func(Telemetry) float64) {
		c.add(name, stat, statistics.Of(c.run.perRound(of), schema.StatMax), "highest telemetry."+field)
	}
	peak(schema.QueueDepth, schema.StatMax, "queue_max", func(r Telemetry) float64 { return optional(r.QueueMax) })
	peak(schema.KVCapacity, schema.StatSingle, "kv_tokens", func(r Telemetry) float64 { return aboveZero(r.KVTokens) })
	peak(schema.HostMemory, schema.StatMax, "peak_host_memory_gib", func(r Telemetry) float64 { return aboveZero(r.HostMemoryGiB) })
	peak(schema.GPUMemory, schema.StatMax, "peak_gpu_memory_gib", func(r Telemetry) float64 { return aboveZero(r.GPUMemoryGiB) })
	peak(schema.Temperature, schema.StatMax, "peak_gpu_temperature_c", func(r Telemetry) float64 { return optional(r.GPUTemperatureC) })
	c.median(schema.LoadTime, known(c.run.Rounds, func(r Round) float64 { return aboveZero(r.LoadS) }), "median of load_s")
	c.energy()
}

// power returns the readings of power that cover only the round.
func (r *Run) power(round *Round) []float64 {
	early := round.Telemetry.EarlyReadings
	isNVIDIA := func(g GPU) bool { return strings.HasPrefix(g.Name, "NVIDIA") }
	if m := r.Setup.Machine; early == 0 && m != nil && slices.ContainsFunc(m.GPUs, isNVIDIA) {
		// An older record does not count them. It has two readings a second of
		// power.draw, which averages the last second.
		early = 2
	}
	return lo.Drop(round.Telemetry.GPUPowerW, early)
}

func (c *collector) energy() {
	var joules, seconds, tokens float64
	readings, early := 0, 0
	for i := range c.run.Rounds {
		round := &c.run.Rounds[i]
		if watts := c.run.power(round); len(watts) > 0 {
			wall := round.WallS()
			joules, seconds, tokens = joules+lo.Mean(watts)*wall, seconds+wall, tokens+round.outputTokens()
			readings, early = readings+len(watts), early+len(round.Telemetry.GPUPowerW)-len(watts)
		}
	}
	if joules <= 0 {
		return
	}
	formula := "mean of telemetry.gpu_power_w, rounds weighted by duration"
	if early > 0 {
		formula += ", without the readings that cover time before a round"
	}
	c.add(schema.Power, schema.StatMean, joules/seconds, formula).N = readings
	c.add(schema.Energy, schema.StatSingle, joules/aboveZero(tokens), "mean power × duration / all output_tokens")
}

// Peak returns the higher of two readings, either of which may be unknown.
func Peak(a, b *float64) *float64 {
	if a == nil || (b != nil && *b > *a) {
		return b
	}
	return a
}
