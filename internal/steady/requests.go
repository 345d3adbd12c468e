package steady

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

const (
	// alike is the ratio within which the lengths of requests must lie for their times to be compared.
	alike = 1.25
	// slowWave is the least ratio of the times in a slow wave to the slower ones of the median wave.
	// A first wave that queues for its prefill, and a last one that drains, overlap with the others.
	// The cold waves of an H200 under llama-server had 1.4 to 4.8.
	slowWave = 1.35
	// sudden is the ratio of a time to the one before it that no queue explains, as a request
	// in a queue waits for one more at the most.
	sudden = 3
	// most is the share of a wave that stands for all of it.
	most = 0.9
)

// Requests tests the requests of a run, and returns nothing if they are steady or differ too
// much in length to tell. Users is the size of a closed loop, in which each user sent a request
// when its last had ended, and 0 for any other load. A fault of the end-to-end time comes
// first. Requests are numbered in the order of their start.
func Requests(requests []schema.Request, users int) []Fault {
	if !sameLength(requests, func(q schema.Request) *int { return q.InputTokens }) {
		return nil
	}
	if !slices.ContainsFunc(requests, func(q schema.Request) bool { return q.StartS == nil }) {
		requests = slices.Clone(requests)
		slices.SortStableFunc(requests, func(a, b schema.Request) int { return cmp.Compare(*a.StartS, *b.StartS) })
	}
	var faults []*Fault
	// Under load, a request's phases depend on its place in the queue, so only its whole time is tested.
	switch whole := timesOf(requests, schema.E2E); {
	case !sameLength(requests, func(q schema.Request) *int { return q.OutputTokens }):
	case users == 0:
		faults = append(faults, whole.checkArrivals())
	case users > 1:
		faults = append(faults, whole.checkWaves(users))
	default:
		faults = append(faults, whole.check(), timesOf(requests, schema.DecodeTime).check())
	}
	if users == 1 {
		faults = append(faults, timesOf(requests, schema.TTFT).check())
	}
	return lo.FromSlicePtr(lo.Compact(faults))
}

// sameLength reports whether the lengths of the successful requests are alike, as far as they are known.
func sameLength(requests []schema.Request, of func(schema.Request) *int) bool {
	var lengths []int
	for _, q := range requests {
		if n := of(q); n != nil && !q.Failed {
			lengths = append(lengths, *n)
		}
	}
	return float64(lo.Max(lengths)) <= alike*float64(lo.Min(lengths))
}

// timesOf returns one time of each successful request that has it.
func timesOf(requests []schema.Request, metric string) series {
	s := series{metric: metric, noun: "request", jitter: jitter}
	for i, q := range requests {
		seconds := lo.FromPtr(q.E2ES)
		switch {
		case metric == schema.TTFT:
			seconds = lo.FromPtr(q.TTFTS)
		case metric == schema.DecodeTime && q.TTFTS == nil:
			continue
		case metric == schema.DecodeTime:
			seconds -= *q.TTFTS
		}
		if seconds > 0 && !q.Failed {
			s.values, s.numbers = append(s.values, seconds), append(s.numbers, i+1)
		}
	}
	return s
}

// checkWaves tests the times of several users. A wave is one request of each.
func (s series) checkWaves(users int) *Fault {
	if len(s.values) < 2*users {
		return nil
	}
	waves := lo.Chunk(s.values[:len(s.values)/users*users], users)
	levels := lo.Map(waves, func(wave []float64, _ int) float64 { return statistics.LowMedian(wave) })
	// The first wave finds the server's queue empty, so it may rightly be faster.
	if falls(levels[1:], s.jitter) {
		return s.fall(levels[1], levels[len(levels)-1])
	}
	middle := waves[slices.Index(levels, statistics.LowMedian(levels))]
	usual := slices.Sorted(slices.Values(middle))[int(most*float64(users))]
	slow := stretches(s.values, max(slowWave*usual, usual+s.jitter))
	return s.stall(slices.DeleteFunc(slow, func(r stretch) bool { return float64(r.to-r.from) < most*float64(users) }))
}

// checkArrivals tests the times of requests that did not wait for each other's end. Those rightly
// swell and ebb with the queue, so only a stretch that is slow from the start, or suddenly, counts.
func (s series) checkArrivals() *Fault {
	const fewest = 8
	if len(s.values) < fewest {
		return nil
	}
	median := statistics.LowMedian(s.values)
	return s.stall(slices.DeleteFunc(stretches(s.values, max(slowOfTwo*median, median+s.jitter)), func(r stretch) bool {
		return s.values[r.from] < sudden*median || r.from > 0 && s.values[r.from] < sudden*s.values[r.from-1]
	}))
}
