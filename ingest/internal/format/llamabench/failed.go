package llamabench

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/internal/names"
)

// otherProgram matches what llama.cpp's other programs log, and llama-bench keeps quiet.
var otherProgram = regexp.MustCompile(`(?m)^(?:[\d.]+ [IWE] )?(?:llama_model_load|print_info:|llm_load_|srv |system_info:|build: \d+ \(|time=)`)

// asProgram matches the name at the start of a line or in a path. Elsewhere in a long log, another program may only speak of it.
var asProgram = regexp.MustCompile(`(?m)(?:^\W*|[/\\])llama[-_]bench`)

// ReadUnfinished reads the log of a llama-bench that printed no table, and reports
// whether it was one. Alone says that no other file can hold its results, so that
// a log that merely stops is a failure too.
func ReadUnfinished(in *format.Input, out *format.Output, alone func() bool) bool {
	named := in.Mentions("llama-bench") || in.Mentions("llama_bench")
	if !named && (!in.Mentions("ggml_") || otherProgram.Match(in.Text)) {
		return false
	}
	all := readInvocations(in, nil, nil)
	only, short := len(all) == 1, bytes.Count(in.Text, []byte("\n")) <= maxBannerLines
	for _, v := range all {
		crashed := v.Crash.Line > 0 && (v.launch > 0 || named && only && (short || asProgram.Match(in.Text)))
		stopped := only && short && v.launch > 0 && v.Command == nil
		if v.ours() && v.Commit == "" && (crashed || stopped && alone()) {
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
		case v.lastRow > 0:
		case v.header > 0 && v.launch+v.Crash.Line > 0:
			out.RetractLine(v.header) // The failed run says more than that the table is empty.
			readFailed(out, v)
		case v.launch > 0 && v.Crash.Line > 0:
			readFailed(out, v)
		}
	}
}

func readFailed(out *format.Output, v *invocation) {
	d := out.Crashed(max(1, v.launch, v.header), v.Crash)
	llamalog.SetModel(d, v.ModelFile(), names.ModelName{}, false)
	v.SetBuild(d)
	v.SetDevices(d, llamalog.Use{})
	d.Workload.Concurrency = new(1)
	depths := strings.Join(v.Command.Values("-d", "--n-depth"), ",")
	if depth, err := strconv.Atoi(cmp.Or(depths, "0")); v.Command != nil && err == nil && depth >= 0 {
		d.Workload.Depth = &depth
	}
}
