// Package perplexity reads the log of llama-perplexity. One pass over a text is
// one run, whose only figure is its perplexity.
package perplexity

import (
	"path"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "llama-perplexity".
var Reader = &format.Tool{Format: "llama-perplexity", Blocks: format.Blocks{
	Phrases: []string{"Final estimate: PPL", "Mean PPL(Q)", "calculating perplexity over "}, Parse: parse, Keep: complete, Last: "ppl",
}}

var fields = []format.Field{
	{Name: "settings.context", At: "n_ctx"}, {Name: "Standard error", At: "ppl_error"},
	{Name: "Perplexity of the base model", At: "ppl_base", Labels: "mean_ppl_base"},
	{Name: "Mean KL divergence from it", At: "kld", Labels: "mean_kld"},
	{Name: "Same top token, %", At: "same_top", Labels: "same_top_p"},
}

func read(d *format.Draft, row *tree.Node, start *llamalog.Start) {
	chunks, context := row.Get("chunks"), row.Get("n_ctx")
	if d.Workload.Task = schema.Scoring; chunks != nil && context != nil {
		d.Workload.Suite = chunks.Text() + " chunks of " + context.Text() + " tokens"
	}
	d.Add(schema.Metric{Name: schema.Perplexity, Suite: d.Workload.Suite, N: chunks.Count()}, row.Get("ppl"), format.AsIs)
	d.Describe(row, fields...)
	start.Describe(d, 512)
	if file := start.Command.Value("-f", "--file"); file != "" {
		d.Dataset(path.Base(strings.ReplaceAll(file, `\`, "/")))
	}
	d.Recompute(row.Get("ppl"), row.First("other_estimate", "estimate").Num(), "the estimate after the last chunk", schema.Perplexity)
}

var (
	firstLine = format.Line(" chunks, ",
		`(?:perplexity: calculating perplexity|kl_divergence: computing) over (?P<chunks>\d+) chunks, (?:n_ctx=(?P<n_ctx>\d+),)?`)
	// finalLine has the counts in ik_llama.cpp. Its fourth group is the ±.
	finalLine = format.Line("PPL", `(?:Final estimate: PPL(?: over (?P<chunks>\d+) chunks for n_ctx=(?P<n_ctx>\d+))? =|Mean PPL\(Q\) +:)`+
		` +(?P<ppl>\d[\d.,]*\d)(?: +(\+/-|±|\?+|[^\x00-\x7f]+) +(?P<ppl_error>\d[\d.,]*)?)?`)
	otherLine = format.Line(": ", `(Mean PPL\(base\)|Mean +KLD|Same top p) *: +(\d[\d.,]*) `)
	estimate  = regexp.MustCompile(`\[(\d+)\](\d+[.,]\d+),`)
	labels    = format.Labels(fields)
)

func parse(c *format.Console) {
	var log llamalog.Starts
	var start *llamalog.Start // That of the open pass.
	begin := func() {
		if c.Open != nil && c.Open.First("ppl", "estimate") != nil && start == log.Current() {
			log = llamalog.Starts{} // The program makes one pass, so this one has no log of its own.
		}
		c.Start()
		own := log.Current()
		start, c.Open.Draft = own, func(d *format.Draft, r *format.Result) { read(d, r.Node, own) }
	}
	for c.Scan() {
		if log.Read(c.Line, c.Number); c.Is(firstLine) {
			begin()
			c.PutGroups()
		}
		if c.Open != nil && strings.Contains(c.Line, "]") {
			all := estimate.FindAllStringSubmatch(c.Line[max(0, len(c.Line)-format.LongestLine):], -1)
			if all != nil && c.Get("ppl") != nil && c.Get("estimate") != nil {
				begin() // Another pass was pasted without its first line.
			} else if last := lo.LastOrEmpty(all); last != nil && last[1] == c.Get("chunks").Text() {
				if c.Get("estimate") != nil { // The lines are mixed with another pass's, and the figure disagrees with one of them.
					c.Put("other_estimate", last[2])
				}
				c.Put("estimate", last[2])
			}
		}
		if c.Is(finalLine) {
			if c.Open == nil || c.Get("ppl") != nil || start != log.Current() {
				begin()
			}
			if c.Match[4] != "" || !c.Unended { // Or the figure may be cut.
				c.PutGroups()
			}
		} else if c.Get("ppl") != nil && c.Is(otherLine) {
			c.Put(labels[grid.Fold(c.Match[1])], c.Match[2])
		}
	}
}

// complete gives its figure to a pass of a build of 2023, which ends with the last chunk's estimate.
func complete(pass *tree.Node) bool {
	format.PutNumber(pass, "ppl", pass.Get("estimate").Num(), pass.Get("estimate").Line())
	return true
}
