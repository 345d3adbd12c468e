package runner

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// sizing is what is known about how the server counts tokens.
type sizing struct {
	prompt.Sizer
	tokenizer bool
	// Without a tokenizer, lengths are interpolated from the usage of two probes.
	// baseBytes and baseTokens describe the first, and longestProbe is the length of
	// the second in tokens.
	baseBytes, baseTokens, longestProbe int
}

// calibrated reports whether the length of a prompt can be predicted.
func (z *sizing) calibrated() bool { return z.tokenizer || z.longestProbe > 0 }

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

// askOneToken sends an untimed request in the style of a workload.
func (s *Session) askOneToken(ctx context.Context, w *record.Workload, text string) client.Reply {
	return s.server.Stream(ctx, s.server.Prepare(client.Query{Workload: w, Prompt: text, MaxTokens: 1}), time.Time{})
}

// probe returns the server's count of a prompt, or 0. Only a fault that would fail
// every request is an error; any other will show in the timed requests.
func (s *Session) probe(ctx context.Context, w *record.Workload, text string) (int, error) {
	reply := s.askOneToken(ctx, w, text)
	s.server.IdentifyByReply(&reply)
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
func (s *Session) calibrate(ctx context.Context, w *record.Workload) error {
	z := &s.sizing
	text := probeText(probeBytes)
	whole, err := s.probe(ctx, w, text)
	if err != nil {
		return err
	}
	z.TokensPerByte, z.baseBytes, z.baseTokens = prompt.UsualTokensPerByte, len(text), whole

	sample := probeText(sampleBytes)
	n, ok := s.server.CountTokens(ctx, sample)
	if density := float64(n) / float64(len(sample)); ok && density >= minDensity && density <= maxDensity {
		z.tokenizer, z.TokensPerByte = true, density
		if bare, ok := s.server.CountTokens(ctx, text); ok && whole > 0 && whole-bare < maxOverhead {
			z.Overhead = whole - bare
		}
	}
	return nil
}

// sizer returns a sizer that is good for prompts of target tokens. Without a
// tokenizer that takes a probe of nearly that length, and a shorter one first so
// that a wrong guess cannot overflow the context.
func (s *Session) sizer(ctx context.Context, w *record.Workload, target int) (prompt.Sizer, error) {
	z := &s.sizing
	if z.tokenizer {
		sizer := z.Sizer
		sizer.Count = func(text string) (int, bool) { return s.server.CountTokens(ctx, text) }
		return sizer, nil
	}
	const firstProbe, shortestProbe = 256, 48
	for _, tokens := range []int{min(target/3, firstProbe), target * 9 / 10} {
		if tokens = max(tokens, shortestProbe); z.baseTokens == 0 || tokens <= 2*z.longestProbe {
			continue
		}
		text := probeText(max(int(float64(tokens-z.Overhead)/z.TokensPerByte), 2*probeBytes))
		n, err := s.probe(ctx, w, text)
		if err != nil {
			return z.Sizer, err
		}
		density := float64(n-z.baseTokens) / float64(len(text)-z.baseBytes)
		if density < minDensity || density > maxDensity || (z.calibrated() && farBelow(n, z.Estimate(text))) {
			break
		}
		z.TokensPerByte, z.longestProbe = density, tokens
		z.Overhead = z.baseTokens - int(density*float64(z.baseBytes))
	}
	return z.Sizer, nil
}
