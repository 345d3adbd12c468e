package export

import (
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

var csvHeader = "id," + strings.Join(lo.Map(schema.FactFields(), func(f schema.Field, _ int) string { return f.Name }), ",") + ",status,duplicate_of," +
	"task,suite,input_tokens,output_tokens,depth,concurrency,rate,settings,file," +
	"metric,stat,case,clock,value,unit,n,min,max,stdev,quality_suite,taint,cohort,rank,pointer,line\n"

// metricCells is how many of the header's columns describe the metric.
const metricCells = 16

// row builds a CSV line. Each cell is followed by a comma.
type row []byte

// CSV writes one line for each figure, and one for a run that has none. What is
// unknown is an empty cell.
func CSV(w io.Writer, archive *schema.Archive) error {
	out := append(make(row, 0, 2*bufferSize), csvHeader...)
	var setup row
	for _, r := range archive.Runs {
		setup = setup[:0]
		setup.run(r, r.Source.File)
		for i := range r.Metrics {
			if file := r.Metrics[i].File; file != "" {
				out.run(r, file)
			} else {
				out = append(out, setup...)
			}
			out.metric(&r.Metrics[i])
			out[len(out)-1] = '\n'
		}
		if len(r.Metrics) == 0 {
			out = append(append(out, setup...), strings.Repeat(",", metricCells-1)+"\n"...)
		}
		if len(out) >= bufferSize {
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	_, err := w.Write(out)
	return err
}

// run writes a run's cells, with the file that a figure stands in.
func (c *row) run(r *schema.Run, file string) {
	c.text(r.ID)
	for _, field := range schema.FactFields() {
		c.text(field.Text(r))
	}
	w := &r.Workload
	c.text(string(r.Status), r.DuplicateOf, string(w.Task), w.Suite)
	for _, n := range []*int{w.InputTokens, w.OutputTokens, w.Depth, w.Concurrency} {
		if n != nil {
			*c = strconv.AppendInt(*c, int64(*n), 10)
		}
		*c = append(*c, ',')
	}
	if w.Rate != nil {
		*c = appendFloat(*c, *w.Rate)
	}
	*c = append(*c, ',')
	settings := make([]string, len(r.Settings))
	for i, s := range r.Settings {
		settings[i] = s.Name + "=" + s.Value
	}
	c.text(strings.Join(settings, " "), file)
}

func (c *row) metric(m *schema.Metric) {
	c.text(m.Name, m.Stat, m.Case, string(m.Clock))
	c.float(m.Value, true)
	c.text(schema.Define(m.Name).Unit)
	c.count(m.N)
	c.float(m.Figure(schema.StatMin))
	c.float(m.Figure(schema.StatMax))
	c.float(m.Figure(schema.StatStdev))
	c.text(m.Suite, string(m.Taint), m.Cohort)
	c.count(m.Rank)
	c.text(m.Pointer)
	c.count(m.Line)
}

func (c *row) float(v float64, known bool) {
	if known {
		*c = appendFloat(*c, v)
	}
	*c = append(*c, ',')
}

func (c *row) count(n int) {
	if n != 0 {
		*c = strconv.AppendInt(*c, int64(n), 10)
	}
	*c = append(*c, ',')
}

// text puts an apostrophe before a cell that a spreadsheet would take for a
// formula, and quotes one that holds any separator that a spreadsheet may use.
func (c *row) text(cells ...string) {
	for _, s := range cells {
		if trimmed := strings.TrimLeft(s, " "); trimmed != "" && strings.IndexByte("=+-@\t\r\n", trimmed[0]) >= 0 {
			s = "'" + s
		}
		if needsQuotes(s) {
			s = `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
		}
		*c = append(append(*c, s...), ',')
	}
}

func needsQuotes(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == ',' || c == ';' {
			return true
		}
	}
	return false
}

// appendFloat writes the fewest digits that read back as the same number.
func appendFloat(b []byte, v float64) []byte {
	if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(b, v, 'g', -1, 64)
	}
	return strconv.AppendFloat(b, v, 'f', -1, 64)
}
