// Package steady tells a measurement that was not in a steady state from honest noise:
// a cold start, a stall or a steady fall. The audit and the runner share it.
package steady

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// The thresholds leave seeded noise of up to 5% alone, as the tests show.
const (
	// agreement is the ratio within which two waves count as equal.
	agreement = 1.05
	// slowSample is the least ratio of a slow sample's time to the median.
	slowSample = 1.25
	// slowOfTwo replaces it where there is only one other sample, and so no estimate of the noise.
	slowOfTwo = 2
	// noiseMargin is how many times further from the median a slow sample is than the fastest one.
	noiseMargin = 4
	// spoiled is the ratio by which slow samples must move the mean to matter.
	spoiled = 1.03
	// smoothFall is the least loss between the first and the last third of a smooth series.
	smoothFall = 1.08
	// setback is how much faster than its predecessor a sample of an unbroken fall may be.
	setback = 1.02
	// mostStalls bounds the separate stretches of slow samples. More are the workload's own mix, as of long and short prompts.
	mostStalls = 3
	// jitter is the delay, in seconds, that a busy client or its network can add to any request.
	jitter = 0.1
)

// A Fault says how a series was not steady.
type Fault struct {
	// Metric is what the series measured.
	Metric string
	// Reason is a clause that names the samples and their figures.
	Reason string
	// Median is set where the median is spoiled too, and not only the mean and the tail.
	Median bool
}

// Agree reports whether two times or rates are equal but for noise.
func Agree(a, b float64) bool { return max(a, b) <= agreement*min(a, b) }

// Samples tests the repeats of a time or a rate, which are in the order of their measurement.
// It returns nil if they are steady.
func Samples(m *schema.Metric) *Fault {
	s := series{metric: m.Name, noun: "sample", values: m.Samples, numbers: lo.RangeFrom(1, len(m.Samples))}
	if m.Clock == schema.ClockClient && !s.isRate() {
		s.jitter = jitter
	}
	return s.check()
}

// A series holds the values of one metric, in order.
type series struct {
	metric, noun string
	values       []float64
	// numbers holds the number that a reason gives each value.
	numbers []int
	// jitter is the delay that never counts.
	jitter float64
}

func (s series) isRate() bool { return schema.Define(s.metric).Better == schema.Higher }

func (s series) check() *Fault {
	if len(s.values) < 2 || !(slices.Min(s.values) > 0) {
		return nil
	}
	times := s.values // They grow as the samples get slower.
	if s.isRate() {
		times = lo.Map(s.values, func(rate float64, _ int) float64 { return 1 / rate })
	}
	if falls(times, s.jitter) {
		return s.fall(s.values[0], s.values[len(times)-1])
	}
	median := statistics.LowMedian(times)
	ratio := max(slowSample, math.Pow(median/slices.Min(times), noiseMargin))
	if len(times) == 2 {
		ratio = slowOfTwo
	}
	return s.stall(stretches(times, max(ratio*median, median+s.jitter)))
}

// A stretch is the samples from one index up to another, which it does not include.
type stretch struct{ from, to int }

// stretches returns the unbroken stretches of times that reach a limit.
func stretches(times []float64, limit float64) (all []stretch) {
	for i, t := range times {
		switch {
		case t < limit:
		case i > 0 && times[i-1] >= limit:
			all[len(all)-1].to++
		default:
			all = append(all, stretch{i, i + 1})
		}
	}
	return all
}

// falls reports times that grow without a break and by much, or smoothly and beyond their noise.
func falls(times []float64, jitter float64) bool {
	n := len(times)
	if n < 4 || times[n-1]-times[0] < jitter {
		return false
	}
	logs := lo.Map(times, func(t float64, _ int) float64 { return math.Log(t) })
	unbroken, squares := true, 0.0
	for i := 1; i < n; i++ {
		unbroken = unbroken && times[i-1] <= setback*times[i]
		if i > 1 {
			bend := logs[i] - 2*logs[i-1] + logs[i-2]
			squares += bend * bend
		}
	}
	// The last sample alone would be a stall.
	if unbroken && times[n-1] >= slowSample*times[0] && times[n-2] >= smoothFall*times[0] {
		return true
	}
	// The noise is estimated from second differences, which a smooth trend does not inflate.
	// The margin approximates Student's t for a chance of 1 in 1,000 or less.
	third, freedom := (n+2)/3, float64(n-2)
	noise := math.Sqrt(squares / freedom / 6 * 2 / float64(third))
	loss := lo.Mean(logs[n-third:]) - lo.Mean(logs[:third])
	return loss >= math.Log(smoothFall) && loss >= (6+60/(freedom*freedom))*noise
}

func (s series) fall(first, last float64) *Fault {
	reason := fmt.Sprintf("the %d %ss got steadily slower, from %s to %s", len(s.values), s.noun, s.amount(first), s.amount(last))
	return &Fault{Metric: s.metric, Reason: reason, Median: true}
}

// stall describes the slow samples, as in "requests 1 to 16, 40", if they move the mean.
func (s series) stall(slow []stretch) *Fault {
	if len(slow) == 0 || len(slow) > mostStalls {
		return nil
	}
	var odd, rest []float64
	var names []string
	done := 0
	for _, r := range slow {
		odd, rest, done = append(odd, s.values[r.from:r.to]...), append(rest, s.values[done:r.from]...), r.to
		ends := []string{strconv.Itoa(s.numbers[r.from]), strconv.Itoa(s.numbers[r.to-1])}
		names = append(names, strings.Join(slices.Compact(ends), " to "))
	}
	rest = append(rest, s.values[done:]...)
	if all, steady := lo.Mean(s.values), lo.Mean(rest); max(all, steady) < spoiled*min(all, steady) {
		return nil
	}
	noun, kind := s.noun, "a stall"
	if len(odd) > 1 {
		noun += "s"
	}
	if done == len(odd) {
		kind = "a cold start"
	}
	reason := fmt.Sprintf("%s %s of %d had %s, and the others %s (%s)",
		noun, strings.Join(names, ", "), len(s.values), s.amount(statistics.LowMedian(odd)), s.amount(statistics.LowMedian(rest)), kind)
	return &Fault{Metric: s.metric, Reason: reason, Median: 3*len(odd) > len(s.values)}
}

func (s series) amount(v float64) string { return show.Number(v) + " " + schema.Define(s.metric).Unit }
