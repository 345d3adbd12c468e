package benchy

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
)

var shape = grid.Shape{
	Hint:   "ppt",
	Accept: func(t *grid.Table) bool { return t.Has("test", "est_ppt_ms") || t.Has("test_name", "est_ppt_mean") },
	Row: func(t *grid.Table, cells []string) bool {
		// A row whose label is garbled is still a row, to be reported.
		return slices.ContainsFunc(cells, func(cell string) bool { return len(cell) < 100 && label.MatchString(cell) }) ||
			(len(cells) == len(t.Keys) && slices.ContainsFunc(cells, grid.IsNumber) && !grid.Summary(cells))
	},
}

// label matches pp2048, tg32 @ d4096 (c4) and ctx_pp @ d4096, after any prompt's name.
var label = regexp.MustCompile(`(?i)^(?:(\S+) +)?(ctx_)?(pp|tg)(\d{0,9})(?: *@ *d(\d{1,9}))?(?: *\(c(\d{1,9})\))?$`)

// A test is what a row's label says.
type test struct {
	set
	phase  string
	tokens float64
}

// A set is what the pp and tg rows of the same requests share.
type set struct {
	model, prompt      string
	loading            bool
	depth, concurrency float64
}

func parseTest(t *grid.Table, row grid.Row) (test, bool) {
	m := label.FindStringSubmatch(row.Cell(t.Column("test", "test_name")))
	if m == nil {
		return test{}, false
	}
	depth, users := format.Number(cmp.Or(m[5], "0")), format.Number(cmp.Or(m[6], "1"))
	shared := set{row.Cell(t.Column("model")), m[1], m[2] != "", depth, users}
	return test{shared, strings.ToLower(m[3]), format.Number(m[4])}, true
}

// tableResults has a result for each row, so that a run has the number of its first. That of a tg row
// below its pp row is empty, as is that of a row that was reported.
func tableResults(in *format.Input, out *format.Output) (results []*format.Result, form string) {
	tables, nodes := out.Tables(in, shape), tree.NewArray(1)
	for i, report := range readReports(in.Text, tables) {
		t, draft := tables[i], func(d *format.Draft, r *format.Result) { read(d, r.Node, report) }
		form = cmp.Or(form, t.Form())
		var open test
		var node *tree.Node
		for j, row := range t.Rows {
			own, result := nodes.Append(tree.NewObject(row.Line)), &format.Result{Draft: draft}
			results = append(results, result)
			now, figures := readRow(out, t, row)
			if figures == nil {
				open = test{}
				continue
			}
			if now.phase != "tg" || open.phase != "pp" || open.set != now.set {
				node, result.Node = own, own
				describe(node, now.set)
			}
			format.PutNumber(node, map[string]string{"pp": "prompt_size", "tg": "response_size"}[now.phase], now.tokens, row.Line)
			if now.loading {
				format.PutNumber(node, "response_size", nextResponseSize(t, j), row.Line)
				format.Put(report.Node, "prefix_caching_enabled", tree.NewBool(true, row.Line))
			}
			for _, figure := range figures.Items() {
				format.Put(node, figure.Key(), figure)
			}
			if overStatedLength(now, figures) {
				format.Put(node, "stated_count", tree.NewBool(true, row.Line))
			}
			open = now
		}
	}
	return results, form
}

// overStatedLength reports a pp row of one user whose rate is over the stated length. The tool
// takes the server's count of the prompt in its place, unless that is off by over a fifth.
func overStatedLength(t test, figures *tree.Node) bool {
	const rounding = 0.0005
	counted := figures.Get("pp_throughput", "mean").Num() * figures.Get("est_ppt", "mean").Num() / 1000
	return t.concurrency == 1 && min(math.Abs(counted/t.tokens-1), math.Abs(counted/(t.tokens+t.depth)-1)) <= rounding
}

func describe(node *tree.Node, s set) {
	format.PutText(node, "model", s.model, node.Line())
	format.PutText(node, "prompt_id", s.prompt, node.Line())
	format.PutNumber(node, "context_size", s.depth, node.Line())
	format.PutNumber(node, "concurrency", s.concurrency, node.Line())
	node.Put("is_context_prefill_phase", tree.NewBool(s.loading, node.Line()))
}

// nextResponseSize finds the reply length of a loading phase, which only the
// test that follows it states.
func nextResponseSize(t *grid.Table, at int) float64 {
	for _, row := range t.Rows[at:min(at+4, len(t.Rows))] {
		if next, _ := parseTest(t, row); next.phase == "tg" && !next.loading {
			return next.tokens
		}
	}
	return math.NaN()
}

// readRow returns a row's test and series, or no series if it was reported.
func readRow(out *format.Output, t *grid.Table, row grid.Row) (test, *tree.Node) {
	now, ok := parseTest(t, row)
	if !out.Aligned(t, row, true) {
		return now, nil
	}
	if !ok {
		out.ReportCell(t, row, t.Column("test", "test_name"), "is no test such as pp2048 or tg32 @ d4096")
		return now, nil
	}
	figures := tree.NewObject(row.Line)
	for _, f := range series {
		if phase, _, _ := strings.Cut(f.At, "_"); (phase == "pp" || phase == "tg") && phase != now.phase {
			continue
		}
		headers := strings.Fields(f.Labels)
		mean, ok := out.Cell(t, row, t.Column(headers...), false)
		deviation, also := out.Cell(t, row, t.Column(strings.Replace(headers[len(headers)-1], "_mean", "_std", 1)), false)
		if !ok || !also {
			return now, nil
		}
		if !math.IsNaN(mean.Value) {
			figure := figures.Put(f.At, tree.NewObject(row.Line))
			format.PutNumber(figure, "mean", mean.Value, row.Line)
			format.PutNumber(figure, "std", mean.Spread, row.Line)
			format.PutNumber(figure, "std", deviation.Value, row.Line)
		}
	}
	acceptance := t.Column("sar", "spec_acceptance_rate")
	if share, err := t.Parse(row.Cell(acceptance), acceptance, false); err == nil {
		per := cmp.Or(map[string]float64{"%": 100}[share.Unit], 1)
		format.PutNumber(figures.Put("speculative", tree.NewObject(row.Line)), "acceptance_rate", share.Value/per, row.Line)
	}
	return now, figures
}
