// Package secret finds credentials in text, and blanks them.
package secret

import (
	"bytes"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Blank is what stands in place of a credential. It is never reported as one.
const Blank = "REDACTED"

// A Hit is the place of a credential's value.
type Hit struct {
	Start, End int
	// Kind describes the credential without giving it away.
	Kind string
}

// A clue is tried only where its anchor stands, which keeps a scan near the
// speed of a string search. It is matched from the anchor on, in any letter case, and
// its first group is the value.
type clue struct {
	kind, anchor string
	// after lists what may precede the anchor; nil allows the start of a word.
	after []string
	rest  *regexp.Regexp
}

const (
	// assigned takes the value of a JSON or YAML key, a variable or a query parameter.
	assigned = `(?:\\?["']\s*[:=]\s*|[ \t]*[:=][ \t]*)(?:\[\s*)?\\?["']?([^\s"'\\,;&)\]}]+)`
	flagged  = `[ \t=]+\\?["']?([^\s"'\\,;&)\]}-][^\s"'\\,;&)\]}]*)`
	listed   = `\\?["'],\s*\\?["']([^\s"'\\-][^\s"'\\]*)`
)

// clues has at most 16 entries, and no anchor is shorter than three bytes.
var clues = sync.OnceValue(func() []clue {
	at := func(expression string) *regexp.Regexp { return regexp.MustCompile("(?i)^" + expression) }
	return []clue{
		{"a filled API key", "key", []string{"api_", "api-", "api"}, at(`keys?` + assigned)},
		{"an API key on a command line", "key", []string{"-api-", "-api_"}, at(`key` + flagged)},
		{"an API key on a command line", "key", []string{"-api-", "-api_"}, at(`key` + listed)},
		{"a filled access token", "f_token", []string{"h"}, at(`f_token` + assigned)},
		{"a filled access token", "ss_token", []string{"acce"}, at(`ss_token` + assigned)},
		{"a filled access token", "h_token", []string{"aut"}, at(`h_token` + assigned)},
		{"a bearer token", "bearer", []string{`: `, `:`, `"`, `'`, `=`}, at(`bearer[ \t]+([a-z0-9._~+/=-]{6,})`)},
		{"a bearer token", "bearer", nil, at(`bearer[ \t]+([a-z._~+/=-]*[0-9][a-z0-9._~+/=-]{7,}|[a-z0-9._~+/=-]{20,})`)},
		{"a password in a URL", "://", []string{""}, at(`://[^\s/:@"']*:([^\s/@"']+)@`)},
		{"a password in a URL", `:\/\/`, []string{""}, at(`:\\/\\/[^\s/:@"']*:([^\s/@"']+)@`)},
		{"a Hugging Face token", "hf_", nil, at(`(hf_[a-z0-9]{30,})`)},
		{"an API key", "sk-", nil, at(`(sk-(?:[a-z0-9]+-){0,2}[a-z0-9_]{24,}[a-z0-9_-]*)`)},
		{"a GitHub token", "ghp_", nil, at(`(ghp_[a-z0-9]{30,})`)},
	}
})

// placeholder matches values that servers and manuals use where there is no key.
var placeholder = regexp.MustCompile(`(?i)^(null|none|nil|~|true|false|empty|unset|n/?a|dummy|redacted|ollama|lm-?studio|tokens?|` +
	`(sk-)?no[t]?[-_]?(key|needed|required|used|set).*|x{1,8}|your[-_].*|os\.(environ|getenv).*|[*.…]+|[$%<{\[#].*)$`)

// window bounds how far a clue looks, so that a scan stays linear.
const window = 4096

// An opening has, for each of the first three bytes of an anchor and each value
// of it, a bit for every clue that allows it. One pass then finds all anchors.
type opening [3][256]uint16

var openings = sync.OnceValue(func() *opening {
	o := new(opening)
	for i, k := range clues() {
		for place := range o {
			o[place][k.anchor[place]] |= 1 << i
			o[place][strings.ToUpper(k.anchor)[place]] |= 1 << i
		}
	}
	return o
})

// next returns the first place from at on where an anchor may start, with the
// bits of its clues. They are 0 at the end of the text.
func (o *opening) next(text []byte, at int) (int, uint16) {
	var one, two uint16
	for i, c := range text[at:] {
		if three := two & o[2][c]; three != 0 {
			return at + i - 2, three
		}
		one, two = o[0][c], one&o[1][c]
	}
	return len(text), 0
}

// Scan returns the credentials in a text, in order. Those that overlap are one.
func Scan(text []byte) []Hit {
	var hits []Hit
	// reached is where each clue's last hit ended.
	var reached [16]int
	o, all := openings(), clues()
	for at, set := o.next(text, 0); set != 0; at, set = o.next(text, at+1) {
		for ; set != 0; set &= set - 1 {
			if i := bits.TrailingZeros16(set); at >= reached[i] {
				if h, ok := all[i].match(text, at); ok {
					hits, reached[i] = append(hits, h), h.End
				}
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return a.Start - b.Start })
	merged := hits[:0]
	for _, h := range hits {
		if last := len(merged) - 1; last >= 0 && h.Start < merged[last].End {
			merged[last].End = max(merged[last].End, h.End)
		} else {
			merged = append(merged, h)
		}
	}
	return merged
}

func (k *clue) match(text []byte, at int) (Hit, bool) {
	if !endsIn(text[:min(at+len(k.anchor), len(text))], k.anchor) || !k.follows(text[:at]) {
		return Hit{}, false
	}
	m := k.rest.FindSubmatchIndex(text[at:min(at+window, len(text))])
	if m == nil || placeholder.Match(text[at+m[2]:at+m[3]]) {
		return Hit{}, false
	}
	return Hit{at + m[2], at + m[3], k.kind}, true
}

func (k *clue) follows(before []byte) bool {
	if k.after == nil {
		if len(before) == 0 {
			return true
		}
		c := before[len(before)-1]
		return (c|0x20)-'a' >= 26 && c-'0' >= 10
	}
	return slices.ContainsFunc(k.after, func(s string) bool { return endsIn(before, s) })
}

func endsIn(text []byte, word string) bool {
	return len(text) >= len(word) && bytes.EqualFold(text[len(text)-len(word):], []byte(word))
}

// Redact returns a copy of text with each hit replaced by Blank. Lines keep
// their numbers.
func Redact(text []byte, hits []Hit) []byte {
	out, done := make([]byte, 0, len(text)), 0
	for _, h := range hits {
		out = append(append(out, text[done:h.Start]...), Blank...)
		done = h.End
	}
	return append(out, text[done:]...)
}
