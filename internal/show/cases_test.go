package show_test

import (
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/show"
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

func says(t *testing.T, s show.Sentence, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(s.String(), part) {
			t.Errorf("%q lacks %q", s, part)
		}
	}
}

func TestTablesNameTheRightWinner(t *testing.T) {
	for name, want := range map[string][]string{
		"lucky-repeat":      {"is B: 47.2 tok/s", "40.1 tok/s (4 runs, 39.7 to 52.9)"},
		"unmatched-engines": {"is Loft · TensorRT-LLM", "2 matched pairs, Cellar is 1.36× as fast as Loft"},
		"other-clock":       {"the clock differs"},
	} {
		q := compare.Query{Rows: compare.By("model"), Columns: compare.By("hardware"), Measures: []compare.Measure{{Metric: schema.DecodeTPS}}}
		says(t, show.Layer(compare.Tabulate(compare.Results(load(t, name).Runs), q).Lead()), want...)
	}
}

func TestUnlikeLoadsAreNotRankedTogether(t *testing.T) {
	for _, name := range []string{"unknown-load", "ramp-up"} {
		if boards := compare.Leaderboards(compare.Results(load(t, name).Runs), compare.Measure{Metric: schema.TotalOutputTPS}); len(boards) != 2 {
			t.Errorf("%s has %d leaderboards, want 2", name, len(boards))
		}
	}
}

func TestStudySentences(t *testing.T) {
	for name, want := range map[string][]string{
		"study-one-file": {"GPU layers 33 leads", "127 tok/s"},
		"study-repeats":  {"new is 1.60× as fast as old"},
		"study-quality":  {"big is 15 points ahead of base"},
	} {
		says(t, show.Study(compare.StudyOf(load(t, name).Studies[0])), want...)
	}
	results := compare.Results(load(t, "study-one-file").Runs)
	families := compare.Curves(results, compare.SettingAxis(schema.SettingGPULayers), compare.Lead(results))
	if len(families) != 1 || len(families[0].Curves[0]) != 3 {
		t.Errorf("want one curve of three points, got %v", families)
	}
}

func TestTheStartersDraftStudyNamesItsTrade(t *testing.T) {
	starter, err := disk.OpenRoot("../../archive")
	if err != nil {
		t.Fatal(err)
	}
	defer starter.Close()
	archive, err := ingest.Load(t.Context(), starter, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var all show.Sentence
	for _, s := range archive.Studies {
		all = all.Then(show.Study(compare.StudyOf(s)))
	}
	says(t, all, "tie for the lead", "9,208 fewer tokens", "14.5 s")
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
