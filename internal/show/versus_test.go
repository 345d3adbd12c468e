package show_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// measured makes a complete run of one user with a decode rate.
func measured(engine, model string, decode float64) *schema.Run {
	r := &schema.Run{ID: engine + "/" + model, Status: schema.Complete,
		Workload: schema.Workload{Task: schema.TextGeneration, InputTokens: new(512), OutputTokens: new(128), Concurrency: new(1)},
		Metrics:  []schema.Metric{{Name: schema.DecodeTPS, Stat: schema.StatMean, Value: decode}}}
	r.Hardware.Value, r.Model.Value, r.Engine.Value = "rig", model, engine
	return r
}

func byEngine(runs []*schema.Run, metric string) []*compare.Versus {
	return compare.HeadToHeads(compare.Results(runs), compare.By(schema.FieldEngine)[0], compare.Measure{Metric: metric})
}

func TestATotalAtAnEasyRateIsNoSpeed(t *testing.T) {
	at := func(completed float64) []*schema.Run {
		runs := []*schema.Run{measured("slow", "m", 20), measured("quick", "m", 200)}
		for i, r := range runs {
			r.Workload.Concurrency, r.Workload.Rate = nil, new(0.5)
			r.Metrics = append(r.Metrics, schema.Metric{Name: schema.TotalOutputTPS, Value: float64(64 - 4*i)}, schema.Metric{Name: schema.RequestsPerS, Value: completed})
		}
		return runs
	}
	total := compare.Measure{Metric: schema.TotalOutputTPS}
	leader := func(runs []*schema.Run) show.Sentence {
		return show.Leader(compare.Leaderboards(compare.Results(runs), total)[0], total)
	}
	says(t, leader(at(0.47)), "The best setup in total output is slow", "both keep up with the 0.5 req/s offered", "In decode, quick leads: 200 tok/s")
	says(t, show.HeadToHead(byEngine(at(0.47), total.Metric)[0]), "Both keep up with the rate offered")
	for _, s := range []show.Sentence{leader(at(0.3)), show.HeadToHead(byEngine(at(0.3), total.Metric)[0])} {
		if strings.Contains(s.String(), "keep up") {
			t.Errorf("saturated servers: %q", s)
		}
	}
}

func TestAMeanAgainstTheMajorityComesSecond(t *testing.T) {
	var runs []*schema.Run
	for i, speed := range []float64{90, 90, 300} {
		runs = append(runs, measured("steady", strconv.Itoa(i), 100), measured("uneven", strconv.Itoa(i), speed))
	}
	says(t, show.HeadToHead(byEngine(runs, schema.DecodeTPS)[0]),
		"decode is mixed: steady is ahead in 2 and behind in 1. The leads of uneven are larger, so on average it is 1.34× as fast")
}

func TestAMissingPairNamesWhatDiffers(t *testing.T) {
	runs := []*schema.Run{measured("a", "m", 100), measured("b", "m", 50)}
	runs[0].Set("threads", "8", schema.FromFile)
	runs[1].Set("threads", "4", schema.FromFile)
	says(t, show.Versus(byEngine(runs, schema.DecodeTPS)[0]), "The closest two also differ in threads.", "with b, keeping threads 8.")
}

func TestAmongManyValuesEveryMatchIsFound(t *testing.T) {
	// The engine with the most results shares no model with any other.
	runs := []*schema.Run{measured("lone", "x", 1), measured("lone", "y", 1)}
	for i := range 10 {
		runs = append(runs, measured("e"+strconv.Itoa(i), "m"+strconv.Itoa(i/5), float64(10+i)))
	}
	paired := 0
	for _, v := range byEngine(runs, schema.DecodeTPS) {
		paired += len(v.Pairs)
	}
	if paired != 20 {
		t.Errorf("two groups of five make %d pairs", paired)
	}
}

func TestFastDecodeByQueueingIsSaid(t *testing.T) {
	waiting := func(seconds float64) []*schema.Run {
		runs := []*schema.Run{measured("narrow", "m", 35), measured("wide", "m", 20)}
		for i, r := range runs {
			r.Workload.Concurrency = new(400)
			r.Metrics = append(r.Metrics, schema.Metric{Name: schema.TTFT, Value: []float64{seconds, 4}[i]})
		}
		return runs
	}
	decode := compare.Measure{Metric: schema.DecodeTPS}
	sentences := func(runs []*schema.Run) show.Sentence {
		return show.Leader(compare.Leaderboards(compare.Results(runs), decode)[0], decode).Then(show.HeadToHead(byEngine(runs, decode.Metric)[0]))
	}
	says(t, sentences(waiting(120)), "wait 120 s for a first token, against 4.00 s with wide", "users of narrow wait several times as long")
	if s := sentences(waiting(6)); strings.Contains(s.String(), "wait") {
		t.Errorf("like waits: %q", s)
	}
}

func TestAPairAnswersBeforeTwoModelsDo(t *testing.T) {
	runs := []*schema.Run{measured("a", "small", 200), measured("b", "medium", 150), measured("a", "large", 50), measured("b", "large", 100)}
	answer, _ := show.Table(compare.Tabulate(compare.Results(runs), compare.Query{Rows: compare.By(schema.FieldEngine), Columns: compare.By(schema.FieldModel)}))
	says(t, answer, "Over 1 matched pair, b is 2.00× as fast as a")
}
