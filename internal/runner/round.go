package runner

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
)

// Round measures the run's workload once more, and appends what it saw. A failed
// request is part of that, and no error. If ctx ends while the clock runs, the
// requests that had ended are kept in a round marked as interrupted.
func (s *Session) Round(ctx context.Context, run *record.Run, job Job) error {
	w := &run.Workload
	round := record.Round{Salt: rand.Text()}
	s.progress.Stage(run.ID + ": writing prompts")
	requests, err := s.prepareRound(ctx, w, job, round.Salt, len(run.Rounds))
	if err != nil {
		return err
	}
	s.untimed(ctx, run, "warm-up", requests.warmup, requests.users)
	primed := s.untimed(ctx, run, "cache-filling", requests.primers, requests.users)
	if ctx.Err() != nil {
		return ctx.Err()
	}

	s.progress.Stage(run.ID)
	runtime.GC() // Writing prompts leaves garbage, which should not be collected on the clock.
	stop := s.monitor(ctx)
	round.Started = Now()
	began := time.Now()
	replies := make([]*client.Reply, len(requests.timed))
	send := func(i int, due time.Time) {
		reply := s.client.Stream(ctx, requests.timed[i].call, due)
		if reply.Err == nil || reply.Err.Kind != client.Interrupted {
			replies[i] = &reply
			s.progress.Ended()
		}
	}
	if w.Rate > 0 {
		openLoop(ctx, len(replies), w.Rate, send)
	} else {
		closedLoop(ctx, len(replies), requests.users, send)
	}
	round.Telemetry = stop()

	s.checkPromptCounts(w, replies, primed)
	s.collect(run, &round, requests.timed, replies, began)
	if len(round.Requests) > 0 {
		run.Rounds = append(run.Rounds, round)
		s.explainMissing(run)
	}
	if round.Interrupted {
		return ctx.Err()
	}
	return nil
}

// closedLoop has each user send its share, one request as soon as the last has ended.
func closedLoop(ctx context.Context, n, users int, send func(i int, due time.Time)) {
	var all sync.WaitGroup
	for user := range min(users, n) {
		all.Go(func() {
			for i := user; i < n && ctx.Err() == nil; i += users {
				send(i, time.Time{})
			}
		})
	}
	all.Wait()
}

// openLoop sends on a schedule that no reply can hold up.
func openLoop(ctx context.Context, n int, rate float64, send func(i int, due time.Time)) {
	var all sync.WaitGroup
	began := time.Now()
	for i := range n {
		due := began.Add(time.Duration(float64(i) / rate * float64(time.Second)))
		if !sleep(ctx, time.Until(due)) {
			break
		}
		all.Go(func() { send(i, due) })
	}
	all.Wait()
}

// untimed sends requests that only prepare the server. Their failure is noted.
func (s *Session) untimed(ctx context.Context, run *record.Run, purpose string, requests []request, users int) []client.Reply {
	if len(requests) == 0 {
		return nil
	}
	s.progress.Stage(run.ID + ": " + purpose)
	replies := make([]client.Reply, len(requests))
	closedLoop(ctx, len(requests), users, func(i int, due time.Time) { replies[i] = s.client.Stream(ctx, requests[i].call, due) })
	for i := range replies {
		if fault := replies[i].Err; fault != nil && fault.Kind != client.Interrupted {
			run.Note("A %s request failed (%s).", purpose, fault.Kind)
			s.progress.Warn(fmt.Sprintf("%s: a %s request failed: %v", run.ID, purpose, fault))
			break
		}
	}
	return replies
}

// Measure runs every round of the workloads on one server. The workloads take turns,
// so that drift affects each alike. It returns the runs that have any request, even
// with an error.
func (s *Session) Measure(ctx context.Context, workloads []record.Workload, job Job) ([]*record.Run, error) {
	runs := make([]*record.Run, len(workloads))
	for i := range workloads {
		runs[i] = &record.Run{ID: Key(&workloads[i]), Workload: workloads[i]}
	}
	var err error
	for turn := 0; turn < len(runs)*workloads[0].Repeats && err == nil; turn++ {
		run := runs[turn%len(runs)]
		if err = s.ApplySetup(run); err == nil {
			err = s.Round(ctx, run, job)
		}
	}
	return slices.DeleteFunc(runs, func(r *record.Run) bool { return len(r.Rounds) == 0 }), err
}
