package ingest_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

// lastNeeded matches, for each program, the last line of its log that the test needs.
var lastNeeded = map[string]*regexp.Regexp{
	"llama-batched-bench": regexp.MustCompile(`(\| +16 \| +4 \||"tg": 16, "pl": 4).*\n`),
	"llama-perplexity":    regexp.MustCompile(`Final estimate.*\n`),
	"llama-cli":           regexp.MustCompile(`Generation: .*\]`),
	"llama-completion":    regexp.MustCompile(`total time.*\n`),
}

// wholeLog runs a program until its log is whole. These log from a thread of their
// own, and on a busy machine they may exit before it has written the end.
func wholeLog(t *testing.T, command []string) (log []byte) {
	for attempt := 0; attempt < 60 && !lastNeeded[command[0]].Match(log); attempt++ {
		time.Sleep(time.Duration(attempt) * 50 * time.Millisecond)
		var err error
		if log, err = exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, log)
		}
	}
	return log
}

// TestRealLlamaPrograms reads what llama.cpp's programs print for a tiny model.
func TestRealLlamaPrograms(t *testing.T) {
	model := servertest.TinyModel(t, "..")
	text := filepath.Join(t.TempDir(), "text.txt")
	if err := os.WriteFile(text, bytes.Repeat([]byte("the quick brown fox jumps over a lazy dog "), 40), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		command, format, metric string
		workloads               []string
		// model is empty where the program does not log it.
		model string
	}{
		{"llama-batched-bench -c 1024 -npp 64 -ntg 16,128 -npl 1,4", "llama-batched-bench", schema.TotalDecodeTPS, []string{"64/16/0/1", "64/16/0/4"}, ""},
		{"llama-batched-bench -c 1024 -npp 64 -ntg 16,128 -npl 4 -pps --output-format jsonl -v", "llama-batched-bench", schema.DecodeTPS, []string{"64/16/0/4"}, "tiny"},
		{"llama-perplexity -c 128 --chunks 3 -v -f " + text, "llama-perplexity", schema.Perplexity, []string{"-/-/-/-"}, "tiny"},
		{"llama-cli -c 512 -p hello -n 20 --single-turn", "llama-timings", schema.DecodeTPS, []string{"-/-/-/1"}, "tiny"},
		{"llama-completion -c 512 -p hello -n 20 -no-cnv -v", "llama-timings", schema.DecodeTPS, []string{"4/20/-/1"}, "tiny"},
	} {
		words := strings.Fields(c.command)
		t.Run(words[0], func(t *testing.T) {
			if _, err := exec.LookPath(words[0]); err != nil && os.Getenv("BENCHBOOK_REQUIRE_TOOLS") == "" {
				t.Skip(err)
			}
			log := wholeLog(t, append(words, "-m", model, "-t", "1"))
			a := files{"a.log": string(log)}.load(t)
			var workloads []string
			for _, r := range a.Runs {
				workloads = append(workloads, workload(r))
				same(t, r.ID, []any{r.Source.Format, r.Model.Value, r.Metric(c.metric) != nil}, []any{c.format, c.model, true})
			}
			if c.format == "llama-batched-bench" { // It can exit before its log has the last row, so it is asked for more.
				workloads = workloads[:min(len(workloads), len(c.workloads))]
			}
			same(t, "workloads", workloads, c.workloads)
			same(t, "errors and contradictions", len(a.errors())+len(a.findings(schema.RuleInconsistent)), 0)
			if t.Failed() {
				t.Logf("%+v\n%s", a.Findings, log[max(0, len(log)-3000):])
			}
		})
	}
}
