package mlx

import (
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

var (
	program = format.Line("mlx", `mlx\.launch\b|mlx_v?lm[. ](?:generate|benchmark)\b`)
	// trialLine starts a benchmark, or is one of its trials or their average.
	trialLine = format.Line("prompt_t", `(Timing with|Trial (\d+):|Averages:) +(prompt_t\w+=-?\d.*)`)
	pair      = regexp.MustCompile(`(\w+)=([\w.-]*\w)`)
	wholeLine = regexp.MustCompile(`peak_memory=\d+\.\d{3}\s*$`)
	// rateLine has no count in releases before August 2024.
	rateLine   = format.Line("tokens-per-sec", `(?:^|\W)(Prompt|Generation): +(?:(\d+) tokens, +)?(-?\d\S*) tokens-per-sec`)
	memoryLine = format.Line("Peak memory:", `Peak memory: +(?P<peak_memory>-?\d\S*) GB`)
	batchLine  = format.Line("[batch_generate]", `Finished processing \d+/(\d+)`)
)

func parse(c *format.Console) {
	for c.Scan() {
		switch {
		case len(c.Line) > format.LongestLine:
		case c.Is(trialLine) && (!c.Unended || wholeLine.MatchString(c.Line)):
			readTrial(c, c.Match[1] == "Timing with", c.Match[2], c.Match[3])
		case c.Is(rateLine):
			readRate(c, strings.ToLower(c.Match[1]), c.Match[2], c.Match[3])
		case c.Open != nil && c.Is(memoryLine):
			c.PutGroups()
			c.End()
		case c.Is(batchLine):
			c.Call.Note("finished batch", c.Match[1])
		default:
			c.Call.Headed = c.Call.Headed || strings.HasPrefix(c.Line, "##")
			c.ReadCommand(program)
		}
	}
}

func readTrial(c *format.Console, first bool, trial, pairs string) {
	if first || c.Get("trials") == nil || c.Get("generation_tps") != nil {
		c.Start()
		c.Open.Put("trials", tree.NewArray(c.Number))
		if call := &c.Open.Call; !first { // The line with the workload was not kept, so the command gives it.
			c.Put("prompt_tokens", call.CountOr(512, "prompt_tokens", "p").Text())
			c.Put("generation_tokens", call.CountOr(1024, "generation_tokens", "g").Text())
			c.Put("batch_size", call.CountOr(1, "batch_size", "b").Text())
		}
	}
	into := c.Open.Node
	if trial != "" {
		into = c.Get("trials").Append(tree.NewObject(c.Number))
		format.PutFigure(into, "trial", trial, c.Number)
	}
	for _, m := range pair.FindAllStringSubmatch(pairs, 20) {
		format.PutFigure(into, m[1], m[2], c.Number)
	}
}

func readRate(c *format.Console, phase, tokens, rate string) {
	if phase == "prompt" || c.Open == nil || c.Open.First("trials", "generation_tps") != nil {
		if c.Start(); strings.Contains(c.Line, "[batch_generate]") {
			c.Open.Put("batched", tree.NewBool(true, c.Number))
			c.Put("batch_size", c.Open.Call.Value("finished batch"))
		} else {
			c.Put("batch_size", "1")
		}
	}
	c.Put(phase+"_tokens", tokens)
	c.Put(phase+"_tps", rate)
}
