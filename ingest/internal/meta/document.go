// Package meta reads what people write beside result files, and applies it:
// benchbook.yaml, sidecars, folder defaults and notes.
package meta

import (
	"bytes"
	"fmt"

	"github.com/benchbook/benchbook/ingest/internal/check"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// parse reads YAML that must fit a schema. It returns nil if it does not, so
// that none of a broken file takes effect.
func parse(path string, text []byte, schemaName string) (*tree.Node, []schema.Finding) {
	root, err := tree.ParseYAML(unfenced(text))
	if err != nil {
		return nil, []schema.Finding{{
			Rule: schema.RuleUnreadable, Level: schema.Error, File: path, Line: err.Line,
			Message: err.Cause, Remedy: "Correct the file. None of it applies until then.",
		}}
	}
	var findings []schema.Finding
	for _, v := range check.Validate(root, schemaName, nil) {
		findings = append(findings, invalid(path, v.At, v.Message))
	}
	if findings != nil {
		return nil, findings
	}
	return root, nil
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

func invalid(path string, at *tree.Node, message string) schema.Finding {
	return schema.Finding{
		Rule: schema.RuleSchema, Level: schema.Error, File: path, Pointer: at.Pointer(), Line: at.Line(),
		Message: message, Remedy: "Correct it; docs/archive.md lists the keys. None of the file applies until then.",
	}
}

func unexpected(path string, at *tree.Node, expected string) schema.Finding {
	return invalid(path, at, fmt.Sprintf("%s is %q; expected %s", at.Pointer(), at.Text(), expected))
}

// Unmatched reports something that refers to nothing in the archive.
func Unmatched(path string, at *tree.Node, message string) schema.Finding {
	return schema.Finding{
		Rule: schema.RuleUnmatched, Level: schema.Warning, File: path, Pointer: at.Pointer(), Line: at.Line(),
		Message: message, Remedy: "Correct the name, or remove it.",
	}
}
