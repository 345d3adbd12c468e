package runner

import (
	"fmt"
	"time"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// collect adds the replies to the round, and reports each kind of failure once.
func (s *Session) collect(run *record.Run, round *record.Round, requests []request, replies []*client.Reply, began time.Time) {
	var firsts []*client.Fault
	counts := map[client.Kind]int{}
	for i, reply := range replies {
		if reply == nil {
			round.Interrupted = true
			continue
		}
		if reply.Err == nil {
			s.noteReply(run, &requests[i], reply)
		} else if counts[reply.Err.Kind]++; counts[reply.Err.Kind] == 1 {
			firsts = append(firsts, reply.Err)
		}
		result := reply.Request
		result.Case, result.StartS = requests[i].label, reply.Start.Sub(began).Seconds()
		if checks := requests[i].checks; checks != nil {
			if result.Checks = (&record.Checks{Total: len(checks)}); reply.Err == nil {
				result.Checks.Passed = checks.Passed(reply.Answer)
			}
		}
		round.Requests = append(round.Requests, result)
	}
	for _, fault := range firsts {
		s.progress.Warn(fmt.Sprintf("%s: %d of %d requests failed: %v", run.ID, counts[fault.Kind], len(round.Requests), fault))
	}
}

// noteReply adds the causes that the record's figures alone would not show.
func (s *Session) noteReply(run *record.Run, r *request, reply *client.Reply) {
	if r.checks != nil && prompt.FinalAnswer(reply.Answer) == "" {
		run.Note("Some replies were all reasoning, so their checks failed. More output tokens, or no thinking, would give an answer.")
	}
	w := &run.Workload
	if s.server.LacksIgnoreEOS() && w.SuiteSHA256 == "" && reply.OutputTokens != nil && *reply.OutputTokens < w.OutputTokens-1 {
		run.Note("%s does not honour ignore_eos, so a reply ends when the model has finished.", s.server.Engine)
	}
}
