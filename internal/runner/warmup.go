package runner

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/steady"
)

const (
	// waveSeconds is the length of a wave at a fixed rate: half of a default round.
	waveSeconds = 5
	// waveJitterS is the difference between two waves' requests that never counts, as a
	// busy client causes as much.
	waveJitterS = 0.02
)

// warmUp sends waves at the workload's own load until two in a row agree, a request
// fails or the time is up. Servers compile and capture kernels when they first meet a
// batch size, so a lighter load would not do.
func (p *pass) warmUp(ctx context.Context) (warmup record.Warmup) {
	w := &p.run.Workload
	size := w.Concurrency
	if w.Rate > 0 {
		size = min(int(math.Ceil(w.Rate*waveSeconds)), w.Requests)
	}
	for began := time.Now(); !warmup.Steady && time.Since(began).Seconds() < w.WarmupLimitS; {
		wave := record.Wave{Requests: size}
		for _, reply := range p.untimed(ctx, "warm-up", p.requests(ctx, warmupPart, len(warmup.Waves)*size, size), w.Rate) {
			if reply == nil || reply.Err != nil {
				return warmup
			}
			wave.BusyS, wave.OutputTokens = wave.BusyS+reply.EndS, wave.OutputTokens+lo.FromPtr(reply.OutputTokens)
		}
		warmup.Steady = len(warmup.Waves) > 0 && agree(lo.LastOrEmpty(warmup.Waves), wave)
		warmup.Waves = append(warmup.Waves, wave)
	}
	return warmup
}

// agree compares two waves by their time for a token, as replies may differ in length.
func agree(a, b record.Wave) bool {
	scaled := a.BusyS * float64(max(b.OutputTokens, 1)) / float64(max(a.OutputTokens, 1))
	return steady.Agree(scaled, b.BusyS) || math.Abs(scaled-b.BusyS) < waveJitterS*float64(b.Requests)
}

// untimed sends requests that only prepare the server: at a rate, or else by the
// workload's users. Their failure is noted.
func (p *pass) untimed(ctx context.Context, purpose string, requests []request, rate float64) []*client.Reply {
	if len(requests) == 0 {
		return nil
	}
	p.progress.Stage(p.run.ID + ": " + purpose)
	replies := p.send(ctx, requests, rate, func() {})
	if failed, found := lo.Find(replies, func(r *client.Reply) bool { return r != nil && r.Err != nil }); found {
		p.run.Note("A %s request failed (%s).", purpose, failed.Err.Kind.Name)
		p.progress.Warn(fmt.Sprintf("%s: a %s request failed: %v", p.run.ID, purpose, failed.Err))
	}
	return replies
}
