package audit

import (
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// maxSecrets bounds the errors about one file, and the warnings. All are blanked.
const maxSecrets = 20

// Secrets reports the credentials in a file's text, and returns the text with
// them blanked, so that no later message, page or export can repeat one. One that
// stands in a model's prompt or reply is only a warning.
func Secrets(file string, content []byte) ([]byte, []schema.Finding) {
	hits := secret.Scan(content)
	if len(hits) == 0 {
		return content, nil
	}
	var errors, warnings []schema.Finding
	for i, place := range secret.Locate(content, hits) {
		f := schema.Finding{Rule: schema.RuleSecret, File: file, Line: place.Line, Pointer: place.Pointer}
		switch {
		case place.InConversation && len(warnings) < maxSecrets:
			f.Level, f.Message = schema.Warning, "a prompt or reply holds "+hits[i].Kind+", which is not published"
			f.Remedy = "Nothing, if the model or the dataset made it up. " +
				"Otherwise revoke it, and add the file with `benchbook add --redact`."
			warnings = append(warnings, f)
		case !place.InConversation && len(errors) < maxSecrets:
			f.Level, f.Message = schema.Error, "the file holds "+hits[i].Kind
			f.Remedy = "Add the file with `benchbook add --redact`, which blanks the value. If it was ever pushed, revoke it."
			errors = append(errors, f)
		}
	}
	return secret.Redact(content, hits), append(errors, warnings...)
}
