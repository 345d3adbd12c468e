package report

import (
	"io"
	"math"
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
	Star         bool          `json:"star"`
	Stat         *string       `json:"stat"`
	Formula      *string       `json:"formula"`
	Setup        *string       `json:"setup"`
	Reason       *string       `json:"reason"`
	Speculation  *string       `json:"speculation"`
}

type jsonLayer struct {
	Metric    string        `json:"metric"`
	Stat      *string       `json:"stat"`
	Unit      string        `json:"unit"`
	Workload  *string       `json:"workload"`
	Verdict   string        `json:"verdict"`
	Standings jsonStandings `json:"standings"`
	Caveats   []string      `json:"caveats"`
	Rows      []string      `json:"rows"`
	Columns   []string      `json:"columns"`
	Cells     []jsonCell    `json:"cells"`
	// More holds a view's further metrics.
	More []jsonLayer `json:"more,omitempty"`
}

func dimensionNames(dims []compare.Dimension) []string {
	return lo.Map(dims, func(d compare.Dimension, _ int) string { return d.Name })
}

type jsonStandings struct {
	Form        compare.Form   `json:"form"`
	Leaders     [][]string     `json:"leaders"`
	Reference   *[]string      `json:"reference"`
	Contests    int            `json:"contests"`
	Rivals      []jsonRival    `json:"rivals"`
	Exception   *jsonException `json:"exception"`
	AlsoDiffers []string       `json:"also_differs"`
}

type jsonRival struct {
	Name     []string `json:"name"`
	Ratio    *float64 `json:"ratio"`
	Min      *float64 `json:"min"`
	Max      *float64 `json:"max"`
	Contests int      `json:"contests"`
	BestIn   int      `json:"best_in"`
}

type jsonException struct {
	Field   string     `json:"field"`
	Values  []string   `json:"values"`
	Leaders [][]string `json:"leaders"`
}

func standingsData(s *compare.Standings, rivals []compare.Dimension) jsonStandings {
	name := func(r *compare.Rival, _ int) []string { return compare.Texts(rivals, r.Result) }
	finite := func(ratio float64) *float64 {
		if math.IsInf(ratio, 0) {
			return nil
		}
		return &ratio
	}
	out := jsonStandings{Form: s.Form, Leaders: lo.Map(s.Leaders, name), Contests: s.Contests,
		AlsoDiffers: lo.Map(s.AlsoDiffers, func(d compare.Confounder, _ int) string { return d.Name })}
	if s.Reference != nil {
		out.Reference = new(name(s.Reference, 0))
	}
	for _, r := range s.Rivals {
		rival := jsonRival{Name: name(r, 0), Contests: r.Contests, BestIn: r.BestIn}
		if n := len(r.Ratios); n > 0 {
			rival.Ratio, rival.Min, rival.Max = finite(r.Ratio), finite(r.Ratios[0]), finite(r.Ratios[n-1])
		}
		out.Rivals = append(out.Rivals, rival)
	}
	if e := s.Exception; e != nil {
		values := lo.Map(e.At, func(r *compare.Result, _ int) string { return e.Field.TextOf(r) })
		out.Exception = &jsonException{e.Field.Name, values, lo.Map(e.Leaders, name)}
	}
	return out
}

func layerData(l *show.Card) jsonLayer {
	t := l.Table
	out := jsonLayer{
		Metric: l.Measure.Metric, Stat: orNull(l.Measure.Stat), Unit: schema.Define(l.Measure.Metric).Unit,
		Verdict: l.Verdict.String(), Standings: standingsData(&l.Standings, t.Query.Rivals()),
		Caveats: slices.Concat(l.Lines, l.Footnotes), Rows: dimensionNames(t.Query.Rows), Columns: dimensionNames(t.Query.Columns),
	}
	if w := l.Layer.Workload; w != (compare.Workload{}) {
		out.Workload = orNull(w.Describe(compare.Representatives(t.Results)...))
	}
	inRow, inColumn := l.BestAmong(true), l.BestAmong(false)
	for i, row := range t.Rows {
		for j, column := range t.Columns {
			c := l.Cell(i, j)
			setup, _ := show.CellSetup(c)
			cell := jsonCell{Row: compare.Texts(t.Query.Rows, row.Result), Column: compare.Texts(t.Query.Columns, column.Result), State: c.State,
				Best: inRow[c.Value], BestInColumn: inColumn[c.Value], Star: c.Star, Setup: orNull(setup), Reason: orNull(c.Reason)}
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

func gridJSON(w io.Writer, a *show.Answer) error {
	layers := lo.Map(a.Cards, func(c *show.Card, _ int) jsonLayer { return layerData(c) })
	layers[0].More = layers[1:]
	return writeJSON(w, &layers[0])
}

// gridCSV writes a line for each cell, so that no figure loses its state or its run.
func gridCSV(w io.Writer, a *show.Answer) error {
	number := func(v *float64) string {
		if v == nil {
			return ""
		}
		return strconv.FormatFloat(*v, 'f', -1, 64)
	}
	t := a.Table
	rows := [][]string{slices.Concat(dimensionNames(t.Query.Rows), dimensionNames(t.Query.Columns),
		[]string{"metric", "stat", "unit", "state", "value", "run", "repeats", "min", "max", "best", "setup", "reason", "speculation",
			"shared_workload", "star"})}
	for _, card := range a.Cards {
		data := layerData(card)
		for _, c := range data.Cells {
			rows = append(rows, slices.Concat(c.Row, c.Column, []string{
				data.Metric, lo.FromPtr(c.Stat), data.Unit, string(c.State), number(c.Value), lo.FromPtr(c.Run),
				strconv.Itoa(c.Repeats), number(c.Min), number(c.Max),
				strconv.FormatBool(c.Best), lo.FromPtr(c.Setup), lo.FromPtr(c.Reason), lo.FromPtr(c.Speculation), lo.FromPtr(data.Workload),
				strconv.FormatBool(c.Star),
			}))
		}
	}
	return export.Cells(w, rows)
}
