// Package meta reads what people write beside result files, and applies it:
// benchbook.yaml, sidecars, folder defaults and notes.
package meta

import (
	"bytes"
	"fmt"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/check"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// A document is a config or a sidecar while it is read. One with findings takes no effect.
type document struct {
	file string
	// root is nil if the YAML does not fit its schema.
	root     *tree.Node
	findings []schema.Finding
}

// parse reads YAML that must fit a schema.
func parse(file string, text []byte, schemaName string) *document {
	doc := &document{file: file}
	root, err := tree.ParseYAML(unfenced(text))
	if err != nil {
		doc.findings = append(doc.findings, Unreadable(file, err.Line, err.Cause, "Correct the file. None of it applies until then."))
		return doc
	}
	doc.rejectAll(check.Validate(root, schemaName, nil))
	if doc.findings == nil {
		doc.root = root
	}
	return doc
}

// unfenced removes the code fence of YAML that was copied from a page. Lines keep
// their numbers.
func unfenced(text []byte) []byte {
	body, closed := bytes.CutSuffix(bytes.TrimRight(text, " \n"), []byte("\n```"))
	if end := bytes.IndexByte(body, '\n'); closed && end >= 0 && bytes.HasPrefix(body, []byte("```")) {
		return body[end:]
	}
	return text
}

// reject reports a mistake that the JSON Schema cannot find.
func (doc *document) reject(at *tree.Node, message string, args ...any) {
	doc.findings = append(doc.findings, schema.Finding{
		Rule: schema.RuleSchema, Level: schema.Error, File: doc.file, Pointer: at.Pointer(), Line: at.Line(),
		Message: fmt.Sprintf(message, args...), Remedy: "Correct it; docs/archive.md lists the keys. None of the file applies until then.",
	})
}

func (doc *document) rejectAll(violations []check.Violation) {
	for _, v := range violations {
		doc.reject(v.At, "%s", v.Message)
	}
}

func (doc *document) expect(at *tree.Node, expected string) {
	doc.reject(at, "%s is %q; expected %s", at.Pointer(), at.Text(), expected)
}

// Unreadable reports a file that does not open or parse.
func Unreadable(file string, line int, message, remedy string) schema.Finding {
	return schema.Finding{Rule: schema.RuleUnreadable, Level: schema.Error, File: file, Line: line, Message: message, Remedy: remedy}
}

// Unmatched reports something that refers to nothing in the archive. It may have a remedy of its own.
func Unmatched(path string, at *tree.Node, message string, remedy ...string) schema.Finding {
	return schema.Finding{
		Rule: schema.RuleUnmatched, Level: schema.Warning, File: path, Pointer: at.Pointer(), Line: at.Line(),
		Message: message, Remedy: lo.FirstOr(remedy, "Correct the name, or remove it."),
	}
}
