package trtllm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
)

var (
	labels    = format.Labels(setupFields, figures, decodeFigures)
	program   = format.Line("trtllm-bench ", `trtllm-bench `)
	titleLine = format.Line("= ", `^= ([A-Z][A-Z +]+[A-Z])(?: \((.+)\))?$`)
	// logPrefix is what a job scheduler or a container puts before every line.
	logPrefix   = regexp.MustCompile(`^(?:\d+: |\S+ +\| |\d{4}-\d\d-\d\dT\S+ )`)
	stampLine   = format.Line("] [TRT-LLM]", `^\[(\d\d)/(\d\d)/(\d{4})-(\d\d:\d\d:\d\d)\] \[TRT-LLM\]`)
	machineLine = format.Line(", memory ", `^([^,]+), memory `)
	wholeFigure = regexp.MustCompile(`\.\d{4}$`)
)

const (
	requestRate  = "Request Throughput (req/sec):"
	machineTitle = "MACHINE DETAILS"
)

// hasFigures rejects a manual's outline of a report.
func hasFigures(block *tree.Node) bool { return len(block.Get("performance").Floats()) > 0 }

type parser struct {
	*format.Console
	// titles lists the open report's sections. section is the current one, or "".
	titles  []string
	section string
}

func parse(c *format.Console) {
	for p := (parser{Console: c}); c.Scan(); {
		if c.Line = strings.TrimSpace(c.Line); p.section != "" || strings.Contains(c.Line, "= ") {
			c.Line = strings.TrimSpace(logPrefix.ReplaceAllString(c.Line+" ", ""))
		}
		switch {
		case len(c.Line) > format.LongestLine:
		case c.Is(titleLine):
			p.startSection(c.Match[1], c.Match[2])
		case c.ReadCommand(program), strings.HasPrefix(c.Line, "```"), strings.HasPrefix(c.Line, "#"):
			p.section = ""
		case c.Is(stampLine):
			c.Call.Note("log time", c.Match[3]+"-"+c.Match[1]+"-"+c.Match[2]+"T"+c.Match[4])
		case c.Unended && !wholeFigure.MatchString(c.Line):
		case strings.HasPrefix(c.Line, requestRate) && (p.section == "" || c.Get("performance/request_throughput_req_s") != nil):
			p.startSection("PERFORMANCE OVERVIEW", "") // It was pasted without its title.
			p.readField()
		case p.section == machineTitle && c.Is(machineLine):
			c.PutText("machine/name", c.Match[1])
		case p.section != "":
			p.readField()
		}
	}
}

func (p *parser) startSection(title, mode string) {
	first := title == "ENGINE DETAILS" || strings.HasSuffix(title, " BACKEND")
	// The machine's section may stand before the first.
	if p.Open == nil || slices.Contains(p.titles, title) || len(p.titles) > 50 ||
		(first && !slices.Equal(p.titles, []string{machineTitle})) || (title == machineTitle && p.Get("performance") != nil) {
		p.Start()
		p.titles = nil
		p.PutText("date", p.Open.Call.Value("log time"))
		if limit := p.Open.Call.Value("concurrency"); grid.IsNumber(limit) {
			p.Put("request_info/concurrency", limit)
		}
	}
	p.titles, p.section = append(p.titles, title), title
	if model := p.Open.Call.Value("model", "m"); !first && title != machineTitle && p.Get("engine") == nil && model != "" {
		p.PutText("engine/model", model) // The section that names the model was not kept.
	}
	switch {
	case title == "ENGINE DETAILS":
		p.PutText("engine/backend", "TRT")
	case first:
		p.PutText("engine/backend", strings.TrimSuffix(title, " BACKEND"))
	case title == "THROUGHPUT OVERVIEW": // The first releases of `latency` sent one request at a time.
		p.Put("request_info/concurrency", "1")
	case title == "DECODING STATISTICS":
		p.PutText("decoding_stats/mode", mode)
	}
}

func (p *parser) readField() {
	label, value, _ := strings.Cut(p.Line, ":")
	key, value := grid.Fold(label), strings.TrimSpace(value)
	if p.section == "THROUGHPUT OVERVIEW" {
		key = strings.Replace(key, "total_token", "token", 1) // Here the "total" counts output alone.
	}
	if key == "token_throughput_tokens_sec" { // The releases that print this have no limit on concurrency.
		p.Put("request_info/concurrency", p.Get("request_info/num_requests").Text())
	}
	tag, stat, _ := strings.Cut(key, "_")
	switch path, stats := labels[key], labels[tag+"_*"]; {
	case stats != "" && strings.HasPrefix(label, "[") && !strings.Contains(stat, "_"): // As in "[TTFT] P90: 12.5".
		p.Put(strings.Replace(stats, "*", stat, 1), value)
	case path != "" && !strings.HasPrefix(path, "engine/"):
		p.Put(path, value)
	case path != "" && p.Get("performance") == nil && value != "None":
		p.PutText(path, strings.TrimPrefix(value, "QuantAlgo."))
	}
}
