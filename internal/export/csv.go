package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// The columns that follow a run's id and facts: those of the run, and those of one figure.
const (
	runColumns    = "status,duplicate_of,task,suite,input_tokens,output_tokens,depth,concurrency,rate,settings"
	metricColumns = "file,metric,stat,case,clock,value,unit,n,min,max,stdev,quality_suite,taint,cohort,rank,pointer,line"
)

// CSV writes one line for each figure, and one for a run that has none. What is
// unknown is an empty cell.
func CSV(w io.Writer, archive *schema.Archive) error {
	out := bufio.NewWriterSize(w, bufferSize) // It keeps its first error for Flush.
	facts := lo.Map(schema.FactFields(), func(f schema.Field, _ int) string { return f.Name })
	fmt.Fprintf(out, "id,%s,%s,%s\n", strings.Join(facts, ","), runColumns, metricColumns)
	var setup, figure row
	for _, r := range archive.Runs {
		setup = setup[:0].run(r)
		for i := range r.Metrics {
			figure = append(figure[:0], setup...).metric(r, &r.Metrics[i])
			figure.writeTo(out)
		}
		if len(r.Metrics) == 0 {
			setup.text(r.Source.File).text(make([]string, strings.Count(metricColumns, ","))...).writeTo(out)
		}
	}
	return out.Flush()
}

// Cells writes rows of text as CSV, guarded against formulas as the export's are.
func Cells(w io.Writer, rows [][]string) error {
	out := bufio.NewWriter(w)
	for _, cells := range rows {
		row{}.text(cells...).writeTo(out)
	}
	return out.Flush()
}

// A row is cells, each with a comma after it.
type row []byte

func (w row) writeTo(out *bufio.Writer) { _, _ = out.Write(append(w[:max(len(w)-1, 0)], '\n')) }

func (w row) run(r *schema.Run) row {
	w = w.text(r.ID)
	for _, field := range schema.FactFields() {
		w = w.text(field.Text(r))
	}
	w = w.text(string(r.Status), r.DuplicateOf)
	for _, field := range schema.WorkloadFields() {
		if field.Name != schema.FieldDataset {
			w = w.text(field.Text(r))
		}
	}
	settings := lo.Map(r.Settings, func(s schema.Setting, _ int) string { return s.Name + "=" + s.Value })
	return w.text(strings.Join(settings, " "))
}

func (w row) metric(r *schema.Run, m *schema.Metric) row {
	w = w.text(cmp.Or(m.File, r.Source.File), m.Name, m.Stat, m.Case, string(m.Clock))
	w = w.float(m.Value, true).text(schema.Define(m.Name).Unit).count(m.N)
	w = w.float(m.Figure(schema.StatMin)).float(m.Figure(schema.StatMax)).float(m.Figure(schema.StatStdev))
	return w.text(m.Suite, string(m.Taint), m.Cohort).count(m.Rank).text(m.Pointer).count(m.Line)
}

// text puts an apostrophe before a cell that a spreadsheet would take for a formula. Unlike
// encoding/csv, it quotes one that holds any separator that a spreadsheet may use.
func (w row) text(cells ...string) row {
	for _, cell := range cells {
		if trimmed := strings.TrimLeft(cell, " "); trimmed != "" && strings.IndexByte("=+-@\t\r\n", trimmed[0]) >= 0 {
			cell = "'" + cell
		}
		for _, c := range []byte(cell) {
			if c < ' ' || c == '"' || c == ',' || c == ';' {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
				break
			}
		}
		w = append(append(w, cell...), ',')
	}
	return w
}

// float has the fewest digits that read back as the same number.
func (w row) float(v float64, known bool) row {
	if size := math.Abs(v); known && size != 0 && (size < 1e-6 || size >= 1e21) {
		w = strconv.AppendFloat(w, v, 'g', -1, 64)
	} else if known {
		w = strconv.AppendFloat(w, v, 'f', -1, 64)
	}
	return append(w, ',')
}

func (w row) count(n int) row {
	if n != 0 {
		w = strconv.AppendInt(w, int64(n), 10)
	}
	return append(w, ',')
}
