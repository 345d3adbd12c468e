package audit

import (
	"fmt"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// missingIdentity reports a run that cannot be filed under a machine or a model.
func missingIdentity(rep *report, d *format.Draft) {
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
		return
	}
	rep.add(d.Run, schema.RuleMissingIdentity, schema.Warning, strings.Join(parts, ", and "),
		"Name it in the file's sidecar, NAME.EXT.meta.yaml, in its folder's meta.yaml, or with a path rule in benchbook.yaml.", fields...)
}

func absentMessage(fields []string) string { return "not recorded: " + strings.Join(fields, ", ") }

// missingTelemetry reports what a run lacks of what its reader expects, and
// what covers only some of its cases.
func missingTelemetry(rep *report, d *format.Draft) {
	const remedy = "State setup facts in a sidecar; `benchbook gaps` gives the commands that measure the rest."
	var absent []string
	for _, field := range d.Expect {
		// A figure that was left out as impossible has its finding already.
		if lacks(d.Run, field) && !contradicted(d, field) {
			absent = append(absent, field)
		}
	}
	if absent != nil {
		f := rep.add(d.Run, schema.RuleMissingTelemetry, schema.Warning, absentMessage(absent), remedy)
		f.Cause, f.Fields = schema.CauseNotRecorded, absent
	}
	var fields, parts []string
	for _, c := range d.Partial {
		fields, parts = append(fields, c.Field), append(parts, fmt.Sprintf("%s for %d of %d cases", c.Field, c.Have, c.Of))
	}
	if parts != nil {
		message := "recorded only in part: " + strings.Join(parts, ", ")
		rep.add(d.Run, schema.RuleMissingTelemetry, schema.Warning, message, remedy, fields...)
	}
}

// lacks reports a missing field, unless the run's task, workload or failure explains it.
func lacks(r *schema.Run, field string) bool {
	switch {
	case field == schema.FieldDate:
		return r.Date.Value == ""
	case schema.Define(field).Name != "":
		return r.Status != schema.Failed && r.Workload.Applies(field) && !r.Has(field)
	case field == schema.SettingContext, field == schema.SettingKVType:
		return r.Workload.Task == schema.TextGeneration && r.Setting(field) == ""
	}
	return r.Setting(field) == ""
}
