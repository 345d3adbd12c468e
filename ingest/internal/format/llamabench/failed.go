package llamabench

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// otherProgram matches what llama.cpp's other programs log, and llama-bench keeps quiet.
var otherProgram = regexp.MustCompile(`(?m)^(?:[\d.]+ [IWE] )?(?:llama_model_load|print_info:|llm_load_|srv |system_info:|build: \d+ \(|time=)`)

// ReadUnfinished reads the log of a llama-bench that printed no table, and reports
// whether it was one. Alone says that no other file can hold its results, so that
// a log that merely stops is a failure too.
func ReadUnfinished(in *format.Input, out *format.Output, alone func() bool) bool {
	named := in.Mentions("llama-bench") || in.Mentions("llama_bench")
	if !named && (!in.Mentions("ggml_") || otherProgram.Match(in.Text)) {
		return false
	}
	all := readInvocations(in, nil, nil)
	for _, v := range all {
		silent := len(all) == 1 && v.Command == nil && bytes.Count(in.Text, []byte("\n")) <= maxBannerLines
		if v.ours() && v.Commit == "" && (v.launch > 0 || (named && len(all) == 1 && v.Crash.Line > 0)) && (v.Crash.Line > 0 || (silent && alone())) {
			readFailed(out, v)
		}
	}
	return len(out.Drafts) > 0
}

// maxBannerLines is about the most that the backends print as they start.
const maxBannerLines = 24

// readFailures drafts a failed run for each invocation without a row, and reports
// those that failed after some.
func readFailures(out *format.Output, all invocations) {
	for _, v := range all {
		switch {
		case !v.ours() || v.ended:
		case v.lastRow > 0 && v.Crash.Line > 0:
			out.ReportAborted(v.Crash)
		case v.failed():
			readFailed(out, v)
		}
	}
}

// failed reports whether the program was started, and gave no row.
func (v *invocation) failed() bool {
	return v.lastRow == 0 && !v.ended && (v.launch > 0 && v.header+v.Crash.Line > 0 || v.header > 0 && v.Crash.Line > 0)
}

func readFailed(out *format.Output, v *invocation) {
	d := out.Crashed(max(1, v.launch, v.header), v.Crash)
	t := test{row: tree.NewObject(d.Source.Line), modelFile: v.ModelFile(), log: v}
	readModel(d, t)
	v.SetBuild(d)
	v.SetDevices(d, llamalog.Use{})
	d.Workload.Concurrency = new(1)
	if depth, err := strconv.Atoi(v.Command.Value("-d", "--n-depth")); err == nil && depth >= 0 {
		d.Workload.Depth = &depth
	} else if v.Command != nil && !slices.Contains(v.Command, "-d") && v.Command.Values("--n-depth") == nil {
		d.Workload.Depth = new(0)
	}
}
