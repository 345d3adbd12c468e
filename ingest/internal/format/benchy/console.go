package benchy

import (
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/text"
)

var (
	versionRow = format.Line("llama-benchy", `^\s*llama-benchy \(([^)]+)\)`)
	dateRow    = format.Line("date: ", `^\s*date: ([\d:TZ -]+?) *\| latency mode: (\w+)`)
)

// A report is what the tool prints around one table.
type report struct {
	// Node has the keys of the JSON form.
	*tree.Node
	// Since the tool's last start, its tokenizer fell back to GPT-2's, and the server reported its own count.
	fellBack, serverCounts bool
}

// readReports returns the report of each table: how its prompts were counted, and the version and date below it.
func readReports(content []byte, tables []*grid.Table) (reports []report) {
	var r report
	for lines := text.NewScanner(content); lines.Scan(); {
		switch line := lines.Line; {
		case len(reports) < len(tables) && lines.Number >= tables[len(reports)].Header.Line:
			r.Node = tree.NewObject(lines.Number)
			reports = append(reports, r)
		case strings.Contains(line, "Benchmarking model:"):
			r.fellBack, r.serverCounts = false, false
		case strings.Contains(line, "Falling back to 'gpt2'"):
			r.fellBack = true
		case strings.Contains(line, "Warmup") && strings.Contains(line, "(Server: "):
			r.serverCounts = true
		case r.Node != nil && versionRow.Matches(line):
			format.PutText(r.Node, "version", versionRow.Groups(line)[1], lines.Number)
		case r.Node != nil && dateRow.Matches(line):
			format.PutText(r.Node, "timestamp", dateRow.Groups(line)[1], lines.Number)
			format.PutText(r.Node, "latency_mode", dateRow.Groups(line)[2], lines.Number)
		}
	}
	return reports
}
