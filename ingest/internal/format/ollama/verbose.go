package ollama

import (
	"regexp"
	"strings"
	"time"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/text"
)

var (
	// timing allows a spinner or a list marker before a label, but no word, as in
	// "Average of eval rate". Only the first label can follow the reply's text.
	timing = regexp.MustCompile(`(?i)(?:(total duration)|^[^\pL]*(load duration|prompt eval cached(?: count)?|(?:prompt )?eval (?:count|duration|rate))):\s*((?:[\d+N]|-\d).*)?$`)
	// micro matches µs in any code page.
	micro = regexp.MustCompile(`(?:[^\x00-\x7f]|\?)+s$`)
)

var blocks = format.Blocks{Phrases: []string{"total duration:", "eval duration:"}, AnyCase: true, Parse: parse, Keep: isTimings}

// isTimings rejects a single line, which may be another tool's, such as "Total duration: 5s".
func isTimings(block *tree.Node) bool {
	return block.First("eval_count", "eval_duration", "prompt_eval_count", "load_duration") != nil
}

// parse ends a block with its eval rate, or where one of its labels comes again.
func parse(c *format.Console) {
	var log sessions
	for c.Scan() {
		line := strings.TrimSpace(c.Line)
		log.read(line, c.Number)
		key, value := parseTiming(line)
		if key != "" && (c.Open == nil || c.Get(key) != nil) {
			c.Start()
		}
		if key == "" || c.Unended && !strings.HasSuffix(value, "/s") {
			continue
		}
		if putTiming(c.Open.Node, key, value, c.Number); key == "eval_rate" {
			c.End()
		}
	}
	if c.Open != nil && c.Get("eval_count").Num() != 1 { // A reply of one token has no eval rate.
		c.Open.MarkCut()
	}
	c.End()
	for _, block := range c.Ended {
		log.describe(block.Node)
	}
}

func parseTiming(line string) (key, value string) {
	line = line[max(0, len(line)-200):]
	if !text.Contains(line, "duration:") && !text.Contains(line, "eval ") {
		return "", ""
	}
	m := timing.FindStringSubmatch(line)
	if m == nil {
		return "", ""
	}
	if key = grid.Fold(m[1] + m[2]); key == "prompt_eval_cached" {
		key += "_count"
	}
	return key, m[3]
}

// putTiming keeps a value that does not parse as text, for the schema to report.
func putTiming(block *tree.Node, key, value string, line int) {
	if strings.HasSuffix(key, "_duration") {
		if d, err := time.ParseDuration(micro.ReplaceAllString(strings.ReplaceAll(value, " ", ""), "us")); err == nil {
			format.PutNumber(block, key, float64(d), line)
		}
	} else if n, err := grid.Parse(value); err == nil {
		format.PutNumber(block, key, n.Value, line)
	} else if strings.HasPrefix(value, "+Inf") || strings.HasPrefix(value, "NaN") {
		return
	}
	format.PutText(block, key, value, line)
}
