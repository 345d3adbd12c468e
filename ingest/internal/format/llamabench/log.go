package llamabench

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/text"
)

// An invocation is the lines of one start of the program. It takes nothing from
// those of another, which may be of another model or machine.
type invocation struct {
	llamalog.Log
	// start is its first line. Header and lastRow are 0 where it has none.
	start, header, lastRow int
	// launch is the line of its command or of its first backend's banner, or 0.
	launch int
	ended  bool
}

// invocations is the parts of a file, in order.
type invocations []*invocation

// at returns the invocation that a line belongs to.
func (all invocations) at(line int) *invocation {
	return all[max(0, sort.Search(len(all), func(i int) bool { return all[i].start > line })-1)]
}

// readInvocations divides a file at footers, commands, banners and headers. Rows
// holds the lines on which tests start.
func readInvocations(in *format.Input, tables []*grid.Table, rows map[int]bool) invocations {
	all := invocations{{start: 1}}
	if !in.Prose() {
		return all
	}
	fenced := false
	headers := map[int]bool{}
	for _, t := range tables {
		headers[t.Header.Line] = true
	}
	for lines := text.NewScanner(in.Text); lines.Scan(); {
		line, number, current := strings.TrimSpace(lines.Line), lines.Number, all[len(all)-1]
		fence := strings.HasPrefix(line, "```")
		fenced = fenced != fence
		command, banner := llamalog.IsCommand(line), llamalog.IsBanner(line)
		if current.ended || (command && current.began()) || (headers[number] && current.header+current.lastRow > 0) ||
			(banner && (current.lastRow > 0 || current.Crash.Line > 0)) {
			current = &invocation{start: number}
			all = append(all, current)
		}
		switch {
		case headers[number]:
			current.header = number
		case rows[number]:
			current.lastRow, current.Crash = number, format.Crash{} // What it printed before a row did not stop it.
		case (command || banner) && current.launch == 0:
			current.launch = number
		case !current.began() && (fence || (line == "" && !fenced && !current.Prompted)):
			current.Command = nil // A command that stands apart from the output may be an example.
		}
		current.Read(line, number)
		current.ended = llamalog.IsFooter(line) && current.header+current.lastRow > 0
	}
	return all
}

// began reports whether the program has printed a table or an error.
func (v *invocation) began() bool { return v.header+v.lastRow+v.Crash.Line > 0 }

// ours reports whether the command, if there is one, is llama-bench's.
func (v *invocation) ours() bool {
	return v.Command == nil || v.Command[0] == "llama-bench"
}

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
