package benchy

import (
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/text"
)

var (
	versionRow = regexp.MustCompile(`^llama-benchy \(([^)]+)\)`)
	dateRow    = regexp.MustCompile(`^date: ([\d:TZ -]+?) *\| latency mode: (\w+)`)
)

// A console reads what the tool prints around its tables.
type console struct {
	lines text.Scanner
	// Since the tool's last start, its tokenizer fell back to GPT-2's, and the server reported its own count.
	fellBack, serverCounts bool
}

// report returns what holds for the table that starts on a line: the version and date below it,
// up to the line end, and how its prompts were counted.
func (c *console) report(start, end int) *tree.Node {
	for c.lines.Number < start && c.lines.Scan() {
		c.readStart()
	}
	report := tree.NewObject(start)
	report.Put("fallback_tokenizer", tree.NewBool(c.fellBack, start))
	report.Put("server_counts", tree.NewBool(c.serverCounts, start))
	for c.lines.Number < end && c.lines.Scan() {
		c.readStart()
		line, number := strings.TrimSpace(c.lines.Line), c.lines.Number
		if m := versionRow.FindStringSubmatch(line); m != nil {
			format.PutText(report, "version", m[1], number)
		} else if m := dateRow.FindStringSubmatch(line); m != nil {
			format.PutText(report, "timestamp", m[1], number)
			format.PutText(report, "latency_mode", m[2], number)
		}
	}
	return report
}

func (c *console) readStart() {
	switch line := c.lines.Line; {
	case strings.Contains(line, "Benchmarking model:"):
		c.fellBack, c.serverCounts = false, false
	case strings.Contains(line, "Falling back to 'gpt2'"):
		c.fellBack = true
	case strings.Contains(line, "Warmup") && strings.Contains(line, "(Server: "):
		c.serverCounts = true
	}
}
