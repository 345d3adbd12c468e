package audit

import (
	"fmt"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// missingIdentity reports a run that cannot be filed under a machine or a model.
func missingIdentity(findings []schema.Finding, d *format.Draft) []schema.Finding {
	var fields, parts []string
	for _, identity := range []struct {
		field    string
		fact     *schema.Fact
		required bool
	}{{"hardware", &d.Hardware, true}, {"accelerator", &d.Accelerator, false}, {"model", &d.Model, true}} {
		switch {
		case identity.fact.Generic:
			name := strings.TrimSuffix(identity.fact.Value, " ("+d.From.ID+")")
			parts = append(parts, fmt.Sprintf("the %s %q is too generic to match across files", identity.field, name))
		case identity.fact.Value == "" && identity.required:
			parts = append(parts, "the "+identity.field+" is unknown")
		default:
			continue
		}
		fields = append(fields, identity.field)
	}
	if fields == nil {
		return findings
	}
	f := newFinding(d.Run, schema.RuleMissingIdentity, schema.Warning, strings.Join(parts, ", and "),
		"Name it in the file's sidecar, NAME.EXT.meta.yaml, or in its folder's meta.yaml.")
	f.Fields = fields
	return append(findings, f)
}
