package runner

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// A request is a prepared call, with the checks of its answer.
type request struct {
	call   client.Call
	label  string
	checks prompt.Checks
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

// primers sets p.cached, and returns the requests that put it in the cache. Only a depth and
// a warm cache have any. It comes before any other request is written.
func (p *pass) primers(ctx context.Context) []request {
	w := &p.run.Workload
	if w.Depth == 0 && !w.WarmCache {
		return nil
	}
	return fill(ctx, len(p.cached), func(user int) request {
		if w.WarmCache {
			p.cached[user] = p.sizing.Fit(p.text(timedPart, user), w.InputTokens)
		} else {
			t := p.text(contextPart, user)
			t.Facts, t.Bare = 0, true
			p.cached[user] = p.sizing.Fit(t, w.Depth) + "\n\n"
		}
		return request{call: p.server.Prepare(client.Query{Prompt: p.cached[user], MaxTokens: 1})}
	})
}

// requests returns n requests of a part, whose prompts are numbered from first.
func (p *pass) requests(ctx context.Context, part, first, n int) []request {
	w := &p.run.Workload
	return fill(ctx, n, func(i int) request {
		t, user := p.text(part, first+i), i%len(p.cached)
		var text string
		switch {
		case p.job.Suite != nil:
			return p.suiteRequest(t.Nonce, &p.job.Suite.Cases[i%len(p.job.Suite.Cases)])
		case part == warmupPart && w.Warmup > 0: // These are sent before the cache is filled.
			text = p.sizing.Fit(t, w.Depth+w.InputTokens)
		case w.WarmCache:
			t, text = p.text(timedPart, user), p.cached[user]
		default:
			t.Prefix = p.cached[user]
			text = p.sizing.Fit(t, w.Depth+w.InputTokens)
		}
		return request{call: p.server.Prepare(client.Query{Prompt: text, MaxTokens: w.OutputTokens}), checks: t.Checks()}
	})
}

func (p *pass) text(part, i int) prompt.Text {
	number := (len(p.run.Rounds)*maxRequests+i)*parts + part
	return prompt.Text{
		Nonce: prompt.Nonce(p.salt, number), Seed: p.job.Seed, Number: number,
		Facts: p.run.Workload.Facts, Bare: p.run.Workload.InputTokens < minInstructedTokens,
	}
}

func (p *pass) suiteRequest(nonce string, c *prompt.Case) request {
	q := client.Query{Prompt: c.Prompt, MaxTokens: cmp.Or(c.MaxTokens, p.run.Workload.OutputTokens), MayStop: true}
	if tag := "[request " + nonce + "]\n"; c.System != "" {
		q.System = tag + c.System
	} else {
		q.Prompt = tag + c.Prompt
	}
	return request{call: p.server.Prepare(q), label: c.ID, checks: c.Checks}
}
