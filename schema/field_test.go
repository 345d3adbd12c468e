package schema_test

import (
	"encoding/json"
	"io/fs"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestSetThenRead(t *testing.T) {
	r := new(schema.Run)
	for i, listed := range append(schema.Fields(), schema.SettingField("context")) {
		field, ok := schema.LookupField(listed.Name)
		if !ok || field.Text(r) != "" {
			t.Fatalf("%s is not found, or shares its value with another field", listed.Name)
		}
		source := schema.Statement{Field: field.Name, From: schema.FromPath, File: "benchbook.yaml", Line: i + 1}
		if err := field.Set(r, "8", source); err != nil || field.Text(r) != "8" || field.Key(r) != "8" || r.SourceOf(field.Name) != source {
			t.Errorf("%s is %q from %v (%v)", field.Name, field.Text(r), r.SourceOf(field.Name), err)
		}
	}
	for _, name := range []string{"", "context", "settings.", "clock"} {
		if _, ok := schema.LookupField(name); ok {
			t.Errorf("%q is a field", name)
		}
	}
	for _, bad := range [][2]string{{"depth", "1.5"}, {"depth", "-1"}, {"depth", "many"}, {"concurrency", "0"}, {"rate", "0"}, {"rate", "inf"}, {"rate", "NaN"}} {
		if field, _ := schema.LookupField(bad[0]); field.Set(r, bad[1], schema.Statement{}) == nil || field.Text(r) != "8" {
			t.Errorf("%s took %s", bad[0], bad[1])
		}
	}
}

// A new field needs its description in the JSON Schemas, which people read too.
func TestSchemasDescribeEveryField(t *testing.T) {
	type object struct {
		Properties map[string]object
		Defs       map[string]object `json:"$defs"`
	}
	read := func(name string) (o object) {
		text, err := fs.ReadFile(schema.JSONSchemas(), name+".schema.json")
		if err == nil {
			err = json.Unmarshal(text, &o)
		}
		if err != nil {
			t.Fatal(err)
		}
		return o
	}
	sidecar, run := read("sidecar"), read("export").Defs["run"]
	for _, field := range schema.Fields() {
		places := map[string]object{"sidecar": sidecar, "export": run}
		if field.Kind == schema.KindWorkload {
			places = map[string]object{"sidecar": sidecar.Defs["workload"], "export": run.Properties["workload"]}
		}
		for name, place := range places {
			if _, ok := place.Properties[field.Name]; !ok {
				t.Errorf("the %s schema lacks %s", name, field.Name)
			}
		}
	}
}
