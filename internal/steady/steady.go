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

// times returns values that grow as the samples get slower.
func (s series) times() []float64 {
	if !s.isRate() {
		return s.values
	}
	return lo.Map(s.values, func(rate float64, _ int) float64 { return 1 / rate })
}

func (s series) check() *Fault {
	if len(s.values) < 2 || !(slices.Min(s.values) > 0) {
		return nil
	}
	times := s.times()
	if falls(times, s.jitter) {
		return s.fall(s.values[0], s.values[len(times)-1])
	}
	median := statistics.LowMedian(times)
	ratio := max(slowSample, math.Pow(median/slices.Min(times), noiseMargin))
	if len(times) == 2 {
		ratio = slowOfTwo
	}
	return s.stall(above(times, max(ratio*median, median+s.jitter)))
}

// above returns the indices of the times that reach a limit.
func above(times []float64, limit float64) (indices []int) {
	for i, t := range times {
		if t >= limit {
			indices = append(indices, i)
		}
	}
	return indices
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

// stall describes the slow samples, if they move the mean.
func (s series) stall(slow []int) *Fault {
	if len(slow) == 0 || len(stretches(slow)) > mostStalls {
		return nil
	}
	odd, rest := lo.FilterReject(s.values, func(_ float64, i int) bool {
		_, found := slices.BinarySearch(slow, i)
		return found
	})
	if all, steady := lo.Mean(s.values), lo.Mean(rest); max(all, steady) < spoiled*min(all, steady) {
		return nil
	}
	kind := "a stall"
	if slow[len(slow)-1] == len(slow)-1 {
		kind = "a cold start"
	}
	reason := fmt.Sprintf("%s of %d had %s, and the others %s (%s)",
		s.name(slow), len(s.values), s.amount(statistics.LowMedian(odd)), s.amount(statistics.LowMedian(rest)), kind)
	return &Fault{Metric: s.metric, Reason: reason, Median: 3*len(slow) > len(s.values)}
}

// name lists samples as in "requests 1 to 16, 40".
func (s series) name(indices []int) string {
	number := func(i int) string { return strconv.Itoa(s.numbers[i]) }
	if len(indices) == 1 {
		return s.noun + " " + number(indices[0])
	}
	var parts []string
	for _, run := range stretches(indices) {
		part := number(run[0])
		if len(run) > 1 {
			part += " to " + number(run[len(run)-1])
		}
		parts = append(parts, part)
	}
	return s.noun + "s " + strings.Join(parts, ", ")
}

// stretches splits sorted indices where they skip one.
func stretches(indices []int) (all [][]int) {
	start := 0
	for i := range indices {
		if i+1 == len(indices) || indices[i+1] != indices[i]+1 {
			all, start = append(all, indices[start:i+1]), i+1
		}
	}
	return all
}

// amount writes a value to three significant digits, with its unit.
func (s series) amount(v float64) string {
	decimals := max(0, 2-int(math.Floor(math.Log10(v))))
	return strconv.FormatFloat(v, 'f', min(decimals, 9), 64) + " " + schema.Define(s.metric).Unit
}
