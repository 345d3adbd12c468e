package ingest_test

import (
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestASlowerRepeatIsARegression(t *testing.T) {
	// Every time of the later record is 25% longer, and every rate follows.
	later := edits{"/id": "later", "/measured_at": "2030-01-01T00:00:00Z", "/metrics": []any{}}
	for _, request := range []string{"/requests/0/", "/requests/1/", "/requests/2/"} {
		for field, factor := range map[string]float64{"ttft_s": 1.25, "total_s": 1.25, "decode_tps": 0.8} {
			later[request+field] = follow(decoded(t, content(t, record)), request+field).(float64) * factor
		}
	}
	archive := files{"a.json": edited(t, record, edits{"/metrics": []any{}}), "b.json": edited(t, record, later)}
	f := archive.load(t).only(schema.RuleRegression)
	same(t, "finding", []any{f.Level, f.Run, f.Related, f.Fields}, []any{schema.Note, "b.json/later", []string{"a.json/a1b2c3"}, []string{schema.DecodeTPS}})
	if !strings.Contains(f.Message, "−20.0%") {
		t.Errorf("the message is %q", f.Message)
	}

	archive["b.json.meta.yaml"] = "settings: {threads: 2}\n"
	same(t, "with a changed setting", len(archive.load(t).findings(schema.RuleRegression)), 0)
}

func TestPassesOfOneSittingAreNoRegression(t *testing.T) {
	first, second := benchRow(512, 9, 4000.123456)+"\n", benchRow(512, 22, 2000.654321)+"\n"
	for name, c := range map[string]struct {
		later                string
		regressions, repeats int
	}{
		"that evening":   {second, 0, 1},
		"after midnight": {strings.Replace(second, "01T22", "02T01", 1), 0, 1},
		"the next night": {strings.Replace(second, "01T22", "02T22", 1), 1, 0},
	} {
		a := files{"a.jsonl": first + c.later}.load(t)
		same(t, name, []int{len(a.findings(schema.RuleRegression)), len(a.findings(schema.RuleOutlier))}, []int{c.regressions, c.repeats})
	}
	a := files{"a.jsonl": first + strings.Replace(second, "7000", "7001", 1)}.load(t)
	same(t, "another build", a.flagged(schema.RuleRegression), []string{"2"})
}
