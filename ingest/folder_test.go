package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/schema"
)

const (
	testJSON = `{"model_id": "Heron-8B", "tokenizer_id": "Heron-8B", "num_prompts": 40, "request_rate": 0.5, "duration": 81.2345678, "completed": 40,
"total_input_tokens": 9120, "total_output_tokens": 8310, "output_throughput": 102.296352, "mean_ttft_ms": 86.523411}`
	testBlock = `============ Serving Benchmark Result ============
Successful requests:                     40
Benchmark duration (s):                  81.23
Total input tokens:                      9120
Total generated tokens:                  8310
Output token throughput (tok/s):         102.30
Mean TTFT (ms):                          86.52
==================================================
`
	testLog = "Namespace(num_prompts=40, dataset_name='sharegpt', request_rate=0.5)\n" + testBlock
)

func TestOneTestInThreeForms(t *testing.T) {
	a := files{
		"a/t.json": testJSON, "a/t.log": testLog, "a/t.md": "# Report\n\n" + testBlock, "a/t.csv": fourSamples,
		"a/t.md.meta.yaml": "engine: vLLM", "meta.yaml": "{hardware: Desk, study: Load}",
	}.load(t)
	r := a.run("t.json/1")
	same(t, "listed", []int{len(a.Listed()), len(a.Runs), len(r.Forms), len(a.Studies[0].Runs), r.Telemetry.Runs}, []int{1, 3, 2, 1, 1})
	same(t, "pairs", a.duplicates(), []string{"a/t.log/1=a/t.json/1", "a/t.md/1=a/t.json/1"})
	same(t, "the log's dataset", []string{r.Workload.Dataset, r.SourceOf(schema.FieldDataset).File}, []string{"sharegpt", "a/t.log"})
	same(t, "the report's engine", []string{r.Engine.Value, r.SourceOf(schema.FieldEngine).File}, []string{"vLLM", "a/t.md.meta.yaml"})
	same(t, "the one finding", a.only(schema.RuleDuplicate).Level, schema.Note)
}

func TestACopyIsNoOtherForm(t *testing.T) {
	a := files{"a/t.json": testJSON, "a/t.log": testLog, "b/t.json": testJSON, "b/t.log": testLog}.load(t)
	same(t, "pairs", a.duplicates(), []string{"a/t.log/1=a/t.json/1", "b/t.json/1=a/t.json/1", "b/t.log/1=a/t.json/1"})
	same(t, "the first finding", []any{a.Findings[0].Level, a.Findings[0].File}, []any{schema.Error, "b/t.json"})

	a = files{"t.log": testLog, "t.txt": testLog}.load(t)
	same(t, "the same bytes under another extension", a.only(schema.RuleDuplicate).Level, schema.Error)

	a = files{"json/t.json": testJSON, "logs/t.log": testLog}.load(t)
	same(t, "forms in two folders", len(a.Listed()), 1)
}

func TestOtherFilesAreNamedAndStopNothing(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string, size int64) {
		file := filepath.Join(dir, name)
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil || size > 0 && os.Truncate(file, size) != nil {
			t.Fatal(name, err)
		}
	}
	chatter := strings.Repeat("INFO 03-01 10:00:00 [logger.py:12] request 7 was added to the queue, and will be answered in its turn\n", 170_000)
	write("t.json", testJSON, 0)
	write("plot.py", "\"\"\"Plots\n(ttft_ms, decode_tps, prefill_tps)\nfrom a sheet, by name, in colour\n\"\"\"\n", 0)
	write("serve", "#!/bin/sh\nvllm serve --api-key hunter2secret\n", 0)
	write("demo.mp4", "", 300<<20)
	write("model.gguf", "GGUF", 300<<20)
	write("core", "\x7fELF", 300<<20)
	write("server.log", chatter, 0)
	write("long-bench.log", chatter+testLog, 0)
	write("meta.json", `{"model": "Heron-8B", "driver": "1.2"}`, 0)
	write("reply.json", `{"id": "chatcmpl-1", "choices": [{"message": {"content": "One, tw`, 0)
	fsys, err := disk.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer fsys.Close()
	a := loadFs(t, fsys)
	var kinds []string
	for _, o := range a.Others {
		kinds = append(kinds, fmt.Sprint(o.Path, " ", o.Kind))
	}
	same(t, "kinds", kinds, []string{"core binary", "demo.mp4 media", "meta.json description", "model.gguf weights", "plot.py script", "reply.json data", "serve script", "server.log long-log"})
	same(t, "runs, notes, blocked", []any{len(a.Runs), len(a.findings(schema.RuleUnknownFormat)), a.Blocked()}, []any{2, 7, false})
	same(t, "a script's key", a.only(schema.RuleSecret).Level, schema.Error)
}

func TestFoldersBesideResultsAreNamed(t *testing.T) {
	a := files{"results/t.json": testJSON, "old/t.json": testJSON, "more/t.json": testJSON, "notes/a.md": "Hello"}.load(t)
	mentions(t, a.only(schema.RuleUnmatched).Message, "more/", "old/")
}

func TestACredentialInAReplyIsAWarning(t *testing.T) {
	with := func(key string) loaded {
		return files{"t.json": strings.Replace(testJSON, "{", `{"`+key+`": ["try postgres://me:hunter2secret@db.example.org/x"], `, 1)}.load(t)
	}
	a := with("generated_texts")
	same(t, "in a reply", []any{a.only(schema.RuleSecret).Level, a.Blocked(), len(a.Runs)}, []any{schema.Warning, false, 1})
	same(t, "elsewhere", with("command").Blocked(), true)
}

func TestResultsThatAreNamedLikeOtherFiles(t *testing.T) {
	table := benchLog(1, "llama 8B Q4_0", "4.33 GiB", "8.03 B", "ngl=99", 120)
	for name, runs := range map[string]int{"loft-llama.cpp": 1, "Heron-8B.gguf": 1, "meant.sh": 1, "plot.py": 0} {
		same(t, name, len(files{name: table, "meant.sh.meta.yaml": "hardware: Loft"}.load(t).Runs), runs)
	}
	a := files{"llama.cpp": "int main() {}\n", "Heron-8B.gguf": "GGUF\x03\x00\x00\x00"}.load(t)
	same(t, "real ones", []any{a.Others[0].Kind, a.Others[1].Kind, len(a.errors())}, []any{schema.FileWeights, schema.FileScript, 0})
}

func TestADescriptionIsToldByItsName(t *testing.T) {
	for name, want := range map[string]schema.FileKind{
		"meta.json": schema.FileDescription, "system_info_2026.json": schema.FileDescription, "meta-llama_Heron-8B_config.json": schema.FileDescription,
		"meta-llama_Heron-8B_tp1.json": schema.FileData, "env-test-results.json": schema.FileData,
	} {
		same(t, name, files{name: `{"error": "Failed"}`}.load(t).Others[0].Kind, want)
	}
}

func TestASummarysColumnsSplitNoSetup(t *testing.T) {
	archive := files{"summary.csv": "model,n_prompt,n_gen,avg_ts,stddev_ts,ending_context\n"}
	for prompt, rate := range map[int]float64{512: 4000.123456, 1024: 3900.765432} {
		archive["raw.jsonl"] += benchRow(prompt, 9, rate) + "\n"
		archive["summary.csv"] += fmt.Sprintf("Heron-8B,%d,0,%.6f,1.%06d,%[1]d\n", prompt, rate, int(rate*37))
	}
	tests := archive.load(t).Listed()
	same(t, "tests", []any{len(tests), len(tests[0].Forms), tests[0].Source.File}, []any{2, 1, "raw.jsonl"})
	same(t, "settings", tests[0].Settings, tests[1].Settings)
}

func TestAnUnmappedTableBesideAToolsResultsIsNamed(t *testing.T) {
	log := benchLog(1, "llama 8B Q4_0", "4.33 GiB", "8.03 B", "ngl=99", 120)
	archive := files{"a.md": log + "\n## Summary\n\n| Card | Speed (t/s) |\n|---|---|\n| RTX 4090 | 151.2 |\n\n| Part | Price |\n|---|---|\n| PSU | 90 |\n"}
	f := archive.load(t).only(schema.RuleUnknownFormat)
	same(t, "finding", []any{f.Level, f.Line}, []any{schema.Note, 9})
	mentions(t, f.Message, "1 table")

	archive["a.md.meta.yaml"] = "tables: [{under: Summary, ignore: true}]"
	same(t, "ignored", len(archive.load(t).findings(schema.RuleUnknownFormat)), 0)
	same(t, "the tool's own table", len(files{"a.md": log}.load(t).findings(schema.RuleUnknownFormat)), 0)
}
