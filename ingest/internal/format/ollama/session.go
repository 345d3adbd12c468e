package ollama

import (
	"regexp"
	"sort"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

var (
	runLine = regexp.MustCompile(`\bollama(?:\.exe)? run(?: +--\S+)* +((?:[\w./][\w./:-]*)?\w)(?:\s|$)`)
	psRow   = format.Line("PU", `^(\S+) +[0-9a-f]{12} +[\d.]+ [KMGT]B +(\d+%(?:/\d+%)? [CG]PU(?:/GPU)?)(?: +(\d+)  )?`)
)

// An event is an `ollama run`, whose model is "" if that is a shell variable, or the rows of an `ollama ps`.
type event struct {
	line  int
	model string
	rows  []loaded
}

// A loaded is one row of a listing.
type loaded struct{ model, processor, context string }

// sessions holds what a text says around its blocks of timings, in the order of its lines.
type sessions struct {
	commands, listings []event
	// lastRow is the line of the last row that was read, and previous that of the last block that was described.
	lastRow, previous int
}

func (s *sessions) read(line string, number int) {
	const longestLine, mostModels = 1000, 100
	if len(line) > longestLine {
		return
	}
	switch row := psRow.Groups(line); {
	case row != nil:
		if s.listings == nil || number != s.lastRow+1 {
			s.listings = append(s.listings, event{line: number})
		}
		if l := &s.listings[len(s.listings)-1]; len(l.rows) < mostModels {
			l.rows = append(l.rows, loaded{row[1], row[2], row[3]})
		}
		s.lastRow = number
	case strings.Contains(line, "ollama run"), strings.Contains(line, "ollama.exe run"):
		s.commands = append(s.commands, event{line: number, model: lo.LastOrEmpty(runLine.FindStringSubmatch(line))})
	}
}

// around returns the nearest events above and below a line, each zero if there is none.
func around(events []event, line int) (above, below event) {
	i := sort.Search(len(events), func(i int) bool { return events[i].line >= line })
	return lo.LastOrEmpty(events[:i]), lo.FirstOrEmpty(events[i:])
}

// describe gives a block its model, and what `ollama ps` said of that. Blocks come in order.
func (s *sessions) describe(block *tree.Node) {
	line := block.Line()
	own, next := around(s.commands, line)
	above, below := around(s.listings, line)
	row, named := above.find(own.model)
	later, namedLater := below.find(own.model)
	switch {
	// Without a command, nothing says that a listing holds for more than one block.
	case above.line > own.line && (own.model != "" || above.line > s.previous):
		if !named && len(above.rows) == 1 {
			row = above.rows[0]
		}
	case namedLater && (next.line == 0 || below.line < next.line):
		row = later
	case named && !(block.Get("load_duration").Num() >= coldLoad): // The model stayed as it was loaded.
	case len(s.listings) == 1 && namedLater:
		row = later
	case len(s.listings) == 1 && len(s.commands) == 0 && len(below.rows) == 1:
		row = below.rows[0]
	default:
		row = loaded{}
	}
	s.previous = line
	format.PutText(block, "model", row.model, line)
	format.PutText(block, "model", own.model, line)
	format.PutText(block, "processor", row.processor, line)
	format.PutText(block, "context_length", row.context, line)
}

func (e event) find(model string) (loaded, bool) {
	return lo.Find(e.rows, func(row loaded) bool { return row.model == model || row.model == model+":latest" })
}
