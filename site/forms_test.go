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

func TestAnotherFormShowsWhatTheCountingFormLacks(t *testing.T) {
	test, form := newRun("a.json", "1", "rig", "model", 20), newRun("a.md", "1", "rig", "model", 20)
	form.OtherForm, form.DuplicateOf, test.Forms = true, test.ID, []schema.Form{{ID: form.ID, Source: form.Source}}
	form.Metrics[1].Value = 12.5
	form.Metrics = append(form.Metrics, schema.Metric{Name: schema.PrefillTPS, Stat: schema.StatMean, Value: 777})
	test.Details, form.Details = []schema.Detail{{Name: "shared", Value: "x"}}, []schema.Detail{{Name: "shared", Value: "x"}, {Name: "own", Value: "y"}}
	test.Notes, form.Notes = []string{"A shared caveat."}, []string{"A shared caveat.", "Its own caveat."}
	files := build(t, &schema.Archive{Runs: []*schema.Run{test, form}})
	sound(t, files)
	page := layout.RunURL(form.ID, form.Key)
	wantAll(t, files, page, "12.5", "777", "own | y", "Its own caveat.", "1 figure")
	wantAll(t, files, layout.RunURL(test.ID, test.Key), "20.0", "shared | x", "A shared caveat.")
	if text := files.text(t, page); strings.Contains(text, "Decode, tok/s") || strings.Contains(text, "shared") {
		t.Errorf("the other form repeats the one that counts: %s", text)
	}
}
