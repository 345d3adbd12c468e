package runner

import (
	"context"
	"crypto/rand"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// sizing is what is known about how the server counts tokens.
type sizing struct {
	prompt.Sizer
	// Without a tokenizer, lengths are interpolated from the usage of two probes.
	// baseBytes and baseTokens describe the first, and longestProbe is the length of
	// the second in tokens.
	baseBytes, baseTokens, longestProbe int
}

// calibrated reports whether the length of a prompt can be predicted.
func (z *sizing) calibrated() bool { return z.Count != nil || z.longestProbe > 0 }

const (
	probeBytes  = 120
	sampleBytes = 4000
	// A template is never this long, and no tokenizer is this sparse or dense.
	maxOverhead            = 8192
	minDensity, maxDensity = 0.05, 1.5
)

func probeText(size int) string {
	return prompt.Text{Nonce: prompt.Nonce(rand.Text(), 0), Bare: true}.Render(size)
}

// probe returns the server's count of a prompt, or 0. Only a fault that would fail
// every request is an error; any other will show in the timed requests.
func (s *Session) probe(ctx context.Context, text string) (int, error) {
	reply := s.server.Probe(ctx, text)
	switch {
	case reply.Err == nil || ctx.Err() != nil:
	case reply.Err.Among(client.Unreachable, client.Unauthorized, client.Unavailable):
		return 0, reply.Err
	default:
		s.progress.Warn("a request to size the prompts failed: " + reply.Err.Error())
	}
	return lo.FromPtr(reply.InputTokens), ctx.Err()
}

// calibrate learns the length of the chat template, and the density of our prose.
func (s *Session) calibrate(ctx context.Context) error {
	z := &s.sizing
	text := probeText(probeBytes)
	whole, err := s.probe(ctx, text)
	if err != nil {
		return err
	}
	z.TokensPerByte, z.baseBytes, z.baseTokens = prompt.UsualTokensPerByte, len(text), whole

	count := func(text string) int { return s.server.CountTokens(ctx, text) }
	sample := probeText(sampleBytes)
	if density := float64(count(sample)) / float64(len(sample)); density >= minDensity && density <= maxDensity {
		z.Count, z.TokensPerByte = count, density
		if bare := count(text); bare > 0 && whole > 0 && whole-bare < maxOverhead {
			z.Overhead = whole - bare
		}
	}
	return nil
}

// calibrateFor makes the sizing good for prompts of target tokens. Without a
// tokenizer that takes a probe of nearly that length, and a shorter one first so
// that a wrong guess cannot overflow the context.
func (s *Session) calibrateFor(ctx context.Context, target int) error {
	z := &s.sizing
	const firstProbe, shortestProbe = 256, 48
	for _, tokens := range []int{min(target/3, firstProbe), target * 9 / 10} {
		if tokens = max(tokens, shortestProbe); target == 0 || z.Count != nil || z.baseTokens == 0 || tokens <= 2*z.longestProbe {
			continue
		}
		text := probeText(max(int(float64(tokens-z.Overhead)/z.TokensPerByte), 2*probeBytes))
		n, err := s.probe(ctx, text)
		if err != nil {
			return err
		}
		density := float64(n-z.baseTokens) / float64(len(text)-z.baseBytes)
		if density < minDensity || density > maxDensity || (z.calibrated() && farBelow(n, z.Estimate(text))) {
			break
		}
		z.TokensPerByte, z.longestProbe = density, tokens
		z.Overhead = z.baseTokens - int(density*float64(z.baseBytes))
	}
	return nil
}
