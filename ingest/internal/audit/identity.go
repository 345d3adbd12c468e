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
	for _, field := range schema.SetupFields() {
		switch fact := field.Fact(d.Run); {
		case fact.Generic:
			parts = append(parts, fmt.Sprintf("the %s %q is too generic to match across files", field.Name, fact.Value))
		case fact.Value == "" && (field.Name == schema.FieldHardware || field.Name == schema.FieldModel):
			parts = append(parts, "the "+field.Name+" is unknown")
		default:
			continue
		}
		fields = append(fields, field.Name)
	}
	if fields == nil {
		return findings
	}
	f := newFinding(d.Run, schema.RuleMissingIdentity, schema.Warning, strings.Join(parts, ", and "),
		"Name it in the file's sidecar, NAME.EXT.meta.yaml, in its folder's meta.yaml, or with a path rule in benchbook.yaml.")
	f.Fields = fields
	return append(findings, f)
}
