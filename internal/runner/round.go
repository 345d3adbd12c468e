package runner

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// Round measures the run's workload once more, and appends what it saw. A failed
// request is part of that, and no error. If ctx ends while the clock runs, the
// requests that had ended are kept in a round marked as interrupted.
func (s *Session) Round(ctx context.Context, run *record.Run, job Job) error {
	w := &run.Workload
	round := record.Round{Salt: rand.Text()}
	s.progress.Stage(run.ID + ": writing prompts")
	sc, err := s.write(ctx, w, job, round.Salt, len(run.Rounds))
	if err != nil {
		return err
	}
	s.untimed(ctx, run, "warm-up", sc.warmup, sc.users)
	s.untimed(ctx, run, "cache-filling", sc.primers, sc.users)
	if ctx.Err() != nil {
		return ctx.Err()
	}

	s.progress.Stage(run.ID)
	runtime.GC() // Writing prompts leaves garbage, which should not be collected on the clock.
	stop := s.monitor(ctx)
	round.Started = Now()
	began := time.Now()
	replies := make([]*client.Reply, len(sc.timed))
	send := func(i int, due time.Time) {
		reply := s.client.Stream(ctx, sc.timed[i].call, due)
		if reply.Err == nil || reply.Err.Kind != client.Interrupted {
			replies[i] = &reply
			s.progress.Ended()
		}
	}
	if w.Rate > 0 {
		atRate(ctx, len(replies), w.Rate, send)
	} else {
		inTurn(ctx, len(replies), sc.users, send)
	}
	round.Telemetry = stop()

	s.collect(run, &round, sc.timed, replies, began)
	if len(round.Requests) > 0 {
		run.Rounds = append(run.Rounds, round)
		s.explain(run)
	}
	if round.Interrupted {
		return ctx.Err()
	}
	return nil
}

// inTurn has each user send its share, one request as soon as the last has ended.
func inTurn(ctx context.Context, n, users int, send func(i int, due time.Time)) {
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

// atRate sends on a schedule that no reply can hold up.
func atRate(ctx context.Context, n int, rate float64, send func(i int, due time.Time)) {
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
func (s *Session) untimed(ctx context.Context, run *record.Run, purpose string, items []item, users int) {
	if len(items) == 0 {
		return
	}
	s.progress.Stage(run.ID + ": " + purpose)
	faults := make([]*client.Fault, len(items))
	inTurn(ctx, len(items), users, func(i int, due time.Time) { faults[i] = s.client.Stream(ctx, items[i].call, due).Err })
	for _, fault := range faults {
		if fault != nil && fault.Kind != client.Interrupted {
			run.Note("A %s request failed (%s).", purpose, fault.Kind)
			s.progress.Warn(fmt.Sprintf("%s: a %s request failed: %v", run.ID, purpose, fault))
			return
		}
	}
}

// collect judges the replies, and reports each kind of failure once.
func (s *Session) collect(run *record.Run, round *record.Round, items []item, replies []*client.Reply, began time.Time) {
	w := &run.Workload
	var firsts []*client.Fault
	counts := map[client.Kind]int{}
	for i, reply := range replies {
		if reply == nil {
			round.Interrupted = true
			continue
		}
		cold := w.Depth == 0 && !w.WarmCache // Older servers leave cached tokens out of their count.
		if n := reply.InputTokens; n != nil && cold && s.sizing.cutShort(*n, w.InputTokens) {
			reply.Fail(truncation(*n, w.InputTokens))
		}
		if reply.Err != nil {
			if counts[reply.Err.Kind]++; counts[reply.Err.Kind] == 1 {
				firsts = append(firsts, reply.Err)
			}
		}
		if reply.Err == nil && items[i].checks > 0 && strings.TrimSpace(prompt.WithoutThoughts(reply.Answer)) == "" {
			run.Note("Some replies were all reasoning, so their checks failed. More output tokens, or no thinking, would give an answer.")
		}
		round.Requests = append(round.Requests, items[i].judge(reply, began))
	}
	for _, fault := range firsts {
		s.progress.Warn(fmt.Sprintf("%s: %d of %d requests failed: %v", run.ID, counts[fault.Kind], len(round.Requests), fault))
	}
}

func (it *item) judge(reply *client.Reply, began time.Time) record.Request {
	request := reply.Request
	request.Case, request.StartS = it.label, reply.Start.Sub(began).Seconds()
	if it.checks > 0 {
		if request.Checks = (&record.Checks{Total: it.checks}); reply.Err == nil {
			request.Checks.Passed = it.passed(reply.Answer)
		}
	}
	return request
}

// Measure runs every round of the workloads on one server. The repeats go round
// all workloads in turn, so that drift touches each alike. It returns the runs
// that have any request, also beside an error.
func (s *Session) Measure(ctx context.Context, workloads []record.Workload, job Job) ([]*record.Run, error) {
	runs := make([]*record.Run, len(workloads))
	for i := range workloads {
		runs[i] = &record.Run{ID: Key(&workloads[i]), Workload: workloads[i]}
	}
	var err error
	for turn := 0; turn < len(runs)*workloads[0].Repeats && err == nil; turn++ {
		run := runs[turn%len(runs)]
		if err = s.Adopt(run); err == nil {
			err = s.Round(ctx, run, job)
		}
	}
	var measured []*record.Run
	for _, run := range runs {
		if len(run.Rounds) > 0 {
			measured = append(measured, run)
		}
	}
	return measured, err
}
