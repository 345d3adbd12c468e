package gaps

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

func textRun(id, hardware, model string) *schema.Run {
	return &schema.Run{
		ID:       id,
		Status:   schema.Complete,
		Setup:    schema.Setup{Hardware: schema.Fact{Value: hardware}, Model: schema.Fact{Value: model}},
		Workload: schema.Workload{Task: schema.TextGeneration, InputTokens: new(100), OutputTokens: new(10)},
	}
}

func TestFindRanksAndAnswers(t *testing.T) {
	speech, copied, again := textRun("speech", "A", "tts"), textRun("copy", "A", "M"), textRun("again", "A", "M")
	speech.Workload.Task, copied.DuplicateOf, again.Remeasures = schema.Speech, "undated", "cached"
	lacks := func(run string, fields ...string) schema.Finding {
		return schema.Finding{Rule: schema.RuleMissingTelemetry, Run: run, Fields: fields}
	}
	archive := &schema.Archive{
		Runs: []*schema.Run{
			textRun("undated", "A", "M"), textRun("no-ttft", "A", "M"), textRun("wrong", "A", "N"),
			textRun("cached", "A", "M"), textRun("accepted", "B", "M"), speech, copied, again,
		},
		Findings: []schema.Finding{
			lacks("undated", "date"), lacks("no-ttft", schema.TTFT), lacks("speech", "date"), lacks("copy", "date"),
			{Rule: schema.RuleInconsistent, Run: "wrong"},
			{Rule: schema.RuleCachedPrefill, Run: "cached"},
			{Rule: schema.RuleIncomplete, Run: "accepted", Accepted: "known"},
		},
	}
	var got []string
	for _, g := range Find(archive) {
		got = append(got, fmt.Sprint(g.Answered, " ", strings.Replace(g.Command, " --url "+ExampleURL, "", 1)))
	}
	want := []string{
		"false benchbook remeasure wrong --hardware A",
		"false benchbook remeasure no-ttft --hardware A",
		"false benchbook run --hardware B --model N",
		"false benchbook remeasure undated --hardware A",
		"true benchbook remeasure cached --hardware A",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnswersNeedsSameHardwareAndModel(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(old, repeat *schema.Run)
		want   bool
	}{
		"same":           {func(_, _ *schema.Run) {}, true},
		"other hardware": {func(_, r *schema.Run) { r.Hardware.Value = "B" }, false},
		"other model":    {func(_, r *schema.Run) { r.Model.Value = "N" }, false},
		"both unknown":   {func(o, r *schema.Run) { o.Hardware.Value, r.Hardware.Value = "", "" }, false},
		"partial":        {func(_, r *schema.Run) { r.Status = schema.Partial }, false},
		"no link":        {func(_, r *schema.Run) { r.Remeasures = "" }, false},
	} {
		old, repeat := textRun("old", "A", "M"), textRun("new", "A", "M")
		repeat.Remeasures = "old"
		tc.change(old, repeat)
		if got := Answers(old, repeat); got != tc.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestCommand(t *testing.T) {
	r := textRun("-odd name/1", "A", "M")
	r.Workload.InputTokens = nil
	if got, want := Command(r), "benchbook remeasure --url http://localhost:8080 --hardware A --input-tokens 512 -- '-odd name/1'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if r.Workload.Task = schema.Speech; Command(r) != "" {
		t.Errorf("speech has the command %s", Command(r))
	}
}

func TestImplausibleRunIsAGap(t *testing.T) {
	archive := &schema.Archive{Runs: []*schema.Run{textRun("fast", "A", "")}, Findings: []schema.Finding{{Rule: schema.RuleImplausible, Run: "fast"}}}
	if found := Find(archive); len(found) != 1 || found[0].Score < scoreInconsistent/2 || !strings.HasSuffix(found[0].Reason, "names its model.") {
		t.Errorf("got %+v", found)
	}
}

// A re-measurement makes a pair only if it lands in the old run's cohort.
func TestRepeatableWorkloads(t *testing.T) {
	for name, change := range map[string]func(*schema.Workload){
		"":             func(*schema.Workload) {},
		"unknown load": func(w *schema.Workload) { w.Concurrency = nil },
		"capped rate":  func(w *schema.Workload) { w.Rate = new(2.0) },
		"ramp":         func(w *schema.Workload) { w.Ramp.End = 9 },
		"no prompt":    func(w *schema.Workload) { w.InputTokens = new(0) },
		"dataset":      func(w *schema.Workload) { w.Dataset = "chats" },
		"cache test":   func(w *schema.Workload) { w.Cache = schema.CacheContext },
	} {
		r := textRun("old", "A", "M")
		r.Workload.Concurrency = new(4)
		if change(&r.Workload); repeatable(compare.WorkloadOf(r)) != (name == "") {
			t.Errorf("wrong for %q", name)
		}
	}
}

func BenchmarkFind100000(b *testing.B) {
	archive := &schema.Archive{}
	for i := range 100_000 {
		r := textRun(fmt.Sprint("file/", i), fmt.Sprint("machine ", i%997), fmt.Sprint("model ", i%1009))
		archive.Runs = append(archive.Runs, r)
		archive.Findings = append(archive.Findings, schema.Finding{Rule: schema.RuleMissingTelemetry, Run: r.ID, Fields: []string{schema.TTFT, "date"}})
	}
	for b.Loop() {
		Find(archive)
	}
}
