package client

import (
	"fmt"

	"github.com/benchbook/benchbook/internal/record"
)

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
