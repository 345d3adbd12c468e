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
func (s *stream) finish() *Fault {
	fillCounts(&s.Request, &s.usage, s.timings)
	switch impossible := s.impossibleCounts(); {
	case s.Finish == "":
		return s.client.fault(Cut, "it has no finish reason")
	case s.Finish == "abort" || s.Finish == "error":
		return s.client.fault(ErrorEvent, "the finish reason is "+s.Finish)
	case impossible != "":
		return s.client.fault(BadUsage, impossible)
	case s.Finish == "length" && s.OutputTokens != nil && *s.OutputTokens < s.maxTokens-1:
		return s.client.fault(Overflow, fmt.Sprintf("the reply was cut off after %d of %d tokens", *s.OutputTokens, s.maxTokens))
	case s.first.IsZero() && (s.maxTokens > 1 || s.OutputTokens == nil):
		return &Fault{Kind: Empty}
	case s.first.IsZero():
		// The only token asked for has no text, such as the opening of a thought.
		s.first, s.lastToken = s.finished, s.finished
	}
	if s.OutputTokens != nil && s.Finish == "stop" && s.FirstTokens == 0 && *s.OutputTokens == len(s.GapsUS)+2 {
		s.lastToken = s.finished // The count includes the token that ends the reply.
	}
	if s.FirstTokens == 0 && len(s.thought) == 0 && s.ReasoningTokens != nil && *s.ReasoningTokens > 0 {
		s.FirstTokens = bounded(*s.ReasoningTokens + 1) // The server reasoned without streaming it.
	}
	since := func(t time.Time) float64 { return max(t.Sub(s.Start), time.Nanosecond).Seconds() }
	s.FirstS, s.LastS, s.EndS = since(s.first), since(s.lastToken), since(s.ended)
	if !slices.Contains([]string{"stop", "length", "tool_calls", "content_filter"}, s.Finish) {
		s.Finish = "other" // A server's free text stays out of the record.
	}
	s.Answer, s.Looping = string(s.answer), looping(s.answer) || looping(s.thought)
	if s.client.omitsZeroCached && s.InputTokens != nil && s.CachedTokens == nil {
		s.CachedTokens = new(0)
	}
	return nil
}

// impossibleCounts says how the server's counts contradict the request, the stream
// or each other. It returns "" if they can be true.
func (s *stream) impossibleCounts() string {
	if u := &s.usage; firstCount(&u.PromptTokens) == nil || firstCount(&u.CompletionTokens) == nil {
		return fmt.Sprintf("it counts %d prompt tokens and %d output tokens", u.PromptTokens, u.CompletionTokens)
	}
	if s.InputTokens != nil && s.CachedTokens != nil && *s.CachedTokens > *s.InputTokens {
		return fmt.Sprintf("it counts %d cached tokens in a prompt of %d", *s.CachedTokens, *s.InputTokens)
	}
	if s.OutputTokens == nil || s.first.IsZero() {
		return ""
	}
	tokens, chunks := *s.OutputTokens, len(s.GapsUS)+1
	streamed := tokens
	if len(s.thought) == 0 && s.ReasoningTokens != nil {
		streamed -= *s.ReasoningTokens // Some servers do not count hidden reasoning toward the limit.
	}
	switch {
	case record.TooManyTokens(streamed, chunks, s.maxTokens):
		return fmt.Sprintf("it counts %d output tokens in %d chunks, where max_tokens is %d", tokens, chunks, s.maxTokens)
	case record.TooFewTokens(tokens, chunks, s.maxTokens):
		return fmt.Sprintf("it sent %d chunks of text, but its count of output tokens is %d", chunks, tokens)
	case s.Finish == "stop" && isRunningTotalSum(tokens, chunks) && tokens > len(s.answer)+len(s.thought):
		return fmt.Sprintf("it counts %d output tokens in %d chunks, which is the sum of the running totals", tokens, chunks)
	case streamed < 0:
		return fmt.Sprintf("it counts %d reasoning tokens among %d output tokens", *s.ReasoningTokens, tokens)
	case s.FirstTokens > tokens:
		return fmt.Sprintf("it counts %d output tokens at the first chunk, and %d at the last", s.FirstTokens, tokens)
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
