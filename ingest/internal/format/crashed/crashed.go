// Package crashed finds the benchmarks in a console log that failed before they
// printed a result, for the tools whose readers look only for results.
package crashed

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// A tool says how one benchmark program announces itself.
type tool struct {
	format string
	// hints are words, of which every line that start matches has one.
	hints []string
	// start matches its command, or a line that it prints before measuring.
	start *regexp.Regexp
	// load is the argument that gives its concurrency, and engine the one that it runs, if any.
	load, engine string
}

var tools = []tool{
	{"sglang-bench", []string{"bench_serving", "benchmark.serving", "benchmark_args="},
		regexp.MustCompile(`sglang[./](bench_|benchmark\.)serving(\.py)? +-|^benchmark_args=Namespace\(`), "max_concurrency", ""},
	{"vllm-bench", []string{"bench serve", "benchmark_serving", "num_prompts="},
		regexp.MustCompile(`(vllm bench serve|benchmark_serving\.py) +[-\\]|^Namespace\(.*\bnum_prompts=.*\bburstiness=`),
		"max_concurrency", ""},
	{"llama-benchy", []string{"llama-benchy"}, regexp.MustCompile(`llama-benchy +(--|\\|\(v?\d)`), "concurrency", ""},
	{"ollama", []string{"ollama run"}, regexp.MustCompile(`ollama run .*--verbose`), "", "Ollama"},
	{"vllm-throughput", []string{"bench throughput"}, regexp.MustCompile(`vllm bench throughput +[-\\]`), "num_prompts", "vLLM"},
	{"vllm-latency", []string{"bench latency"}, regexp.MustCompile(`vllm bench latency +[-\\]`), "batch_size", "vLLM"},
	{"trtllm-bench", []string{"trtllm-bench ", "Preparing to run "},
		regexp.MustCompile(`trtllm-bench +[-\\]|\[TRT-LLM\] \[I\] Preparing to run \w+ benchmark`), "concurrency", "TensorRT-LLM"},
	{"mlx-lm", []string{"mlx_lm"}, regexp.MustCompile(`mlx_lm[. ]benchmark +[-\\]`), "b batch_size", "MLX"},
}

// arguments lists, for each number of a workload, the names that the tools have for it.
var arguments = map[string]string{
	schema.FieldInputTokens: "random_input_len input_len p prompt_tokens", schema.FieldDepth: "depth",
	schema.FieldOutputTokens: "random_output_len output_len g generation_tokens", schema.FieldRate: "request_rate",
}

// shortFlags has the tool of each flag of one letter. On another's line it is some other program's, as in `| python -m json.tool`.
var shortFlags = map[string]string{"m": "trtllm-bench", "p": "mlx-lm", "g": "mlx-lm", "b": "mlx-lm"}

// An attempt is the lines from one start of a tool to the next.
type attempt struct {
	start, lastResult int
	call              format.Arguments
	// printed is the line with Python's Namespace(…), which is parsed only for a run that failed.
	printed string
	crash   format.Crash
}

// Read adds a failed run for each start of a tool that ends in an error and has no
// result, and reports an error that follows results. It comes after the file's
// reader, if it has one, and otherwise names the file's format.
func Read(in *format.Input, out *format.Output) { ReadFailed(in, out, format.Crash{}) }

// ReadFailed is Read for a log that is known to have failed. A start of a tool that
// has neither a result nor an error gets the stated crash.
func ReadFailed(in *format.Input, out *format.Output, stated format.Crash) {
	for _, t := range tools {
		if (out.File.Format != "" && out.File.Format != t.format) || !slices.ContainsFunc(t.hints, in.Prints) {
			continue
		}
		for _, a := range t.attempts(in, out) {
			if a.lastResult+a.crash.Line == 0 {
				a.crash = stated
			}
			switch {
			case a.crash.Line == 0:
			case a.lastResult > 0:
				out.ReportAborted(a.crash)
			default:
				if out.File.Format == "" {
					out.File.Format, out.Form = t.format, "console"
				}
				a.call.ReadPrinted(a.printed)
				t.describe(out.Crashed(a.start, a.crash), &a.call)
			}
		}
	}
}

func (t tool) startsOn(line string) bool {
	return len(line) < 1<<14 && text.HasAny(line, t.hints) && t.start.MatchString(line)
}

func (t tool) attempts(in *format.Input, out *format.Output) (all []*attempt) {
	results := map[int]bool{}
	for _, d := range out.Drafts {
		results[d.Source.Line] = true
	}
	var a *attempt
	for lines := text.NewScanner(in.Text); lines.Scan() && len(all) <= limits.Rows; {
		line := strings.TrimSpace(lines.Line)
		starts := t.startsOn(line)
		if starts && (a == nil || a.lastResult+a.crash.Line > 0) {
			a = &attempt{start: lines.Number}
			all = append(all, a)
		}
		switch {
		case a == nil:
		case starts && strings.Contains(line, "Namespace("):
			a.printed = line
		case starts:
			var call format.Arguments
			if call.ReadCommand(&lines, t.start.FindStringIndex(lines.Line)[0]); call.Command != nil {
				a.call, a.printed = call, ""
			}
		case results[lines.Number]:
			a.lastResult, a.crash = lines.Number, format.Crash{}
		default:
			a.crash.Read(line, lines.Number)
		}
	}
	return all
}

// describe gives a failed run the model and the workload that were asked for.
func (t tool) describe(d *format.Draft, call *format.Arguments) {
	maps.DeleteFunc(call.Typed, func(flag, _ string) bool { return len(flag) == 1 && shortFlags[flag] != t.format })
	value := func(names string) string {
		if v := call.Value(strings.Fields(names)...); !strings.ContainsAny(v, ",*") {
			return strings.Trim(v, `"'`)
		}
		return "" // Of a list or a shell's pattern, any one may have failed.
	}
	d.Model.Spelling, d.Engine.Spelling = value("model m"), t.engine
	d.Ran(call.Command)
	if t.format == "ollama" { // Its model follows no flag.
		d.Model.Spelling = lo.Without(call.Command, "--verbose").Value("run")
	}
	d.Dataset(value("dataset_name"))
	for _, field := range schema.WorkloadFields() {
		number := value(arguments[field.Name])
		if field.Name == schema.FieldConcurrency {
			number = value(t.load)
		}
		// A server's clients print the default lengths of random prompts also for other datasets, which ignore them.
		ignored := t.engine == "" && d.Workload.Dataset != "" && schema.IsLength(field.Name)
		if !math.IsNaN(format.Number(number)) && !ignored {
			_ = field.Set(d.Run, number, schema.Statement{}) // A value out of range, such as inf, stays unknown.
		}
	}
}
