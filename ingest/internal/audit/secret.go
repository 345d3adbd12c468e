package audit

import (
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// maxSecrets bounds the findings about one file. All are blanked.
const maxSecrets = 20

// Secrets reports the credentials in a file's text, and returns the text with
// them blanked, so that no later message, page or export can repeat one.
func Secrets(file string, content []byte) ([]byte, []schema.Finding) {
	hits := secret.Scan(content)
	if len(hits) == 0 {
		return content, nil
	}
	clean := secret.Redact(content, hits)
	var findings []schema.Finding
	shift := 0
	for _, h := range hits[:min(len(hits), maxSecrets)] {
		at := h.Start + shift
		shift += len(secret.Blank) - (h.End - h.Start)
		findings = append(findings, schema.Finding{
			Rule: schema.RuleSecret, Level: schema.Error, File: file,
			Line: text.LineAt(clean, at), Pointer: tree.PointerAt(clean, at),
			Message: "the file holds " + h.Kind,
			Remedy:  "Blank the value, or add the file with `benchbook add --redact`. If it was ever pushed, revoke it.",
		})
	}
	return clean, findings
}
