package runner

import (
	"context"
	"sync"
	"time"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/host"
)

// Reading /metrics costs the server time, so it happens more rarely than the
// readings of this machine, and first when a queue has had time to form.
const (
	firstScrape    = 100 * time.Millisecond
	scrapeInterval = time.Second
	sampleInterval = 500 * time.Millisecond
)

// monitor samples telemetry until the returned function is called.
func (s *Session) monitor(ctx context.Context) (stop func() record.Telemetry) {
	// The samplers write different fields of t, so they need no lock.
	var t record.Telemetry
	var samplers sync.WaitGroup
	running, finish := context.WithCancel(ctx)
	before, scraped := s.server.Gauges(ctx)
	if s.scraped = scraped; scraped {
		samplers.Go(func() {
			every(running, firstScrape, scrapeInterval, func() {
				g, _ := s.server.Gauges(running) // A failed reading has no figures.
				t.QueueMax, t.RunningMax = record.Peak(t.QueueMax, g.QueueMax), record.Peak(t.RunningMax, g.RunningMax)
			})
		})
	}
	if s.remote == "" {
		// A reading that has begun may finish, so that a short round has one.
		began := time.Now()
		samplers.Go(func() {
			s.sampleMachine(ctx, &t, 0)
			every(running, sampleInterval, sampleInterval, func() { s.sampleMachine(ctx, &t, time.Since(began)) })
		})
	}
	return func() record.Telemetry {
		finish()
		samplers.Wait()
		if scraped {
			after, _ := s.server.Gauges(ctx) // A failed reading adds nothing.
			takeCounters(&t, before, after)
		}
		return t
	}
}

func every(ctx context.Context, first, interval time.Duration, sample func()) {
	for next := time.Now().Add(first); sleep(ctx, time.Until(next)); {
		next = time.Now().Add(interval)
		sample()
	}
}

// sampleMachine takes one reading, elapsed after the round began.
func (s *Session) sampleMachine(ctx context.Context, t *record.Telemetry, elapsed time.Duration) {
	t.HostMemoryGiB = max(t.HostMemoryGiB, host.UsedMemoryGiB(ctx))
	if s.gpus != nil {
		s.gpus.Sample(ctx, t, elapsed)
	}
}

// takeCounters keeps what the round added. Counters that fell or contradict each
// other belong to a server that restarted.
func takeCounters(t *record.Telemetry, before, after client.Gauges) {
	t.KVTokens, t.AcceptRate, t.AcceptLength = after.KVTokens, after.AcceptRate, after.AcceptLength
	drafted, accepted, steps := after.Drafted-before.Drafted, after.Accepted-before.Accepted, after.DraftSteps-before.DraftSteps
	if accepted >= 0 && steps >= 0 && drafted >= accepted {
		t.Drafted, t.Accepted, t.DraftSteps = drafted, accepted, steps
	}
}
