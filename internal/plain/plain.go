// Package plain handles plain text. It decodes the bytes of a file, makes users'
// text safe in a terminal or a log, and quotes and splits POSIX shell commands.
package plain

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// Line returns s as one line. Control characters, line separators and marks
// that reorder text are written as Go escapes.
func Line(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Lines is Line for text whose line breaks are our own.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Line(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n")
}

// Shorten cuts s to at most limit characters, the last being an ellipsis.
func Shorten(s string, limit int) string {
	count, cut := 0, 0
	for i := range s {
		if count++; count == limit {
			cut = i
		} else if count > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// Count returns "1 run" or "1,200 runs". The plural adds an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Int(n) + " " + noun + "s"
}

// Int writes a whole number with commas between its thousands.
func Int[T int | int64](n T) string {
	if n >= 0 && n < 1000 { // Most figures of a site are, and this takes a fifth of the time.
		return strconv.Itoa(int(n))
	}
	return humanize.Comma(int64(n))
}

// Code returns text as a Markdown code span, in which nothing becomes markup, a
// link or a mention.
func Code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + Line(text) + fence
}

func unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// Capital returns a text with its first letter in upper case, if that is ASCII. The rest stays as it is.
func Capital(s string) string {
	if s == "" || s[0] >= utf8.RuneSelf {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
