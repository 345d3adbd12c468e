package ingest_test

import (
	"cmp"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

// samples holds public output of the tools, which is not ours to include.
var samples = cmp.Or(os.Getenv("BENCHBOOK_SAMPLES"), "../../shared/samples/tools")

// TestPublicSamples checks each file of INDEX.tsv against its row count and its
// first figure, and that it reads the same however it is saved.
func TestPublicSamples(t *testing.T) {
	index, err := os.ReadFile(samples + "/INDEX.tsv")
	if err != nil {
		t.Skip("no samples:", err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		file, format, metric := cells[0], path.Dir(cells[0]), cells[2]
		t.Run(file, func(t *testing.T) {
			archive := files{"a": content(t, samples+"/"+file)}
			if format == "table" {
				archive["a.meta.yaml"] = "columns: {" + strconv.Quote(metric) + ": decode_tps}"
			}
			a := archive.load(t)
			holdsInvariants(t, a)
			if len(a.errors()) > 0 || len(a.Runs) == 0 {
				t.Fatalf("%d runs, with %+v", len(a.Runs), a.errors())
			}
			same(t, "format", a.Runs[0].Source.Format, format)

			isTheSameHoweverSaved(t, fixture{text: strings.NewReplacer("\ufeff", "", "\r", "").Replace(archive["a"]), sidecar: archive["a.meta.yaml"]})

			rows := len(a.Runs)
			if format == "llama-benchy" && strings.HasSuffix(file, ".md") {
				rows *= 2 // A run has a pp row and a tg row.
			}
			for _, f := range a.findings(schema.RuleIncomplete) {
				if rest, ok := strings.CutPrefix(f.Message, "no measurements in "); ok {
					empty, _ := strconv.Atoi(strings.Fields(rest)[0])
					rows += empty
				}
			}
			same(t, "rows", strconv.Itoa(rows), cells[1])

			want, err := strconv.ParseFloat(cells[3], 64)
			if err != nil || !slices.ContainsFunc(a.Runs[0].Metrics, func(m schema.Metric) bool {
				return math.Abs(m.Value-want) < 1e-9*want || (m.Formula != "" && math.Abs(m.Value*1e9-want) < 1)
			}) {
				t.Errorf("no figure is %s, the file's %s: %+v", cells[3], metric, a.Runs[0].Metrics)
			}
		})
	}
}
