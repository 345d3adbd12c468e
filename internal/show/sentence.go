package show

import (
	"strings"

	"github.com/benchbook/benchbook/schema"
)

// A Sentence is one or more sentences of plain text, in spans that a page may
// emphasise or link.
type Sentence []Span

// A Span is a piece of a Sentence.
type Span struct {
	Text   string
	Strong bool
	// Run is set for a figure, and is where it comes from.
	Run *schema.Run
}

// String returns the text without emphasis.
func (s Sentence) String() string {
	var b strings.Builder
	for _, span := range s {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Then appends a further sentence, after a space. Either may be empty.
func (s Sentence) Then(next Sentence) Sentence {
	if len(s) > 0 && len(next) > 0 {
		s = append(s[:len(s):len(s)], Span{Text: " "})
	}
	return append(s[:len(s):len(s)], next...)
}

// say fills each %s of a format with a span.
func say(format string, spans ...Span) Sentence {
	s := make(Sentence, 0, 2*len(spans)+1)
	for part := range strings.SplitSeq(format, "%s") {
		if part != "" {
			s = append(s, Span{Text: part})
		}
		if len(spans) > 0 {
			s, spans = append(s, spans[0]), spans[1:]
		}
	}
	return s
}

func text(s string) Span   { return Span{Text: s} }
func strong(s string) Span { return Span{Text: s, Strong: true} }

// note makes a sentence of plain text, which may be empty.
func note(s string) Sentence {
	if s == "" {
		return nil
	}
	return Sentence{text(s)}
}
