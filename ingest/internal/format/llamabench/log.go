package llamabench

import (
	"sort"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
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
