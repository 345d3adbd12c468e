// Package secret finds credentials in text, and blanks them.
package secret

import (
	"bytes"
	"regexp"
	"slices"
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

// A pattern is tried only where its anchor stands, which keeps a scan near the
// speed of a string search. It is matched from the anchor on, in lower case, and
// its first group is the value.
type pattern struct {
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

var patterns = sync.OnceValue(func() []pattern {
	at := func(expression string) *regexp.Regexp { return regexp.MustCompile("^" + expression) }
	return []pattern{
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
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(null|none|nil|~|true|false|empty|unset|n/?a|dummy|redacted|ollama|lm-?studio|tokens?|` +
		`(sk-)?no[t]?[-_]?(key|needed|required|used|set).*|x{1,8}|your[-_].*|os\.(environ|getenv).*|[*.…]+|[$%<{\[#].*)$`)
})

// window bounds how far a pattern looks, so that a scan stays linear.
const window = 4096

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Scan returns the credentials in a text, in order and without overlaps.
func Scan(text []byte) []Hit {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = lowerASCII(*buffer, text)

	var hits []Hit
	for _, p := range patterns() {
		hits = p.find(hits, *buffer)
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return a.Start - b.Start })
	end := 0
	return slices.DeleteFunc(hits, func(h Hit) bool {
		overlaps := h.Start < end
		end = max(end, h.End)
		return overlaps
	})
}

func (p pattern) find(hits []Hit, lower []byte) []Hit {
	for at, anchor := 0, []byte(p.anchor); ; at += len(anchor) {
		i := bytes.Index(lower[at:], anchor)
		if i < 0 {
			return hits
		}
		if at += i; !p.follows(lower[:at]) {
			continue
		}
		m := p.rest.FindSubmatchIndex(lower[at:min(at+window, len(lower))])
		if m != nil && !placeholder().Match(lower[at+m[2]:at+m[3]]) {
			hits = append(hits, Hit{at + m[2], at + m[3], p.kind})
			at += m[3] - len(anchor)
		}
	}
}

func (p pattern) follows(before []byte) bool {
	if p.after == nil {
		if len(before) == 0 {
			return true
		}
		c := before[len(before)-1]
		return (c < 'a' || c > 'z') && (c < '0' || c > '9')
	}
	return slices.ContainsFunc(p.after, func(s string) bool { return bytes.HasSuffix(before, []byte(s)) })
}

func lowerASCII(buffer, text []byte) []byte {
	buffer = append(buffer[:0], text...)
	for i, c := range buffer {
		if c-'A' < 26 {
			buffer[i] = c + 'a' - 'A'
		}
	}
	return buffer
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
