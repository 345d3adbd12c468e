package runner

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// A script is every request of one round, written before the clock starts.
// Request i belongs to user i mod users.
type script struct {
	users int
	// primers fill the cache for a depth or for a warm cache, one for each user.
	warmup, primers, timed []item
}

// An item is one request, and how to judge its answer.
type item struct {
	call  client.Call
	label string
	// passed counts how many of the checks an answer passes.
	checks int
	passed func(answer string) int
}

// A writer writes the script of one round.
type writer struct {
	*Session
	w     *record.Workload
	job   Job
	salt  string
	round int
	sizer prompt.Sizer
}

// The parts of a script number their prompts apart, so none shares a nonce.
const (
	timedPart = iota
	warmupPart
	contextPart
	parts
)

// roomForRequest is the shortest prompt that ends in a request to continue.
const roomForRequest = 96

func (s *Session) write(ctx context.Context, w *record.Workload, job Job, salt string, round int) (*script, error) {
	wr := writer{Session: s, w: w, job: job, salt: salt, round: round}
	sc := &script{users: max(w.Concurrency, 1), warmup: make([]item, w.Warmup), timed: make([]item, w.Requests)}
	if job.Suite != nil {
		return sc, cmp.Or(fill(ctx, sc.warmup, wr.suiteItem(warmupPart)), fill(ctx, sc.timed, wr.suiteItem(timedPart)))
	}
	var err error
	if wr.sizer, err = s.sizer(ctx, w, w.Depth+w.InputTokens); err != nil {
		return nil, err
	}
	contexts, err := wr.contexts(ctx, sc)
	if err != nil {
		return nil, err
	}
	timed := func(i int) (item, error) { return wr.generated(timedPart, i, contexts[i%sc.users]) }
	if w.WarmCache {
		timed = func(i int) (item, error) { return wr.item(wr.text(timedPart, i%sc.users), contexts[i%sc.users]) }
	}
	return sc, cmp.Or(
		fill(ctx, sc.warmup, func(i int) (item, error) { return wr.generated(warmupPart, i, "") }),
		fill(ctx, sc.timed, timed),
	)
}

// fill writes items a few at a time, since each waits for the server's tokenizer.
func fill(ctx context.Context, items []item, write func(i int) (item, error)) error {
	var group errgroup.Group
	group.SetLimit(4)
	for i := 0; i < len(items) && ctx.Err() == nil; i++ {
		group.Go(func() (err error) {
			items[i], err = write(i)
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// contexts returns what each user has in the cache before the clock starts, and
// adds the requests that put it there.
func (wr *writer) contexts(ctx context.Context, sc *script) ([]string, error) {
	contexts := make([]string, sc.users)
	if wr.w.Depth == 0 && !wr.w.WarmCache {
		return contexts, nil
	}
	sc.primers = make([]item, sc.users)
	return contexts, fill(ctx, sc.primers, func(user int) (item, error) {
		if wr.w.WarmCache {
			contexts[user] = wr.sizer.Fit(wr.text(timedPart, user), wr.w.InputTokens)
		} else {
			t := wr.text(contextPart, user)
			t.Facts, t.Bare = 0, true
			contexts[user] = wr.sizer.Fit(t, wr.w.Depth) + "\n\n"
		}
		call, err := client.Prepare(&wr.server, wr.query(wr.w, contexts[user], 1))
		return item{call: call}, err
	})
}

func (wr *writer) text(part, i int) prompt.Text {
	number := (wr.round*maxRequests+i)*parts + part
	return prompt.Text{
		Nonce: prompt.Nonce(wr.salt, number), Seed: wr.job.Seed, Number: number,
		Facts: wr.w.Facts, Bare: wr.w.InputTokens < roomForRequest,
	}
}

func (wr *writer) generated(part, i int, prefix string) (item, error) {
	t := wr.text(part, i)
	t.Prefix = prefix
	return wr.item(t, wr.sizer.Fit(t, wr.w.Depth+wr.w.InputTokens))
}

func (wr *writer) item(t prompt.Text, rendered string) (item, error) {
	call, err := client.Prepare(&wr.server, wr.query(wr.w, rendered, wr.w.OutputTokens))
	t.Prefix = ""
	return item{call: call, checks: t.Facts, passed: func(answer string) int { return t.Found(prompt.WithoutThoughts(answer)) }}, err
}

func (wr *writer) suiteItem(part int) func(i int) (item, error) {
	return func(i int) (item, error) {
		c := &wr.job.Suite.Cases[i%len(wr.job.Suite.Cases)]
		q := wr.query(wr.w, c.Prompt, cmp.Or(c.MaxTokens, wr.w.OutputTokens))
		q.Exact = false
		if tag := "[request " + wr.text(part, i).Nonce + "]\n"; c.System != "" {
			q.System = tag + c.System
		} else {
			q.Prompt = tag + c.Prompt
		}
		call, err := client.Prepare(&wr.server, q)
		return item{call: call, label: c.ID, checks: c.Checks(), passed: c.Passed}, err
	}
}

func (s *Session) query(w *record.Workload, text string, maxTokens int) client.Query {
	extra, _ := extraMembers(w.ExtraBody) // Load.Workloads has checked it.
	return client.Query{API: w.API, Prompt: text, MaxTokens: maxTokens, Exact: true, Temperature: w.Temperature, Extra: extra}
}

// A Job is what the rounds of one command share.
type Job struct {
	Seed  int64
	Suite *prompt.Suite
}
