package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

// mappedRows loads JSON rows under a map of their speeds.
func mappedRows(t *testing.T, columns, rows string) []*schema.Run {
	t.Helper()
	return files{"a.json": rows, "a.json.meta.yaml": "rows: /tests/*\ncolumns: {tps: decode_tps, " + columns + "}"}.load(t).Runs
}

func TestWhichUnknownNumbersKeepRunsApart(t *testing.T) {
	runs := mappedRows(t, "name: model", `{"tests": [
{"name": "A", "tps": 40, "wait_ms": 10, "poll_ms": 10, "top": {"k": 20}},
{"name": "A", "tps": 41, "top": {"p": 1, "k": 40}, "wait_ms": 20, "poll_ms": "auto"},
{"name": "A", "tps": 42, "wait_ms": 30, "poll_ms": "10", "top": {"k": 20.0}}]}`)
	var got []string
	for _, r := range runs {
		got = append(got, r.Setting("wait_ms")+"|"+r.Setting("poll_ms")+"|"+r.Setting("top_k")+"|"+r.Setting("top_p"))
	}
	same(t, "settings", got, []string{"|10|20|", "|auto|40|1", "|10|20|"})
}

func TestOurNamesAreFoundBeyondTheLimitOfKeys(t *testing.T) {
	var many strings.Builder
	for i := range 120 {
		fmt.Fprintf(&many, `"k%d": 1, `, i)
	}
	runs := mappedRows(t, "name: model", `{"tests": [{"name": "A", "tps": 40, `+many.String()+
		`"other": {"quant": "Q8_0"}, "engine": {"version": "b7"}, "p95": {"ttft": {"ms": 250}}}]}`)
	r := runs[0]
	same(t, "facts", []string{r.Quant.Value, r.EngineVersion.Value}, []string{"", "b7"})
	same(t, "the time", r.Metric(schema.TTFT).Value, 0.25)
}

func TestUnmappedNumbersOfJSONSettleTheDecimalMark(t *testing.T) {
	runs := mappedRows(t, "name: model", `{"tests": [{"name": "A", "tps": "1,234", "took": 1.5}]}`)
	same(t, "the speed", runs[0].Metric(schema.DecodeTPS).Value, 1234.0)
}

func TestAKeyOfJSONIsFilledDown(t *testing.T) {
	runs := mappedRows(t, "name: {field: model, fill: true}",
		`{"tests": [{"name": "A", "tps": 40}, {"tps": 41}, {"name": null, "tps": 42}, {"name": "B", "tps": 43}]}`)
	var got []string
	for _, r := range runs {
		got = append(got, r.Model.Value)
	}
	same(t, "models", got, []string{"A", "A", "A", "B"})
}
