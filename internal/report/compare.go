package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// factors returns the workload and the factors of runs.
func factors(runs []*schema.Run) []compare.Factor {
	workload := compare.Factor{Name: "workload"}
	for _, r := range runs {
		w := compare.WorkloadOf(r)
		alike := lo.Filter(runs, func(o *schema.Run, _ int) bool { return compare.WorkloadOf(o) == w })
		workload.Values = append(workload.Values, w.Describe(alike...))
	}
	return append([]compare.Factor{workload}, compare.Factors(runs...)...)
}

// Compare writes ranked runs side by side, as "text", "markdown" or "json": first what differs, then
// the figures against those of the first run. Cases of a figure that the runs also
// have as a whole are left out of a table unless allCases is set.
func Compare(w io.Writer, runs []*schema.Run, rows []compare.Row, allCases bool, format string) error {
	if format == "json" {
		return compareJSON(w, runs, rows)
	}
	head := append([]string{""}, handles(runs)...)
	reference := head[1]
	for i, r := range runs {
		head[i+1] = bracketed(head[i+1], compare.Exclusion(r))
	}
	cells, notes := factorRows(runs)
	var spreadUnknown, pooled string
	for _, row := range rows {
		if allCases || row.Case == "" || !slices.ContainsFunc(rows, func(o compare.Row) bool { return o.Name == row.Name && o.Case == "" }) {
			cells = append(cells, figureRow(runs, row))
			for i, v := range row.Values {
				if row.Pair(i).SpreadUnknown {
					spreadUnknown = "Where the spread between repeats is unknown, any gap over 2% counts."
				}
				if v != nil && v.Repeats > 1 {
					pooled = "A figure with a count of runs is the median of that setup's repeats."
				}
			}
		}
	}
	notes = append(notes, show.Join(" ", "Ratios are against "+reference+"; above 1× is better.", spreadUnknown, pooled))
	decode := &schema.Metric{Name: schema.DecodeTPS}
	for i, r := range runs[1:] {
		first, other := compare.Entry{Run: runs[0], Metric: decode}, compare.Entry{Run: r, Metric: decode}
		notes = append(notes, show.SpeculationCaveat(first, other, reference, head[i+2]))
	}
	d := newDocument(format)
	d.table(head, cells)
	for _, note := range notes {
		d.paragraph(note)
	}
	return d.write(w)
}

// handles returns short names, or whole ids if two of those are equal.
func handles(runs []*schema.Run) []string {
	names := lo.Map(runs, func(r *schema.Run, _ int) string { return show.Handle(r) })
	if len(lo.Uniq(names)) < len(names) {
		return ids(runs)
	}
	return names
}

func ids(runs []*schema.Run) []string {
	return lo.Map(runs, func(r *schema.Run, _ int) string { return r.ID })
}

// factorRows has a row for each factor that differs, and notes on the others.
func factorRows(runs []*schema.Run) (rows [][]string, notes []string) {
	var same, blank []string
	for _, f := range factors(runs) {
		name := show.Factor(f.Name)
		switch {
		case f.Same():
			same = append(same, name+" "+show.Short(f.Values[0], 2*maxName))
		case f.Blank():
			blank = append(blank, name)
		default:
			row := []string{name}
			for _, v := range f.Values {
				row = append(row, show.Short(cmp.Or(v, "not recorded"), maxName))
			}
			rows = append(rows, row)
		}
	}
	if len(same) > 0 {
		notes = append(notes, "The same in all: "+strings.Join(same, "; ")+".")
	}
	if len(blank) > 0 {
		notes = append(notes, "Recorded for none: "+strings.Join(blank, ", ")+".")
	}
	return rows, notes
}

func figureRow(runs []*schema.Run, row compare.Row) []string {
	shared := ""
	bases := lo.Map(lo.Compact(row.Values), func(v *compare.Value, _ int) string { return show.Basis(v.Metric) })
	if len(lo.Uniq(bases)) == 1 {
		shared = bases[0]
	}
	cells := []string{bracketed(show.Heading(row.Name), show.Join(", ", row.Case, shared))}
	for i, v := range row.Values {
		if v == nil {
			cells = append(cells, show.Absence(runs[i], row.Name))
			continue
		}
		m, note := v.Metric, show.Verdict(row.Pair(i))
		if row.Pair(i).Reason != string(m.Taint) {
			note = show.Join("; ", string(m.Taint), note)
		}
		if shared == "" {
			note = show.Join("; ", show.Basis(m), note)
		}
		cells = append(cells, bracketed(show.Value(m.Name, m.Value), show.Join("; ", show.Repeats(v), note)))
	}
	return cells
}

type jsonFactor struct {
	Name   string    `json:"name"`
	State  string    `json:"state"`
	Values []*string `json:"values"`
}

type jsonFigure struct {
	Value   float64      `json:"value"`
	Stat    string       `json:"stat"`
	Clock   schema.Clock `json:"clock"`
	Outcome *string      `json:"outcome"`
	Ratio   *float64     `json:"ratio"`
	Reason  *string      `json:"reason"`
	Run     string       `json:"run"`
	Repeats int          `json:"repeats"`
	Min     float64      `json:"min"`
	Max     float64      `json:"max"`
}

type jsonRow struct {
	Name    string        `json:"name"`
	Unit    string        `json:"unit"`
	Case    *string       `json:"case"`
	Suite   *string       `json:"suite"`
	Figures []*jsonFigure `json:"figures"`
}

// compareJSON writes the whole comparison of ranked runs, with null for what is
// unknown or absent.
func compareJSON(w io.Writer, runs []*schema.Run, rows []compare.Row) error {
	doc := struct {
		Runs    []string     `json:"runs"`
		Factors []jsonFactor `json:"factors"`
		Metrics []jsonRow    `json:"metrics"`
	}{Runs: ids(runs)}
	for _, f := range factors(runs) {
		out := jsonFactor{f.Name, "unknown", lo.Map(f.Values, func(v string, _ int) *string { return orNull(v) })}
		if f.Same() {
			out.State = "same"
		} else if f.Differs() {
			out.State = "differs"
		}
		doc.Factors = append(doc.Factors, out)
	}
	for _, row := range rows {
		out := jsonRow{row.Name, schema.Define(row.Name).Unit, orNull(row.Case), orNull(row.Suite), make([]*jsonFigure, len(runs))}
		for i, v := range row.Values {
			if p := row.Pair(i); v != nil {
				out.Figures[i] = &jsonFigure{v.Metric.Value, v.Metric.Stat, v.Metric.Clock, orNull(string(p.Outcome)), orNull(p.Gain), orNull(p.Reason),
					v.Run.ID, v.Repeats, v.Min, v.Max}
			}
		}
		doc.Metrics = append(doc.Metrics, out)
	}
	return writeJSON(w, &doc)
}
