// Package jsondoc writes the indented JSON that commands print for programs.
package jsondoc

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Write writes one document and a line end. A nil slice is an empty array.
func Write[T any](w io.Writer, doc *T) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), doc)
}

// OrNull returns nil for the zero value, which stands for unknown.
func OrNull[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}
