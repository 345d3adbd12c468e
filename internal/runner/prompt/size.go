package prompt

import "math"

// UsualTokensPerByte is the density of English prose under common tokenizers.
const UsualTokensPerByte = 0.22

// A Sizer gives prompts a length in the server's tokens.
type Sizer struct {
	// Count is the server's tokenizer. Where it is nil or gives 0, lengths are
	// estimated from TokensPerByte.
	Count         func(text string) int
	TokensPerByte float64
	// Overhead is what the server adds to a prompt: its chat template.
	Overhead int
}

const (
	maxAttempts = 12
	// maxBytesPerToken stops the search on a tokenizer that makes no sense.
	maxBytesPerToken = 16
)

// Estimate returns the expected length of a prompt, without asking the server.
func (s Sizer) Estimate(text string) int {
	return s.Overhead + int(math.Round(float64(len(text))*s.TokensPerByte))
}

// Fit renders t as near to target tokens as it can. The prompt is longer where
// its fixed parts alone pass the target.
func (s Sizer) Fit(t Text, target int) string {
	// Sizes below low are known to be too short, and those above high too long.
	low, high := 0, maxBytesPerToken*target
	step := func(size, miss int) int {
		return min(max(size-int(math.Round(float64(miss)/s.TokensPerByte)), low), high)
	}
	size := step(0, s.Estimate(t.Render(0))-target)
	best, bestMiss := t.Render(size), math.MaxInt
	for text, attempt := best, 0; s.Count != nil && attempt < maxAttempts; attempt++ {
		n := s.Count(text)
		if n == 0 {
			break
		}
		miss := n + s.Overhead - target
		if distance := max(miss, -miss); distance < bestMiss {
			best, bestMiss = text, distance
		}
		if miss > 0 {
			high = size - 1
		} else {
			low = size + 1
		}
		if miss == 0 || low > high {
			break
		}
		size = step(size, miss)
		text = t.Render(size)
	}
	return best
}
