package record

import (
	"math"
	"slices"
)

// WallS is the time from the round's first request to the end of its last.
func (r *Round) WallS() float64 {
	if len(r.Requests) == 0 {
		return 0
	}
	first, last := math.Inf(1), 0.0
	for i := range r.Requests {
		q := &r.Requests[i]
		first, last = min(first, q.StartS), max(last, q.StartS+q.EndS)
	}
	return last - first
}

// outputTokens sums the replies of a round. It is NaN if any count is unknown.
func (r *Round) outputTokens() (total float64) {
	for i := range r.Requests {
		if q := &r.Requests[i]; q.Fault == nil {
			total += optional(q.OutputTokens)
		}
	}
	return total
}

// inFlight is the most successful requests that were open at one moment of a round.
func (r *Run) inFlight() (most int) {
	for _, round := range r.Rounds {
		var starts, ends []float64
		for i := range round.Requests {
			if q := &round.Requests[i]; q.Fault == nil {
				starts, ends = append(starts, q.StartS+q.LateS), append(ends, q.StartS+q.EndS)
			}
		}
		slices.Sort(starts)
		slices.Sort(ends)
		ended := 0
		for i, start := range starts {
			for ended < i && ends[ended] <= start {
				ended++
			}
			most = max(most, i+1-ended)
		}
	}
	return most
}
