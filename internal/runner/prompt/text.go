// Package prompt writes what the runner sends, and checks what comes back:
// generated prose of an exact length, facts hidden in it, and the user's suites.
package prompt

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
)

// Nonce returns the word that starts one request, so that no two requests share
// a prefix for the server to cache.
func Nonce(salt string, number int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d", salt, number))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))
}

// A Text is a prompt whose length is still open. The same seed and number give
// the same prose, and a longer rendering continues a shorter one.
type Text struct {
	// Prefix comes first, as it is.
	Prefix string
	Nonce  string
	Seed   int64
	Number int
	// Facts is how many facts to hide in the prose and to ask for.
	Facts int
	// Bare leaves out the closing request, where the prompt is too short or needs none.
	Bare bool
}

const (
	storyRequest = "Continue this chronicle at length."
	factsRequest = "First state the number of each of these lockers: %s. Then continue the chronicle at length."
)

// Render returns the prompt with that many bytes of prose.
func (t Text) Render(size int) string {
	body := prose(t.random(0), size)
	var b strings.Builder
	b.WriteString(t.Prefix + t.Nonce + "\n")
	facts := t.facts()
	done := 0
	for i, f := range facts {
		// Each fact stands after a sentence, in the middle of its share of the prose.
		at := max(done, strings.LastIndex(body[:size*(2*i+1)/(2*len(facts))], ". ")+1)
		fmt.Fprintf(&b, "%s The number of the %s locker is %s.", body[done:at], f.name, f.code)
		done = at
	}
	b.WriteString(body[done:])
	if len(facts) > 0 {
		names := lo.Map(facts, func(f fact, _ int) string { return f.name })
		fmt.Fprintf(&b, "\n\n"+factsRequest, strings.Join(names, ", "))
	} else if !t.Bare {
		b.WriteString("\n\n" + storyRequest)
	}
	return b.String()
}

// Checks tests an answer for each hidden fact.
func (t Text) Checks() (checks Checks) {
	for _, f := range t.facts() {
		// A model may group the digits.
		checks = append(checks, func(answer string) bool { return strings.Contains(strings.ReplaceAll(answer, ",", ""), f.code) })
	}
	return checks
}

// MaxFacts is the most facts that one prompt can hide.
const MaxFacts = len(lockers)

type fact struct{ name, code string }

func (t Text) facts() []fact {
	if t.Facts == 0 {
		return nil
	}
	r := t.random(1)
	facts := make([]fact, min(t.Facts, MaxFacts))
	for i, which := range r.Perm(MaxFacts)[:len(facts)] {
		facts[i] = fact{lockers[which], fmt.Sprint(100_000 + r.IntN(900_000))}
	}
	return facts
}

func (t Text) random(use int) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d/%d/%d", t.Seed, t.Number, use))))
}

// prose returns exactly size bytes of an invented town's chronicle.
func prose(r *rand.Rand, size int) string {
	phrase := func(kind string) string { return phrases[kind][r.IntN(len(phrases[kind]))] }
	var b strings.Builder
	b.Grow(size + 256)
	for b.Len() < size {
		b.WriteString(plain.Capital(os.Expand(patterns[r.IntN(len(patterns))], phrase)))
		if r.IntN(6) == 0 {
			b.WriteString("\n\n")
		} else {
			b.WriteByte(' ')
		}
	}
	return b.String()[:size]
}
