package secret

import (
	"bytes"
	"regexp"
	"slices"
)

// A span is a byte range of the scanned text.
type span struct{ start, end int }

func (s span) in(text []byte) []byte { return text[s.start:s.end] }

// A continuation returns the values that follow the first, where one name takes
// several. The name ends at the offset from.
type continuation func(text []byte, from int, first span) []span

var (
	// nextQuoted continues ["--api-key", "a", "b"] up to the next flag, nextItem a YAML block list, and nextBase64 a PEM block.
	nextQuoted = expr(`\\?["'],\s*\\?["']([^\s"'\\-][^\s"'\\]*)`)
	nextInList = expr(`\\?["']?,\s*\\?["']?([^\s"'\\,\]]+)`)
	nextItem   = expr(`["']?[ \t]*\r?\n[ \t]*-[ \t]+["']?([^\s"'-][^\s"']*)`)
	nextBase64 = expr(`(?:\r?\n[ \t]*|(?:\\r)?\\n)([a-z0-9+/=]+)`)
	nextWord   = expr(`(?:,|(?:\\?["'])?(?:[ \t]|\\\r?\n)+(?:\\?["'])?)([^\s"'\\,;&|<>()\]}#-][^\s"'\\,;&|<>)\]}]*)`)
	// commandGoesOn matches what shows that the words before it were arguments: a flag or a closing quote.
	commandGoesOn = expr(`\\?["']|(?:[ \t]|\\\r?\n)+--?[a-z]`)
	commandEnds   = expr(`[ \t]*(?:[\r\n;&|>]|\\n|$)`)
)

// repeat applies an expression again and again from an offset, and returns its groups.
func repeat(next *regexp.Regexp, text []byte, at int) (values []span) {
	for m := next.FindSubmatchIndex(text[at:]); m != nil; m = next.FindSubmatchIndex(text[at:]) {
		values = append(values, span{at + m[2], at + m[3]})
		at += m[3]
	}
	return values
}

// each returns the continuation that takes all that an expression matches in turn.
func each(next func() *regexp.Regexp) continuation {
	return func(text []byte, _ int, first span) []span { return repeat(next(), text, first.end) }
}

// moreInList continues api_key=['a', 'b'] and API_KEY=a,b.
func moreInList(text []byte, from int, first span) []span {
	if bytes.IndexByte(text[from:first.start], '[') >= 0 {
		return repeat(nextInList(), text, first.end)
	}
	values := repeat(nextWord(), text, first.end)
	return takeWhile(values, func(s span) bool { return text[s.start-1] == ',' && looksRandom(s.in(text)) })
}

// moreWords continues `--api-key a b` and `--api-key a,b`. The flag may also stand
// in a sentence or a CSV row, whose other words and cells must survive.
func moreWords(text []byte, _ int, first span) []span {
	const fewWords = 2
	values := repeat(nextWord(), text, first.end)
	if len(values) == 0 {
		return nil
	}
	rest := text[values[len(values)-1].end:]
	afterComma := func(s span) bool { return text[s.start-1] == ',' }
	if commandGoesOn().Match(rest) || len(values) <= fewWords && commandEnds().Match(rest) && !slices.ContainsFunc(values, afterComma) {
		return values
	}
	return takeWhile(values, func(s span) bool {
		return looksRandom(s.in(text)) || !afterComma(s) && mixed(s.in(text))
	})
}

func takeWhile(values []span, keep func(span) bool) []span {
	if i := slices.IndexFunc(values, func(s span) bool { return !keep(s) }); i >= 0 {
		return values[:i]
	}
	return values
}

// looksRandom reports whether a value has an unbroken run of ten or more letters
// and digits, with some of each, as generated keys have and names rarely do.
func looksRandom(value []byte) bool {
	runs := bytes.FieldsFunc(value, func(r rune) bool { return r > 'z' || !isLetter(byte(r)) && !isDigit(byte(r)) })
	return slices.ContainsFunc(runs, func(run []byte) bool { return len(run) >= 10 && mixed(run) })
}

func mixed(value []byte) bool {
	return slices.ContainsFunc(value, isLetter) && slices.ContainsFunc(value, isDigit)
}
