package client

import (
	"math"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
)

// A chunk is one event of a chat or completions stream, from any server.
type chunk struct {
	Choices []choice `json:"choices"`
	Usage   usage    `json:"usage"`
	Timings *timings `json:"timings"`
	// Stats are LM Studio's.
	Stats struct {
		Drafted  int `json:"total_draft_tokens_count"`
		Accepted int `json:"accepted_draft_tokens_count"`
	} `json:"stats"`
	Error *jsontext.Value `json:"error"`
	// Object is "error" in older vLLM and SGLang, which then put the message beside it.
	Object      string `json:"object"`
	Fingerprint string `json:"system_fingerprint"`
}

type choice struct {
	Text  string `json:"text"`
	Delta struct {
		Content          string     `json:"content"`
		Reasoning        string     `json:"reasoning"`
		ReasoningContent string     `json:"reasoning_content"`
		ToolCalls        []struct{} `json:"tool_calls"`
	} `json:"delta"`
	FinishReason string `json:"finish_reason"`
}

type usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	PromptDetails    struct {
		CachedTokens *int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		ReasoningTokens *int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
	// ReasoningTokens is where SGLang puts that count.
	ReasoningTokens *int `json:"reasoning_tokens"`
}

// timings are llama-server's, without its rates: they divide n tokens by the time of n-1 steps.
type timings struct {
	CacheN        *int    `json:"cache_n"`
	PromptN       int     `json:"prompt_n"`
	PromptMS      float64 `json:"prompt_ms"`
	PredictedN    int     `json:"predicted_n"`
	PredictedMS   float64 `json:"predicted_ms"`
	DraftN        int     `json:"draft_n"`
	DraftAccepted int     `json:"draft_n_accepted"`
}

// timings returns what the server measured itself, or nil.
func (c *chunk) timings() *timings {
	if c.Timings == nil && c.Stats.Drafted > 0 {
		return &timings{DraftN: c.Stats.Drafted, DraftAccepted: c.Stats.Accepted}
	}
	return c.Timings
}

// maxCount is above any real number of tokens, and fits every sum of them.
const maxCount = 1 << 30

// firstCount returns the first of the server's numbers that can be a count.
func firstCount(candidates ...*int) *int {
	for _, n := range candidates {
		if n != nil && *n >= 0 && *n <= maxCount {
			return n
		}
	}
	return nil
}

// positive is firstCount for numbers where zero means "not counted".
func positive(n int) *int { return firstCount(lo.EmptyableToPtr(n)) }

func bounded(n int) int { return min(max(n, 0), maxCount) }

// fillCounts fills in what the server said about a finished request.
func fillCounts(r *record.Request, u *usage, t *timings) {
	r.InputTokens, r.OutputTokens = positive(u.PromptTokens), positive(u.CompletionTokens)
	r.CachedTokens = firstCount(u.PromptDetails.CachedTokens)
	r.ReasoningTokens = firstCount(u.CompletionDetails.ReasoningTokens, u.ReasoningTokens)
	if t == nil {
		return
	}
	r.Server = &record.ServerTimings{
		PrefillTokens: bounded(t.PromptN), PrefillS: fromMS(t.PromptMS),
		DecodeTokens: bounded(t.PredictedN), DecodeS: fromMS(t.PredictedMS),
		Drafted: bounded(t.DraftN), Accepted: bounded(min(t.DraftAccepted, t.DraftN)),
	}
	r.CachedTokens, r.OutputTokens = firstCount(r.CachedTokens, t.CacheN), firstCount(r.OutputTokens, positive(t.PredictedN))
	if cached := firstCount(t.CacheN); cached != nil {
		r.InputTokens = firstCount(r.InputTokens, positive(bounded(t.PromptN)+*cached))
	}
}

// fromMS returns seconds, or 0 for a time that no request can have taken.
func fromMS(ms float64) float64 {
	if ms < 1e-6 || ms > 1e12 {
		return 0
	}
	return math.Round(ms*1e6) / 1e9
}
