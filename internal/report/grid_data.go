package report

import (
	"io"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/export"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

type jsonCell struct {
	Row          []string      `json:"row"`
	Column       []string      `json:"column"`
	State        compare.State `json:"state"`
	Value        *float64      `json:"value"`
	Run          *string       `json:"run"`
	Repeats      int           `json:"repeats"`
	Min          *float64      `json:"min"`
	Max          *float64      `json:"max"`
	Best         bool          `json:"best"`
	BestInColumn bool          `json:"best_in_column"`
	Stat         *string       `json:"stat"`
	Formula      *string       `json:"formula"`
	Setup        *string       `json:"setup"`
	Reason       *string       `json:"reason"`
	Speculation  *string       `json:"speculation"`
}

type jsonLayer struct {
	Metric   string     `json:"metric"`
	Stat     *string    `json:"stat"`
	Unit     string     `json:"unit"`
	Workload *string    `json:"workload"`
	Verdict  string     `json:"verdict"`
	Caveats  []string   `json:"caveats"`
	Rows     []string   `json:"rows"`
	Columns  []string   `json:"columns"`
	Cells    []jsonCell `json:"cells"`
	// More holds a view's further metrics.
	More []jsonLayer `json:"more,omitempty"`
}

func dimensionNames(dims []compare.Dimension) []string {
	return lo.Map(dims, func(d compare.Dimension, _ int) string { return d.Name })
}

func layerData(t *compare.Table, l *compare.Layer) jsonLayer {
	out := jsonLayer{
		Metric: l.Measure.Metric, Stat: orNull(l.Measure.Stat), Unit: schema.Define(l.Measure.Metric).Unit,
		Workload: orNull(show.LayerWorkload(l)), Verdict: show.Layer(l).String(), Caveats: show.LayerCaveats(l),
		Rows: dimensionNames(t.Query.Rows), Columns: dimensionNames(t.Query.Columns),
	}
	for i, row := range t.Rows {
		for j, column := range t.Columns {
			c := l.Cell(i, j)
			cell := jsonCell{Row: row.Texts, Column: column.Texts, State: c.State, Best: c.Best, BestInColumn: c.BestInColumn, Setup: orNull(show.CellName(c)), Reason: orNull(c.Reason)}
			if c.Result != nil {
				cell.Run = &c.Result.Run.ID
			}
			if c.State == compare.Failed {
				cell.Reason = new(show.Failure(c.Result))
			}
			if v := c.Value; v != nil {
				cell.Value, cell.Run, cell.Repeats, cell.Min, cell.Max = &v.Metric.Value, &v.Run.ID, v.Repeats, &v.Min, &v.Max
				cell.Stat, cell.Formula, cell.Speculation = &v.Metric.Stat, orNull(v.Metric.Formula), orNull(show.Speculation(v.Entry))
			}
			if out.Stat == nil && c.State == compare.Measured {
				out.Stat = cell.Stat
			}
			out.Cells = append(out.Cells, cell)
		}
	}
	return out
}

func gridJSON(w io.Writer, t *compare.Table) error {
	layers := lo.Map(t.Layers, func(l *compare.Layer, _ int) jsonLayer { return layerData(t, l) })
	layers[0].More = layers[1:]
	return writeJSON(w, &layers[0])
}

// gridCSV writes a line for each cell, so that no figure loses its state or its run.
func gridCSV(w io.Writer, t *compare.Table) error {
	number := func(v *float64) string {
		if v == nil {
			return ""
		}
		return strconv.FormatFloat(*v, 'f', -1, 64)
	}
	rows := [][]string{slices.Concat(dimensionNames(t.Query.Rows), dimensionNames(t.Query.Columns),
		[]string{"metric", "stat", "unit", "state", "value", "run", "repeats", "min", "max", "best", "setup", "reason", "speculation", "shared_workload"})}
	for _, l := range t.Layers {
		data := layerData(t, l)
		for _, c := range data.Cells {
			rows = append(rows, slices.Concat(c.Row, c.Column, []string{
				data.Metric, lo.FromPtr(c.Stat), data.Unit, string(c.State), number(c.Value), lo.FromPtr(c.Run), strconv.Itoa(c.Repeats), number(c.Min), number(c.Max),
				strconv.FormatBool(c.Best), lo.FromPtr(c.Setup), lo.FromPtr(c.Reason), lo.FromPtr(c.Speculation), lo.FromPtr(data.Workload),
			}))
		}
	}
	return export.Cells(w, rows)
}
