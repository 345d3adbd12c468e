// Package report writes what the commands print: text for a terminal, Markdown
// that is ready to paste, and JSON for programs.
//
//   - Findings (Report), also as GitHub annotations and SARIF.
//   - Runs, as a list, side by side, or explained one by one.
//   - The answers of table, versus and capacity, and the marked tables of a README.
//   - Gaps, with the commands that fill them.
//   - Changes between two states of an archive.
package report

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// writeJSON writes one document and a line end. A nil slice is an empty array.
func writeJSON[T any](w io.Writer, doc *T) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), doc)
}

// orNull returns nil for the zero value, which stands for unknown.
func orNull[T comparable](v T) *T { return lo.EmptyableToPtr(v) }

func idOrNull(r *schema.Run) *string {
	if r == nil {
		return nil
	}
	return &r.ID
}

func bracketed(text, note string) string {
	if note == "" {
		return text
	}
	return text + " (" + note + ")"
}
