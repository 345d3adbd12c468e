package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// requests returns the timed requests of all rounds.
func (r *Run) requests() []*Request {
	return lo.FlatMap(r.Rounds, func(round Round, _ int) []*Request { return lo.ToSlicePtr(round.Requests) })
}

func (r *Run) succeeded() []*Request {
	return slices.DeleteFunc(r.requests(), func(q *Request) bool { return q.Fault != nil })
}

// Counts returns how many timed requests succeeded, and how many ended at all.
func (r *Run) Counts() (succeeded, ended int) { return len(r.succeeded()), len(r.requests()) }

// Planned is how many timed requests the workload has.
func (w *Workload) Planned() int { return w.Requests * w.Repeats }

// Status is complete only if every planned request succeeded.
func (r *Run) Status() schema.Status {
	switch succeeded, ended := r.Counts(); {
	case succeeded == 0:
		return schema.Failed
	case succeeded < max(ended, r.Workload.Planned()) || r.Failure != "":
		return schema.Partial
	}
	return schema.Complete
}

// Failures says in words why a run is not complete.
func (r *Run) Failures() []string {
	var failures []string
	faults := lo.FilterMap(r.requests(), func(q *Request, _ int) (string, bool) { return lo.FromPtr(q.Fault).Kind, q.Fault != nil })
	ended := len(r.requests())
	if len(faults) > 0 {
		failures = append(failures, fmt.Sprintf("%d of %d requests failed (%s)", len(faults), ended, strings.Join(lo.Uniq(faults), ", ")))
	}
	if planned := r.Workload.Planned(); r.Failure != "" {
		failures = append(failures, r.Failure)
	} else if ended < planned {
		failures = append(failures, fmt.Sprintf("it was interrupted after %d of %d requests", ended, planned))
	}
	return failures
}

// WallS is the time from the round's first request to the end of its last.
func (r *Round) WallS() float64 {
	starts := known(r.Requests, func(q Request) float64 { return q.StartS })
	ends := known(r.Requests, func(q Request) float64 { return q.StartS + q.EndS })
	return lo.Max(ends) - lo.Min(starts)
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
