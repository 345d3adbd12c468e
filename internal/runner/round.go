package runner

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/steady"
	"github.com/benchbook/benchbook/schema"
)

// Measure runs every round of the job on one server. The workloads take turns, so that
// drift affects each alike. It returns the runs that have any request, even with an error.
func (s *Session) Measure(ctx context.Context) (runs []*record.Run, err error) {
	for _, w := range s.job.Workloads {
		runs = append(runs, &record.Run{ID: Key(&w), Workload: w})
	}
	for turn := 0; turn < len(runs)*runs[0].Workload.Repeats && err == nil; turn++ {
		err = s.Round(ctx, runs[turn%len(runs)])
	}
	return slices.DeleteFunc(runs, func(r *record.Run) bool { return len(r.Rounds) == 0 }), err
}

// Round measures the run's workload once more, and appends what it saw. A failed
// request is part of that, and no error. If ctx ends while the clock runs, the
// requests that had ended are kept in a round marked as interrupted.
//
// A round that was not steady gives way to one more attempt, unless the workload asks
// for no warm-up: the first attempt would then be one.
func (s *Session) Round(ctx context.Context, run *record.Run) error {
	w := &run.Workload
	if len(run.Rounds) == 0 {
		run.Setup, run.Started = s.setup, Now()
	}
	run.Notes = lo.Union(run.Notes, s.server.Notes, s.notes)
	if err := s.calibrateFor(ctx, w.Depth+w.InputTokens); err != nil {
		return err
	}
	round, err := s.attempt(ctx, run, s.progress.ended)
	if reason := unsteady(w, &round); err == nil && reason != "" && (w.Warmup > 0 || w.WarmupLimitS > 0) {
		s.progress.Warn(fmt.Sprintf("%s: not steady, so it is measured again: %s", run.ID, reason))
		var again record.Round
		if again, err = s.attempt(ctx, run, func() {}); err == nil {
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
	return lo.FirstOrEmpty(steady.Requests(requests, w.Concurrency)).Reason
}

// A pass is one attempt at a round of a run. Its request i belongs to user i mod users.
type pass struct {
	*Session
	run  *record.Run
	salt string
	// cached is what each user has in the cache before the clock starts.
	cached []string
}

// attempt prepares the server and times one pass. It calls ended for each timed request.
func (s *Session) attempt(ctx context.Context, run *record.Run, ended func()) (record.Round, error) {
	w := &run.Workload
	p := pass{Session: s, run: run, salt: rand.Text(), cached: make([]string, max(w.Concurrency, 1))}
	s.progress.Stage(run.ID + ": writing prompts")
	primers := p.primers(ctx)
	warmup, timed := p.requests(ctx, warmupPart, 0, w.Warmup), p.requests(ctx, timedPart, 0, w.Requests)
	p.untimed(ctx, "warm-up", warmup, 0)
	primed := p.untimed(ctx, "cache-filling", primers, 0)
	round := record.Round{Salt: p.salt, Warmup: p.warmUp(ctx)}
	if ctx.Err() != nil {
		return round, ctx.Err()
	}

	s.progress.Stage(run.ID)
	runtime.GC() // Writing prompts leaves garbage, which should not be collected on the clock.
	stop := s.monitor(ctx)
	round.Started = Now()
	began := time.Now()
	replies := p.send(ctx, timed, w.Rate, ended)
	round.Telemetry = stop()

	s.checkPromptCounts(w, replies, primed)
	round.Requests = p.collect(timed, replies, began)
	if round.Interrupted = len(round.Requests) < len(timed); round.Interrupted {
		return round, ctx.Err()
	}
	return round, nil
}

// send sends requests and waits for their replies, of which those that were interrupted are nil.
// At a rate they leave on a schedule that no reply can hold up. Otherwise each user sends its
// share, one request as soon as the last has ended.
func (p *pass) send(ctx context.Context, requests []request, rate float64, ended func()) []*client.Reply {
	replies := make([]*client.Reply, len(requests))
	one := func(i int, due time.Time) {
		if reply := p.server.Stream(ctx, requests[i].call, due); !reply.Err.Among(client.Interrupted) {
			replies[i] = &reply
			ended()
		}
	}
	var all sync.WaitGroup
	if began, users := time.Now(), len(p.cached); rate > 0 {
		for i := range requests {
			if due := began.Add(time.Duration(float64(i) / rate * float64(time.Second))); sleep(ctx, time.Until(due)) {
				all.Go(func() { one(i, due) })
			}
		}
	} else {
		for user := range users {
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
