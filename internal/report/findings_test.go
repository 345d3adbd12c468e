package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/schema"
)

func TestFindingsAreCountedByCause(t *testing.T) {
	r := &Report{Runs: 3000, Files: 3}
	lack := func(run int, field string) {
		r.Findings = append(r.Findings, schema.Finding{
			Rule: schema.RuleMissingIdentity, Level: schema.Warning, File: fmt.Sprintf("%d.csv", run/1000), Line: run + 2,
			Fields: []string{field}, Message: "the " + field + " is unknown", Remedy: "Name it.",
		})
	}
	lack(0, "model")
	for run := range 3000 {
		lack(run, "hardware")
	}
	var out strings.Builder
	if err := r.Text(&out); err != nil {
		t.Fatal(err)
	}
	want := `warning: missing-identity (2)
  0.csv:2: the hardware is unknown (one of 3,000, in 3 files)
  0.csv:2: the model is unknown
  → Name it.

3,000 runs in 3 files: 0 errors, 2 warnings, 0 notes. --verbose lists every place.
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}
