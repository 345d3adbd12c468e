package client

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/benchbook/benchbook/internal/record"
)

// finish checks a stream that has ended. Success needs a finish reason, text,
// possible counts, and all the tokens if the server says that it stopped for length.
func (s *stream) finish(reply *Reply) *Fault {
	r := &reply.Request
	fillCounts(r, s.usage, s.timings, s.stats)
	switch impossible := s.impossibleCounts(r); {
	case s.finishReason == "":
		return s.client.fault(Cut, "it has no finish reason")
	case s.finishReason == "abort" || s.finishReason == "error":
		return s.client.fault(ErrorEvent, "the finish reason is "+s.finishReason)
	case impossible != "":
		return s.client.fault(BadUsage, impossible)
	case s.finishReason == "length" && r.OutputTokens != nil && *r.OutputTokens < s.maxTokens-1:
		return s.client.fault(Overflow, fmt.Sprintf("the reply was cut off after %d of %d tokens", *r.OutputTokens, s.maxTokens))
	case s.first.IsZero() && (s.maxTokens > 1 || r.OutputTokens == nil):
		return &Fault{Kind: Empty}
	case s.first.IsZero():
		// The only token asked for has no text, such as the opening of a thought.
		s.first, s.lastToken = s.finished, s.finished
	}
	if r.OutputTokens != nil && s.finishReason == "stop" && s.firstTokens == 0 && *r.OutputTokens == len(s.gaps)+2 {
		s.lastToken = s.finished // The count includes the token that ends the reply.
	}
	r.FirstTokens = s.firstTokens
	if r.FirstTokens == 0 && len(s.thought) == 0 && r.ReasoningTokens != nil && *r.ReasoningTokens > 0 {
		r.FirstTokens = bounded(*r.ReasoningTokens + 1) // The server reasoned without streaming it.
	}
	since := func(t time.Time) float64 { return max(t.Sub(reply.Start), time.Nanosecond).Seconds() }
	r.FirstS, r.LastS, r.EndS = since(s.first), since(s.lastToken), since(s.ended)
	r.GapsUS, r.Finish = s.gaps, "other" // A server's free text stays out of the record.
	if slices.Contains([]string{"stop", "length", "tool_calls", "content_filter"}, s.finishReason) {
		r.Finish = s.finishReason
	}
	r.Looping = looping(s.answer) || looping(s.thought)
	reply.Answer = string(s.answer)
	return nil
}

// impossibleCounts says how the server's counts contradict the request, the stream
// or each other. It returns "" if they can be true.
func (s *stream) impossibleCounts(r *record.Request) string {
	if u := s.usage; u != nil && (firstCount(&u.PromptTokens) == nil || firstCount(&u.CompletionTokens) == nil) {
		return fmt.Sprintf("it counts %d prompt tokens and %d output tokens", u.PromptTokens, u.CompletionTokens)
	}
	if r.InputTokens != nil && r.CachedTokens != nil && *r.CachedTokens > *r.InputTokens {
		return fmt.Sprintf("it counts %d cached tokens in a prompt of %d", *r.CachedTokens, *r.InputTokens)
	}
	if r.OutputTokens == nil || s.first.IsZero() {
		return ""
	}
	tokens, chunks := *r.OutputTokens, len(s.gaps)+1
	streamed := tokens
	if len(s.thought) == 0 && r.ReasoningTokens != nil {
		streamed -= *r.ReasoningTokens // Some servers do not count hidden reasoning toward the limit.
	}
	switch {
	case record.TooManyTokens(streamed, chunks, s.maxTokens):
		return fmt.Sprintf("it counts %d output tokens in %d chunks, where max_tokens is %d", tokens, chunks, s.maxTokens)
	case record.TooFewTokens(tokens, chunks, s.maxTokens):
		return fmt.Sprintf("it sent %d chunks of text, but its count of output tokens is %d", chunks, tokens)
	case s.finishReason == "stop" && isRunningTotalSum(tokens, chunks) && tokens > len(s.answer)+len(s.thought):
		return fmt.Sprintf("it counts %d output tokens in %d chunks, which is the sum of the running totals", tokens, chunks)
	case streamed < 0:
		return fmt.Sprintf("it counts %d reasoning tokens among %d output tokens", *r.ReasoningTokens, tokens)
	case s.firstTokens > tokens:
		return fmt.Sprintf("it counts %d output tokens at the first chunk, and %d at the last", s.firstTokens, tokens)
	}
	return ""
}

// isRunningTotalSum reports whether tokens is 1 + 2 + … + chunks, with or without a
// step for the end-of-text token. A server that adds up its running totals gives
// that, and after a short reply the sum is still under max_tokens.
func isRunningTotalSum(tokens, chunks int) bool {
	const fewestChunks = 8
	sum := chunks * (chunks + 1) / 2
	return chunks >= fewestChunks && (tokens == sum || tokens == sum+chunks+1)
}

// looping reports whether text ends by repeating one phrase. Such output is
// easy to draft, and flatters speculative decoding.
func looping(text []byte) bool {
	const shortestLoop, longestPeriod, loopTurns = 48, 400, 4
	for period := 1; period <= longestPeriod; period++ {
		span := max(shortestLoop, period*loopTurns)
		if span > len(text) {
			return false
		}
		if tail := text[len(text)-span:]; bytes.Equal(tail[period:], tail[:span-period]) {
			return true
		}
	}
	return false
}
