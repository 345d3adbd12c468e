package report

import (
	"io"
	"strings"

	"github.com/benchbook/benchbook/internal/suggest"
)

type suggestionJSON struct {
	// Entries is YAML.
	Entries   string         `json:"entries"`
	Questions []questionJSON `json:"questions"`
}

type questionJSON struct {
	Text    string   `json:"text"`
	Samples []string `json:"samples"`
	Options []string `json:"options"`
	Hint    *string  `json:"hint"`
}

// Suggestion writes the new entries and the questions, as YAML with comments or as JSON.
func Suggestion(w io.Writer, s *suggest.Suggestion, format string) error {
	doc, text := suggestionJSON{Entries: s.Entries()}, s.Entries()
	for _, q := range s.Questions {
		doc.Questions = append(doc.Questions, questionJSON{q.Text, q.Samples, q.Options, orNull(q.Hint())})
		text += strings.Join(q.Comment(), "\n") + "\n"
	}
	if format == "json" {
		return writeJSON(w, &doc)
	}
	_, err := io.WriteString(w, text)
	return err
}
