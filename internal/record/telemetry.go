package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// perRound returns a figure of each round that has it.
func (c *collector) perRound(of func(*Round) (float64, bool)) []float64 {
	var values []float64
	for i := range c.run.Rounds {
		if v, ok := of(&c.run.Rounds[i]); ok {
			values = append(values, v)
		}
	}
	return values
}

func aboveZero(v float64) (float64, bool) { return v, v > 0 }

// speculation prefers the counts of our own requests to the server's counters,
// which other clients add to, and those to its gauges.
func (c *collector) speculation() {
	var own ServerTimings
	for _, q := range c.good {
		s := cmp.Or(q.Server, &noTimings)
		own.Drafted, own.Accepted = own.Drafted+s.Drafted, own.Accepted+s.Accepted
	}
	var all Telemetry
	for i := range c.run.Rounds {
		r := &c.run.Rounds[i].Telemetry
		all.Drafted, all.Accepted, all.DraftSteps = all.Drafted+r.Drafted, all.Accepted+r.Accepted, all.DraftSteps+r.DraftSteps
	}

	rates := c.perRound(func(r *Round) (float64, bool) { return aboveZero(r.Telemetry.AcceptRate) })
	switch {
	case own.Drafted > 0:
		c.share(schema.DraftAcceptance, own.Accepted, own.Drafted, "100 × server.accepted / server.drafted")
	case all.Drafted > 0:
		c.add(schema.DraftAcceptance, schema.StatSingle, 100*all.Accepted/all.Drafted, "100 × telemetry.accepted / telemetry.drafted")
	case len(rates) > 0:
		c.add(schema.DraftAcceptance, schema.StatMean, 100*lo.Mean(rates), "100 × mean of telemetry.accept_rate")
	}
	lengths := c.perRound(func(r *Round) (float64, bool) { return aboveZero(r.Telemetry.AcceptLength) })
	switch {
	case all.DraftSteps > 0:
		c.add(schema.AcceptLength, schema.StatSingle, 1+all.Accepted/all.DraftSteps, "1 + telemetry.accepted / telemetry.draft_steps")
	case len(lengths) > 0:
		c.add(schema.AcceptLength, schema.StatMean, lo.Mean(lengths), "mean of telemetry.accept_length")
	}
}

func (c *collector) telemetry() {
	peak := func(name, stat, field string, of func(*Telemetry) (float64, bool)) {
		if values := c.perRound(func(r *Round) (float64, bool) { return of(&r.Telemetry) }); len(values) > 0 {
			c.add(name, stat, slices.Max(values), "highest telemetry."+field)
		}
	}
	peak(schema.QueueDepth, schema.StatMax, "queue_max", func(r *Telemetry) (float64, bool) { return optional(r.QueueMax) })
	peak(schema.KVCapacity, schema.StatSingle, "kv_tokens", func(r *Telemetry) (float64, bool) { return aboveZero(r.KVTokens) })
	peak(schema.HostMemory, schema.StatMax, "peak_host_memory_gib", func(r *Telemetry) (float64, bool) { return aboveZero(r.HostMemoryGiB) })
	peak(schema.GPUMemory, schema.StatMax, "peak_gpu_memory_gib", func(r *Telemetry) (float64, bool) { return aboveZero(r.GPUMemoryGiB) })
	peak(schema.Temperature, schema.StatMax, "peak_gpu_temperature_c",
		func(r *Telemetry) (float64, bool) { return optional(r.GPUTemperatureC) })

	if loads := c.perRound(func(r *Round) (float64, bool) { return aboveZero(r.LoadS) }); len(loads) > 0 {
		median, spread := statistics.Describe(loads)
		m := c.add(schema.LoadTime, schema.StatMedian, median, "median of load_s")
		m.N, m.Spread = len(loads), spread
	}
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
	readings, early, allCounted := 0, 0, true
	for i := range c.run.Rounds {
		round := &c.run.Rounds[i]
		if watts := c.run.power(round); len(watts) > 0 {
			n, known := round.outputTokens()
			wall := round.WallS()
			joules, seconds, tokens = joules+lo.Mean(watts)*wall, seconds+wall, tokens+n
			readings, allCounted = readings+len(watts), allCounted && known
			early += len(round.Telemetry.GPUPowerW) - len(watts)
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
	if allCounted && tokens > 0 {
		c.add(schema.Energy, schema.StatSingle, joules/tokens, "mean power × duration / all output_tokens")
	}
}

// Peak returns the higher of two readings, either of which may be unknown.
func Peak(a, b *float64) *float64 {
	if a == nil || (b != nil && *b > *a) {
		return b
	}
	return a
}
