package runner

import (
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/servertest"
)

// miscounted sends that many chunks of one token, and then a usage with these counts.
func miscounted(chunks, input, output int, finish string) func(*exchange) {
	return func(x *exchange) {
		for range chunks {
			x.Text("ab ", 1)
		}
		x.Miscount(input, output)
		x.Finish(finish)
	}
}

func TestCountsThatCannotBeTrue(t *testing.T) {
	t.Parallel()
	withUsage := func(usage string) func(*exchange) {
		return func(x *exchange) {
			x.Text("a", 1)
			x.Event(`{"choices":[{"delta":{"content":"b"},"finish_reason":"stop"}],"usage":{"prompt_tokens":200,` + usage + `}}`)
		}
	}
	for name, tc := range map[string]struct {
		reply func(*exchange)
		// cause is empty for counts that stand.
		cause string
	}{
		"summed over chunks":       {miscounted(64, 200, 2080, "length"), "2080 output tokens in 64 chunks, where max_tokens is 64"},
		"summed, under the limit":  {miscounted(10, 200, 55, "stop"), "sum of the running totals"},
		"last delta":               {miscounted(64, 200, 1, "length"), "64 chunks of text, but its count of output tokens is 1"},
		"last delta, natural stop": {miscounted(20, 200, 1, "stop"), "20 chunks of text"},
		"prompt summed":            {miscounted(64, 200*64, 64, "length"), "12800 tokens in a prompt of about 200"},
		"prompt too short":         {miscounted(64, 3, 64, "length"), "3 tokens in a prompt of about 200"},
		"negative":                 {miscounted(64, 200, -1, "length"), "-1 output tokens"},
		"more cached than sent":    {withUsage(`"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":900}`), "900 cached tokens in a prompt of 200"},
		"more reasoning than all":  {withUsage(`"completion_tokens":2,"reasoning_tokens":50`), "50 reasoning tokens among 2"},

		"drafts pass the limit":    {miscounted(17, 200, 67, "length"), ""},
		"limit ignored":            {miscounted(150, 200, 153, "stop"), ""},
		"proxy splits tokens":      {miscounted(250, 200, 64, "length"), ""},
		"reasoning has no limit":   {withUsage(`"completion_tokens":502,"reasoning_tokens":500`), ""},
		"end of text is counted":   {miscounted(9, 200, 10, "stop"), ""},
		"tokens that have no text": {miscounted(5, 200, 64, "length"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			load := small()
			load.OutputTokens = []int{64}
			o, _ := measure(t, config{Engine: servertest.LMStudio, Reply: tc.reply}, load)
			fault := o.first().Fault
			if (fault != nil) != (tc.cause != "") || (fault != nil && fault.Kind != "bad-usage") || strings.Contains(o.warnings, "context") {
				t.Errorf("the fault is %+v: %s", fault, o.warnings)
			}
			wantText(t, o.warnings, tc.cause)
		})
	}
}

func TestOllamaCutsAPromptAtADepth(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		input, depth int
		warm, fits   bool
		noContext    bool
	}{
		"depth is too long":          {input: 512, depth: 8192},
		"only both are too long":     {input: 2100, depth: 2100},
		"context is not reported":    {input: 512, depth: 8192, noContext: true},
		"warm prompt is too long":    {input: 8192, warm: true},
		"warm, context not reported": {input: 8192, warm: true, noContext: true},
		"fits":                       {input: 512, depth: 3000, fits: true},
	} {
		c := config{Engine: servertest.Ollama, Context: 4096, Halve: true}
		if tc.noContext {
			c.Pages = pages("/api/ps", "{}")
		}
		load := small()
		load.InputTokens, load.Depths, load.WarmCache = []int{tc.input}, []int{tc.depth}, tc.warm
		o, _ := measure(t, c, load)
		if fault := o.first().Fault; (fault == nil) != tc.fits || (fault != nil && fault.Kind != "context-overflow") {
			t.Errorf("%s: the fault is %+v", name, fault)
		}
	}

	// Older versions count only what was not in the cache.
	load := small()
	load.Depths, load.OutputTokens = []int{3000}, []int{8}
	complete(t, remote(servertest.Start(t, config{Engine: servertest.Ollama, Reply: miscounted(8, 200, 8, "length")}).URL), load)
}

func TestRequestFailsIfItsCacheWasNotFilled(t *testing.T) {
	busy := &client.Fault{Kind: client.Unavailable}
	replies := []*client.Reply{{}, {Request: record.Request{CachedTokens: new(0)}}, {}, {}}
	(&Session{server: new(client.Client)}).checkPromptCounts(&record.Workload{Depth: 100}, replies, []*client.Reply{{Err: busy}, {Err: busy}})
	// The second shows its miss, and the first of each user has filled the cache for the next.
	for i, reply := range replies {
		if (reply.Err != nil) != (i == 0) {
			t.Errorf("request %d has the fault %v", i, reply.Err)
		}
	}
}
