package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

// Counts returns how many timed requests succeeded, and how many ended at all.
func (r *Run) Counts() (succeeded, ended int) {
	for _, round := range r.Rounds {
		for i := range round.Requests {
			if ended++; round.Requests[i].Fault == nil {
				succeeded++
			}
		}
	}
	return succeeded, ended
}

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
	var failures, kinds []string
	for _, round := range r.Rounds {
		for i := range round.Requests {
			if f := round.Requests[i].Fault; f != nil && !slices.Contains(kinds, f.Kind) {
				kinds = append(kinds, f.Kind)
			}
		}
	}
	succeeded, ended := r.Counts()
	if succeeded < ended {
		failures = append(failures, fmt.Sprintf("%d of %d requests failed (%s)", ended-succeeded, ended, strings.Join(kinds, ", ")))
	}
	if planned := r.Workload.Planned(); r.Failure != "" {
		failures = append(failures, r.Failure)
	} else if ended < planned {
		failures = append(failures, fmt.Sprintf("it was interrupted after %d of %d requests", ended, planned))
	}
	return failures
}

func (r *Run) succeeded() []*Request {
	var good []*Request
	for _, round := range r.Rounds {
		for i := range round.Requests {
			if q := &round.Requests[i]; q.Fault == nil {
				good = append(good, q)
			}
		}
	}
	return good
}
