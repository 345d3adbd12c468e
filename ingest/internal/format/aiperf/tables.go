package aiperf

import (
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
)

var shape = grid.Shape{
	Hint:   "metric",
	Accept: func(t *grid.Table) bool { return t.Has("metric", "avg") || t.Has("metric", "value") },
	Row:    func(_ *grid.Table, cells []string) bool { return slices.ContainsFunc(cells, grid.IsNumber) },
}

func hasTables(in *format.Input) bool {
	if (in.Mentions("request latency (") || in.Mentions("error request count")) && in.HasTable(shape) {
		return true
	}
	if !in.Mentions("p99") {
		return false
	}
	tables := grid.Find(in.Text, shape)
	return len(tables) == 1 && tables[0].Rows == nil // An empty export has only a header.
}

// maxMetrics limits the rows read; real summaries have far fewer.
const maxMetrics = 1000

// tableSummaries reads a CSV: a table of statistics, then one of single values.
// A further table of statistics starts another summary.
func tableSummaries(in *format.Input, out *format.Output) (results []*format.Result, form string) {
	if in.Best(likeness) >= format.Sure {
		return nil, "" // A log's tables repeat its JSON.
	}
	all := tree.NewArray(1)
	var root *tree.Node
	for _, t := range out.Tables(in, shape) {
		if t.Column("gpu_index", "gpu", "gpu_name", "endpoint") >= 0 || len(t.Rows) == 0 {
			continue
		}
		if root == nil || t.Column("avg") >= 0 {
			root = all.Append(tree.NewObject(t.Header.Line))
			results = append(results, &format.Result{Node: root})
		}
		for _, row := range t.Rows[:min(len(t.Rows), maxMetrics)] {
			// Every figure has two decimals, so a last one with fewer was truncated.
			if last := row.Cell(len(row.Cells) - 1); row.Unended && grid.IsNumber(last) && strings.LastIndexAny(last, ".,") != max(0, len(last)-3) {
				row.Cut = true
			}
			if !readRow(out, t, row, root) && !row.Cut {
				results[root.Index()].Node = nil
			}
		}
	}
	for _, r := range results {
		if len(r.Items()) == 0 {
			r.Node = nil
		} else if r.First("request_throughput", "error_request_count") == nil {
			r.Put("cut_off", tree.NewBool(true, r.Line()))
		}
	}
	return results, "csv"
}

// readRow reads a row such as "Request Latency (ms)", and reports whether it is valid.
func readRow(out *format.Output, t *grid.Table, row grid.Row, root *tree.Node) bool {
	if !out.Aligned(t, row, true) {
		return false
	}
	name, unit := row.Cell(t.Column("metric")), ""
	if at := strings.LastIndexByte(name, '('); at >= 0 {
		name, unit = name[:at], strings.ToLower(strings.Trim(name[at:], "(). "))
	}
	tag := strings.Replace(grid.Fold(name), "minimum_request", "min_request", 1)
	if root.Get(tag) != nil || len(root.Items()) == maxMetrics {
		return true
	}
	metric := tree.NewObject(row.Line)
	metric.Put("unit", tree.NewString(unit, row.Line))
	for i, key := range t.Keys[:min(len(t.Keys), 100)] {
		if key == "value" {
			key = "avg"
		}
		if format.StatName(key) == "" {
			continue
		}
		n, ok := out.Cell(t, row, i, false)
		if !ok {
			return false
		}
		format.PutNumber(metric, key, n.Value, row.Line)
	}
	root.Put(tag, metric)
	return true
}
