package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A figure is one metric's cell.
type figure struct {
	*column
	node   *tree.Node
	unit   format.Unit
	spread float64
}

// readRow drafts a row's runs. It returns false for a valid row that has none.
func (s *sheet) readRow(node *tree.Node, row grid.Row, date schema.Fact) bool {
	figures, ok := s.fill(node, row)
	if !ok || !s.out.Valid(node, "/$defs/row") {
		return true
	}
	status := statusOf(node.Get("status").Text())
	if figures == nil && status != schema.Failed {
		return false
	}
	for _, group := range byRun(figures) {
		d := s.out.Numbered(node.Index()+1, node)
		d.Date, d.Status, d.StatusText = date, status, node.Get("status").Text()
		s.describe(d, node, row)
		if len(group) > 0 && group[0].workload != nil {
			s.separate(d, group[0].column)
		}
		measure(d, group)
	}
	return true
}

// fill puts a row's cells into its node, under the names of their fields, and
// reports whether all could be read.
func (s *sheet) fill(node *tree.Node, row grid.Row) (figures []figure, ok bool) {
	for i := range s.columns {
		c := &s.columns[i]
		if !c.numeric() {
			if cell := row.Cell(c.index); slices.Contains(textFields, c.field) && !grid.Blank(cell) {
				format.PutText(node, c.field, cell, row.Line)
			}
			continue
		}
		if c.metric() && statusOf(row.Cell(c.index)) == schema.Failed { // A cell such as "OOM" marks the run as failed.
			format.PutText(node, "status", row.Cell(c.index), row.Line)
			continue
		}
		n, unit, ok := s.number(row, c)
		switch key := c.field; {
		case !ok:
			return nil, false
		case math.IsNaN(n.Value):
		case !c.metric():
			format.PutNumber(node, key, unit.Convert(n.Value), row.Line)
		default:
			if node.Get(key) != nil {
				key += "_" + strconv.Itoa(c.index+1)
			}
			figures = append(figures, figure{c, node.Put(key, tree.NewNumber(n.Value, "", row.Line)), unit, n.Spread})
		}
	}
	return figures, true
}

// number reads a cell, whose own unit comes before its column's.
func (s *sheet) number(row grid.Row, c *column) (grid.Number, format.Unit, bool) {
	n, ok := s.out.Cell(s.Table, row, c.index, c.target() == "tokens" || c.field == "concurrency")
	if strings.EqualFold(n.Unit, "k") && c.k > 0 {
		return n, format.Unit{Per: 1 / c.k, Formula: "k × " + format.Short(c.k)}, ok
	}
	spelling := cmp.Or(n.Unit, c.unit)
	unit, known := format.ParseUnit(spelling, c.target())
	switch {
	case !ok || known || spelling == "":
		return n, unit, ok
	case strings.EqualFold(spelling, "k"):
		s.out.ReportCell(s.Table, row, c.index, "could count in 1000s or in 1024s; add k: 1000 or k: 1024 to its entry in `columns`")
	default:
		s.out.ReportCell(s.Table, row, c.index, "has a unit that does not convert to "+c.target())
	}
	return n, unit, false
}

// statusOf reads the publisher's word. One that says nothing of failure stands
// for a complete run.
func statusOf(word string) schema.Status {
	if word == "" || len(word) > 80 || word[0] <= '9' {
		return schema.Complete
	}
	parts := strings.Split(grid.Fold(word), "_")
	for i, part := range parts {
		if i > 0 && (parts[i-1] == "no" || parts[i-1] == "without") {
			continue
		}
		switch part {
		case "fail", "failed", "failure", "error", "errors", "err", "oom", "crash", "crashed", "timeout":
			return schema.Failed
		case "partial", "incomplete", "cancelled", "canceled", "aborted":
			return schema.Partial
		case "probe", "smoke", "diagnostic":
			return schema.Probe
		case "reported":
			return schema.Reported
		}
	}
	return schema.Complete
}

// byRun groups a row's figures by the run that they belong to. It returns one
// group at least.
func byRun(figures []figure) [][]figure {
	groups := [][]figure{nil}
	for _, f := range figures {
		i := slices.IndexFunc(groups, func(g []figure) bool { return g == nil || g[0].run == f.run })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	// Figures such as memory are no run of their own, but describe each of the row's.
	rest := slices.IndexFunc(groups, func(g []figure) bool {
		return !slices.ContainsFunc(g, func(f figure) bool { return f.run != "" || schema.Define(f.field).Timed })
	})
	if rest >= 0 && len(groups) > 1 {
		shared := groups[rest]
		groups = slices.Delete(groups, rest, rest+1)
		for i := range groups {
			groups[i] = append(groups[i], shared...)
		}
	}
	return groups
}

func (s *sheet) describe(d *format.Draft, node *tree.Node, row grid.Row) {
	for _, field := range schema.SetupFields() {
		*field.Fact(d.Run) = format.Spelled(node.Get(field.Name))
	}
	d.Label = node.Get("label").Text()
	d.HardwareFromAccelerator()
	w := &d.Workload
	w.Suite, w.Dataset = node.Get("suite").Text(), node.Get("dataset").Text()
	if rate := node.Get("rate"); rate.Num() > 0 {
		w.Rate = rate.FloatPtr()
	}
	setCounts(w, node)
	for _, c := range s.columns {
		switch cell := plain.Shorten(row.Cell(c.index), 2000); {
		case grid.Blank(cell) && (c.field != "setting" || !strings.EqualFold(cell, "none")):
		case c.field == "notes":
			d.Notes = append(d.Notes, cell)
		case c.field == "detail":
			d.Details = append(d.Details, schema.Detail{Name: cmp.Or(c.name, s.Header.Cell(c.index)), Value: cell, Pointer: node.Pointer()})
		case c.field == "setting":
			d.Set(c.name, s.setting(row, c), schema.FromFile)
		}
	}
}

// setting spells a switch and a number the same, however the sheet does.
func (s *sheet) setting(row grid.Row, c column) string {
	cell := row.Cell(c.index)
	switch strings.ToLower(cell) {
	case "true", "yes", "on":
		return "on"
	case "false", "no", "off":
		return "off"
	}
	if n, err := s.Number(row, c.index, true); err == nil && n.Unit == "" && slices.Contains(knownSettings, c.name) {
		if cell = tree.NewNumber(n.Value, "", 0).Text(); c.name == schema.SettingFlashAttn || c.name == schema.SettingPrefixCache {
			return cmp.Or(map[string]string{"0": "off", "1": "on"}[cell], cell)
		}
	}
	return plain.Shorten(cell, 200)
}

func setCounts(w *schema.Workload, from *tree.Node) {
	for i, count := range []**int{&w.InputTokens, &w.OutputTokens, &w.Depth, &w.Concurrency} {
		n := from.Get(countFields[i])
		if *count = cmp.Or(n.IntPtr(), *count); n.Known() && n.Num() != math.Trunc(n.Num()) && i < 2 { // An average.
			*count, w.Measured = format.RoundLength(n.Num()), true
		}
	}
}

// separate makes a draft the run of the columns with one workload, and names it
// after the first of those.
func (s *sheet) separate(d *format.Draft, c *column) {
	first := s.columns[slices.IndexFunc(s.columns, func(other column) bool { return other.run == c.run })]
	suffix := "-" + s.Keys[first.index]
	if s.Column(s.Keys[first.index]) != first.index || suffix == "-" {
		suffix += strconv.Itoa(first.index + 1)
	}
	d.Key, d.ID = d.Key+suffix, d.ID+suffix
	setCounts(&d.Workload, c.workload)
	d.Workload.Stated, d.ColumnWorkload = true, c.workload
}

func measure(d *format.Draft, figures []figure) {
	timed := func(f figure) bool { return schema.Define(f.field).Timed && f.stat != schema.StatStdev }
	switch {
	case d.Status == schema.Failed || d.Status == schema.Partial:
		d.Failures = []string{fmt.Sprintf("the row says %q", plain.Shorten(d.StatusText, 60))}
	case slices.ContainsFunc(figures, timed) && !slices.ContainsFunc(figures, func(f figure) bool { return timed(f) && f.node.Num() > 0 }):
		d.Status, d.Failures = schema.Failed, []string{"every speed and time of the row is 0"}
	}
	for _, f := range figures {
		// Scripts often write 0 for a missing value.
		if f.stat == schema.StatStdev || (f.node.Num() == 0 && (timed(f) || d.Status == schema.Failed)) {
			if timed(f) && d.Status != schema.Failed {
				d.Expect = append(d.Expect, f.field)
			}
			continue
		}
		m := schema.Metric{Name: f.field, Stat: cmp.Or(f.stat, schema.StatUnknown), Case: f.part, Clock: f.clock}
		if f.field == schema.Quality {
			m.Suite = d.Workload.Suite
		}
		if spread := deviation(f, figures); spread > 0 && !math.IsInf(spread, 0) {
			m.Spread = []schema.Figure{{Stat: schema.StatStdev, Value: spread}}
		}
		d.Add(m, f.node, f.unit)
	}
}

// deviation returns what follows a figure's ±, or stands in its own column.
func deviation(f figure, figures []figure) float64 {
	for _, other := range figures {
		if other.stat == schema.StatStdev && other.field == f.field && other.part == f.part && !strings.HasPrefix(f.stat, "p") {
			return other.unit.Convert(other.node.Num())
		}
	}
	return f.unit.Convert(f.spread)
}
