package runner

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// A Job is what the rounds of one command share.
type Job struct {
	Seed  int64
	Suite *prompt.Suite
}

// A request is a prepared call, with the checks of its answer.
type request struct {
	call   client.Call
	label  string
	checks prompt.Checks
}

// A builder writes the requests of one round. Request i of a pass belongs to user i mod users.
type builder struct {
	Job
	server *client.Server
	w      *record.Workload
	salt   string
	round  int
	sizer  prompt.Sizer
	// cached is what each user has in the cache before the clock starts.
	cached []string
}

// The parts of a round number their prompts separately, so no two share a nonce.
const (
	timedPart = iota
	warmupPart
	contextPart
	parts
)

// minInstructedTokens is the shortest prompt that ends in an instruction to continue.
const minInstructedTokens = 96

// fill builds n requests a few at a time, since each waits for the server's tokenizer.
// It stops early if ctx ends.
func fill(ctx context.Context, n int, build func(i int) request) []request {
	requests := make([]request, n)
	var group errgroup.Group
	group.SetLimit(4)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error {
			requests[i] = build(i)
			return nil
		})
	}
	_ = group.Wait() // None fails.
	return requests
}

// primers sets b.cached, and returns the requests that put it in the cache. Only a depth and
// a warm cache have any. It comes before any pass.
func (b *builder) primers(ctx context.Context) []request {
	if b.cached = make([]string, max(b.w.Concurrency, 1)); b.w.Depth == 0 && !b.w.WarmCache {
		return nil
	}
	return fill(ctx, len(b.cached), func(user int) request {
		if b.w.WarmCache {
			b.cached[user] = b.sizer.Fit(b.text(timedPart, user), b.w.InputTokens)
		} else {
			t := b.text(contextPart, user)
			t.Facts, t.Bare = 0, true
			b.cached[user] = b.sizer.Fit(t, b.w.Depth) + "\n\n"
		}
		return request{call: b.server.Prepare(client.Query{Workload: b.w, Prompt: b.cached[user], MaxTokens: 1})}
	})
}

// pass returns n requests of a part, whose prompts are numbered from first.
func (b *builder) pass(ctx context.Context, part, first, n int) []request {
	return fill(ctx, n, func(i int) request {
		t, user := b.text(part, first+i), i%len(b.cached)
		var text string
		switch {
		case b.Suite != nil:
			return b.suiteRequest(t.Nonce, &b.Suite.Cases[i%len(b.Suite.Cases)])
		case part == warmupPart && b.w.Warmup > 0: // These are sent before the cache is filled.
			text = b.sizer.Fit(t, b.w.Depth+b.w.InputTokens)
		case b.w.WarmCache:
			t, text = b.text(timedPart, user), b.cached[user]
		default:
			t.Prefix = b.cached[user]
			text = b.sizer.Fit(t, b.w.Depth+b.w.InputTokens)
		}
		return request{call: b.server.Prepare(client.Query{Workload: b.w, Prompt: text, MaxTokens: b.w.OutputTokens}), checks: t.Checks()}
	})
}

func (b *builder) text(part, i int) prompt.Text {
	number := (b.round*maxRequests+i)*parts + part
	return prompt.Text{
		Nonce: prompt.Nonce(b.salt, number), Seed: b.Seed, Number: number,
		Facts: b.w.Facts, Bare: b.w.InputTokens < minInstructedTokens,
	}
}

func (b *builder) suiteRequest(nonce string, c *prompt.Case) request {
	q := client.Query{Workload: b.w, Prompt: c.Prompt, MaxTokens: cmp.Or(c.MaxTokens, b.w.OutputTokens), MayStop: true}
	if tag := "[request " + nonce + "]\n"; c.System != "" {
		q.System = tag + c.System
	} else {
		q.Prompt = tag + c.Prompt
	}
	return request{call: b.server.Prepare(q), label: c.ID, checks: c.Checks}
}
