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
	"github.com/benchbook/benchbook/internal/steady"
	"github.com/benchbook/benchbook/schema"
)

// Round measures the run's workload once more, and appends what it saw. A failed
// request is part of that, and no error. If ctx ends while the clock runs, the
// requests that had ended are kept in a round marked as interrupted.
//
// A round that was not steady gives way to one more attempt, unless the workload asks
// for no warm-up: the first attempt would then be one.
func (s *Session) Round(ctx context.Context, run *record.Run, job Job) error {
	w := &run.Workload
	round, err := s.attempt(ctx, run, job, s.progress.Ended)
	if reason := unsteady(w, &round); err == nil && reason != "" && (w.Warmup > 0 || w.WarmupLimitS > 0) {
		s.progress.Warn(fmt.Sprintf("%s: not steady, so it is measured again: %s", run.ID, reason))
		var again record.Round
		if again, err = s.attempt(ctx, run, job, func() {}); err == nil {
			round = again
			round.Replaces = reason
		}
	}
	if len(round.Requests) > 0 {
		run.Rounds = append(run.Rounds, round)
		s.explainMissing(run)
	}
	return err
}

// unsteady says how a round was not steady, or returns "". It passes a round with a
// failed request, which is never retried, and a suite, whose prompts differ on purpose.
func unsteady(w *record.Workload, round *record.Round) string {
	requests := make([]schema.Request, len(round.Requests))
	for i := range round.Requests {
		if requests[i] = round.Requests[i].Observed(); requests[i].Failed || w.SuiteSHA256 != "" {
			return ""
		}
	}
	if faults := steady.Requests(requests, w.Concurrency); len(faults) > 0 {
		return faults[0].Reason
	}
	return ""
}

// attempt prepares the server and times one pass. It calls ended for each timed request.
func (s *Session) attempt(ctx context.Context, run *record.Run, job Job, ended func()) (record.Round, error) {
	w := &run.Workload
	round := record.Round{Salt: rand.Text()}
	s.progress.Stage(run.ID + ": writing prompts")
	b := builder{Job: job, server: &s.server.Server, w: w, salt: round.Salt, round: len(run.Rounds)}
	if job.Suite == nil {
		var err error
		if b.sizer, err = s.sizer(ctx, w, w.Depth+w.InputTokens); err != nil {
			return round, err
		}
	}
	primers := b.primers(ctx)
	warmup, timed := b.pass(ctx, warmupPart, 0, w.Warmup), b.pass(ctx, timedPart, 0, w.Requests)
	s.untimed(ctx, run, "warm-up", warmup, 0)
	primed := s.untimed(ctx, run, "cache-filling", primers, 0)
	if round.Warmup = s.warmUp(ctx, run, &b); ctx.Err() != nil {
		return round, ctx.Err()
	}

	s.progress.Stage(run.ID)
	runtime.GC() // Writing prompts leaves garbage, which should not be collected on the clock.
	stop := s.monitor(ctx)
	round.Started = Now()
	began := time.Now()
	replies := s.send(ctx, timed, w.Concurrency, w.Rate, ended)
	round.Telemetry = stop()

	s.checkPromptCounts(w, replies, primed)
	s.collect(run, &round, timed, replies, began)
	if round.Interrupted {
		return round, ctx.Err()
	}
	return round, nil
}

// send sends requests and waits for their replies, of which those that were interrupted are nil.
// At a rate they leave on a schedule that no reply can hold up. Otherwise each user sends its
// share, one request as soon as the last has ended.
func (s *Session) send(ctx context.Context, requests []request, users int, rate float64, ended func()) []*client.Reply {
	replies := make([]*client.Reply, len(requests))
	one := func(i int, due time.Time) {
		if reply := s.server.Stream(ctx, requests[i].call, due); !reply.Err.Among(client.Interrupted) {
			replies[i] = &reply
			ended()
		}
	}
	var all sync.WaitGroup
	if rate > 0 {
		began := time.Now()
		for i := range requests {
			due := began.Add(time.Duration(float64(i) / rate * float64(time.Second)))
			if !sleep(ctx, time.Until(due)) {
				break
			}
			all.Go(func() { one(i, due) })
		}
	} else {
		users = max(users, 1)
		for user := range min(users, len(requests)) {
			all.Go(func() {
				for i := user; i < len(requests) && ctx.Err() == nil; i += users {
					one(i, time.Time{})
				}
			})
		}
	}
	all.Wait()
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
