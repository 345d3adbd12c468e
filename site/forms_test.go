package site_test

import (
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

func TestANameThatOnlyAnotherFormUsesKeepsItsPage(t *testing.T) {
	test, form := newRun("a.json", "1", "rig", "model", 20), newRun("a.md", "1", "card", "alias", 20)
	form.OtherForm, form.DuplicateOf, test.Forms = true, test.ID, []schema.Form{{ID: form.ID, Source: form.Source}}
	files := build(t, &schema.Archive{Runs: []*schema.Run{test, form}})
	sound(t, files)
	for _, page := range []string{layout.HardwareURL("card"), layout.ModelURL("alias")} {
		if !strings.Contains(files[page], layout.RunURL(test.ID, test.Key)) {
			t.Errorf("%s does not lead to the test", page)
		}
	}
}
