package show_test

import (
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/schema"
)

func load(t *testing.T, name string) *schema.Archive {
	t.Helper()
	archive, err := ingest.Load(t.Context(), afero.NewBasePathFs(afero.NewOsFs(), "testdata/"+name), ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func says(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func spoken(c *show.Card) string {
	return show.Join(" ", append([]string{c.Verdict.String()}, c.Lines...)...)
}

func TestTablesNameTheRightWinner(t *testing.T) {
	for name, want := range map[string]string{
		"lucky-repeat":      "B is fastest: 47.2 tok/s, against 40.1 for A.",
		"unmatched-engines": "Loft is fastest: 90.2 tok/s, against 82.4 for Cellar. Each machine ran with its own engine.",
		"other-clock":       "has no rival here",
	} {
		q := compare.Query{Rows: compare.By("model"), Columns: compare.By("hardware"), Measures: []compare.Measure{{Metric: schema.DecodeTPS}}}
		says(t, spoken(show.AnswerOf(compare.Tabulate(compare.Results(load(t, name).Runs), q)).Lead()), want)
	}
}

func studyAnswer(s *schema.Study) string {
	study := views.StudyOf(s)
	return spoken(show.AnswerOf(study.Main(study.Lead).Table()).Lead())
}

func TestUnlikeLoadsAreNotRankedTogether(t *testing.T) {
	for _, name := range []string{"unknown-load", "ramp-up"} {
		if boards := compare.Leaderboards(compare.Results(load(t, name).Runs), compare.Measure{Metric: schema.TotalOutputTPS}); len(boards) != 2 {
			t.Errorf("%s has %d leaderboards, want 2", name, len(boards))
		}
	}
}

func TestStudySentences(t *testing.T) {
	for name, want := range map[string]string{
		"study-one-file": "GPU layers 33 is fastest: 127 tok/s",
		"study-repeats":  "new is fastest: 80.0 tok/s, against 50.0 for old.",
		"study-quality":  "big leads: 75.0%, against 60.0 for base.",
	} {
		says(t, studyAnswer(load(t, name).Studies[0]), want)
	}
	results := compare.Results(load(t, "study-one-file").Runs)
	if curves := compare.Curves(results, views.SettingAxes(results)[0]); len(curves) != 1 || len(curves[0].Results) != 3 {
		t.Errorf("want one curve of three points, got %v", curves)
	}
}

func TestAControlArmIsNoHeadline(t *testing.T) {
	starter, err := disk.OpenRoot("../../archive")
	if err != nil {
		t.Fatal(err)
	}
	defer starter.Close()
	archive, err := ingest.Load(t.Context(), starter, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	says(t, studyAnswer(archive.Studies[0]), "paiton is fastest: best in 6 of 6, and typically 2.69× as fast as stock.")
	says(t, studyAnswer(archive.Studies[1]), "draft tokens 3 and draft tokens 2 tie, typically 14% ahead of draft tokens 1. But draft tokens 3 is worse in KV capacity")
}

func TestDisagreeingRepeatsGetAFinding(t *testing.T) {
	var runs []string
	for _, f := range load(t, "lucky-repeat").Findings {
		if f.Cause == schema.CauseRepeatsDisagree {
			runs = append(runs, f.Run)
		}
	}
	if got := strings.Join(runs, " "); got != "a.csv/4" {
		t.Errorf("the findings are about %q", got)
	}
}
