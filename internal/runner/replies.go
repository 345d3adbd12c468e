package runner

import (
	"fmt"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/prompt"
	"github.com/benchbook/benchbook/schema"
)

// templateSlack allows for what a chat template adds to a prompt or saves.
const templateSlack = 32

// farBelow reports whether a count is too low to be an error in sizing the prompt.
func farBelow(count, expected int) bool {
	return float64(count) < 0.8*float64(expected)-templateSlack
}

// checkPromptCounts fails the replies whose prompt, by the server's count, is not
// the one that was sent. Ollama drops what passes its context, and says so only in
// its log. Primed holds the replies that filled each user's cache. Where one of those
// failed, and no cached count shows the effect, the user's first request fails with it.
func (s *Session) checkPromptCounts(w *record.Workload, replies, primed []*client.Reply) {
	if w.SuiteSHA256 != "" {
		return
	}
	cached := w.Depth
	if w.WarmCache {
		cached = w.InputTokens
	}
	for i, reply := range replies {
		if reply == nil || reply.Err != nil {
			continue
		}
		fault := s.promptFault(reply, w.Depth+w.InputTokens, cached)
		if fault == nil && len(primed) > 0 {
			fault = s.promptFault(primed[i%len(primed)], cached, 0)
		}
		if fault == nil && i < len(primed) && reply.CachedTokens == nil {
			fault = primed[i].Err
		}
		if fault != nil {
			reply.Fail(fault)
		}
	}
}

// promptFault checks the count of a prompt of sent tokens, the first cached of
// which were put in the cache. It returns nil if the count can be right.
func (s *Session) promptFault(reply *client.Reply, sent, cached int) *client.Fault {
	if reply.InputTokens == nil {
		return nil
	}
	count, least := *reply.InputTokens, sent
	context, _ := strconv.Atoi(s.server.Settings[schema.SettingContext]) // An absent setting gives 0.
	if reply.CachedTokens == nil {
		least -= cached // Older servers leave cached tokens out of their count.
	}
	short := s.sizing.calibrated() && farBelow(count, least)
	long := s.sizing.calibrated() && count > 2*(sent+s.sizing.baseTokens)+templateSlack
	cut := fmt.Sprintf("the server read only %d of about %d prompt tokens", count, sent)
	switch {
	case context > 0 && sent > context && count <= context:
		return &client.Fault{Kind: client.Overflow, Detail: fmt.Sprintf("%s, in a context of %d", cut, context)}
	case short && count > templateSlack: // No context is so small that it would leave less.
		return &client.Fault{Kind: client.Overflow, Detail: cut}
	case short || long:
		return &client.Fault{Kind: client.BadUsage, Detail: fmt.Sprintf("it counts %d tokens in a prompt of about %d", count, sent)}
	}
	return nil
}

// collect returns the requests that ended, notes the causes that their figures alone would
// not show, and reports each kind of failure once.
func (p *pass) collect(requests []request, replies []*client.Reply, began time.Time) (ended []record.Request) {
	var faults []*client.Fault
	for i, reply := range replies {
		if reply == nil {
			continue
		}
		w, checks := &p.run.Workload, requests[i].checks
		reply.Case, reply.StartS = requests[i].label, reply.Start.Sub(began).Seconds()
		if checks != nil {
			reply.Checks = &record.Checks{Total: len(checks)}
		}
		if reply.Err != nil {
			faults = append(faults, reply.Err)
		} else if checks != nil {
			if reply.Checks.Passed = checks.Passed(reply.Answer); prompt.FinalAnswer(reply.Answer) == "" {
				p.run.Note("Some replies were all reasoning, so their checks failed. More output tokens, or no thinking, would give an answer.")
			}
		}
		if p.server.LacksIgnoreEOS() && w.StoppedEarly(&reply.Request) {
			p.run.Note("%s does not honour ignore_eos, so a reply ends when the model has finished.", p.server.Engine)
		}
		ended = append(ended, reply.Request)
	}
	for _, alike := range lo.PartitionBy(faults, func(f *client.Fault) client.Kind { return f.Kind }) {
		p.progress.Warn(fmt.Sprintf("%s: %d of %d requests failed: %v", p.run.ID, len(alike), len(ended), alike[0]))
	}
	return ended
}
