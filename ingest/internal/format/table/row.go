package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

func (f figure) failed() bool { return f.node == nil }

// readRow drafts a row's runs.
func (s *sheet) readRow(r *row) {
	cells := s.cells(r, s.columns)
	figures, valid := s.fill(r, cells)
	word := r.node.Get("status").Text()
	if !valid {
		return
	} else if len(figures) == 0 && s.status(word) != schema.Failed {
		s.doc.omit(emptyRow, r.Line)
		return
	}
	groups := byRun(figures)
	// A row that failed under all of its lengths is one run, which keeps the row's number as its key.
	whole := !slices.ContainsFunc(figures, func(f figure) bool {
		return !f.failed() || len(f.facts) > len(f.entry.Get("workload").Items()) || s.ruled
	})
	if whole {
		groups = [][]figure{figures}
	}
	for _, group := range groups {
		d := s.out.Numbered(r.number, r.node)
		d.Status, d.StatusText = s.status(word), word
		var own []fact
		if !whole && group[0].run != "" {
			own = group[0].facts
			d.Rekey(d.Key + s.suffix(group[0].run))
		}
		s.describe(d, r, cells, own)
		s.passUnknown(d, r, s.unknown)
		s.measure(d, group)
	}
}

// fill puts a row's facts into its node, under the names of their fields, and reports whether
// they are valid. Of two columns with one fact, the first that has a value holds.
func (s *sheet) fill(r *row, cells []cell) (figures []figure, valid bool) {
	for _, at := range cells {
		switch {
		case at.misfit != "":
			s.skip(at, problemMisfit)
		case at.metric || grid.Blank(at.text) || at.isClock():
		case slices.Contains(textFields, at.field):
			format.PutText(r.node, at.field, at.text, r.Line)
		case at.numeric():
			f := s.number(at)
			format.PutNumber(r.node, at.field, f.by.Convert(f.Value), at.line)
		}
	}
	if !s.out.Valid(r.node, "/$defs/row") {
		return nil, false
	}
	figures = s.figures[:0]
	for _, at := range cells {
		switch {
		case !at.metric || at.misfit != "":
		case failedCell(at.text):
			figures = append(figures, figure{cell: at})
		case grid.Infinite(at.text):
			s.out.ReportLine(schema.RuleInconsistent, schema.Warning, r.Line, at.field+" is infinite, so it is left out",
				"Measure again. The row's other figures are read.").Fields = []string{at.field}
		case slices.ContainsFunc(at.source.Items(), isNumber) || format.Stats(nil, at.source) != nil:
			figures = append(figures, figure{cell: at, by: at.conversion, node: at.source})
		case len(at.source.Items()) > 0:
			s.skip(at, "is neither a number, a list of numbers nor an object of statistics")
		default:
			if f := s.number(at); !math.IsNaN(f.Value) {
				f.node = r.place(at, f.Value)
				figures = append(figures, f)
			}
		}
	}
	s.figures = figures
	return figures, true
}

func isNumber(n *tree.Node) bool { return n.Kind() == tree.Number }

// byRun groups a row's figures by the run that they belong to.
func byRun(figures []figure) [][]figure {
	if !slices.ContainsFunc(figures, func(f figure) bool { return f.run != "" }) {
		return [][]figure{figures}
	}
	own, shared := lo.FilterReject(figures, func(f figure, _ int) bool { return f.run != "" })
	// Figures such as memory are no run of their own, but describe each of the row's.
	if slices.ContainsFunc(shared, func(f figure) bool { return schema.Define(f.field).Timed }) {
		own, shared = figures, nil
	}
	groups := lo.PartitionBy(own, func(f figure) string { return f.run })
	return lo.Map(groups, func(group []figure, _ int) []figure { return append(group, shared...) })
}

// describe gives a draft its row's facts, and those that are its own as the run of some columns.
func (s *sheet) describe(d *format.Draft, r *row, cells []cell, own []fact) {
	for _, field := range schema.SetupFields() {
		*field.Fact(d.Run) = format.Spelled(r.node.Get(field.Name))
	}
	d.Label, d.Date = r.node.Get("label").Text(), r.date
	w := &d.Workload
	w.Suite, w.Dataset = r.node.Get("suite").Text(), r.node.Get("dataset").Text()
	if rate := r.node.Get("rate"); rate.Num() > 0 {
		w.Rate = rate.FloatPtr()
	}
	for i, count := range []**int{&w.InputTokens, &w.OutputTokens, &w.Depth, &w.Concurrency} {
		n := r.node.Get(countFields[i])
		if *count = n.IntPtr(); n.Known() && n.Num() != math.Trunc(n.Num()) && i < 2 { // An average.
			*count, w.Measured = format.RoundLength(n.Num()), true
		}
	}
	for _, at := range cells {
		switch text := plain.Shorten(at.text, 2000); {
		case at.metric:
		case at.misfit != "":
			d.Unknown(at.header, at.misfit)
		case grid.Blank(text) && (at.field != "setting" || !strings.EqualFold(text, "none")):
		case at.field == "notes":
			d.Notes = append(d.Notes, text)
		case at.field == "detail":
			pointer := cmp.Or(at.source.Pointer(), r.node.Pointer())
			d.Details = append(d.Details, schema.Detail{Name: cmp.Or(at.name, at.header), Value: text, Pointer: pointer})
		case at.field == "setting" && d.Setting(at.name) == "":
			d.Set(at.name, s.setting(at), schema.FromFile)
		case slices.Contains(countFields, at.field) && r.node.Get(at.field) == nil:
			// A length such as 512-1024 or 32K is still another workload. The setting holds where a rule then states the dataset.
			d.Set(at.field, s.setting(at), schema.FromFile)
			w.Dataset = strings.TrimPrefix(w.Dataset+" · "+schema.SettingField(at.field).Label+" "+s.setting(at), " · ")
		case schema.IsLength(at.field):
			w.Measured = w.Measured || strings.ContainsAny(text, "~≈")
		}
	}
	for _, f := range s.titled {
		if spelling(d, f.field) == "" {
			f.apply(d)
		}
	}
	for _, f := range slices.Concat(own, s.stated) {
		f.apply(d)
	}
	d.HardwareFromAccelerator()
	if !s.exact && slices.ContainsFunc(r.Cells, func(cell string) bool { return grid.FootnoteMarks(cell) != nil }) {
		d.Notes = append(d.Notes, s.doc.outline().Footnotes(r.Row)...)
	}
}

// passUnknown hands on what neither the map nor one of our names explains, which may still keep runs apart.
func (s *sheet) passUnknown(d *format.Draft, r *row, unknown []*column) {
	if s.doc.in.Shipped {
		return
	}
	d.Extras = append(s.extras[:0], d.Extras...)
	for _, c := range unknown {
		if number, ok := r.value(c.index).Float(); ok {
			d.UnknownNumber(c.key, number)
		} else if text := s.text(r, c); !grid.Blank(text) {
			d.Unknown(c.header, text)
		}
	}
	for _, m := range r.around {
		if m.value.Known() {
			d.Unknown(strings.TrimLeft(m.path, "./"), format.SettingText(m.value))
		}
	}
	s.extras, d.Extras = d.Extras, append([]format.Extra(nil), d.Extras...)
}

// setting spells a switch and a number the same, however the sheet does.
func (s *sheet) setting(at cell) string {
	switch strings.ToLower(at.text) {
	case "true", "yes", "on":
		return "on"
	case "false", "no", "off":
		return "off"
	}
	text := at.text
	if n, err := s.Parse(text, at.index, true); err == nil && n.Unit == "" && slices.Contains(knownSettings, at.name) {
		if text = tree.NewNumber(n.Value, "", 0).Text(); at.name == schema.SettingFlashAttn || at.name == schema.SettingPrefixCache {
			return cmp.Or(map[string]string{"0": "off", "1": "on"}[text], text)
		}
	}
	return plain.Shorten(text, 200)
}

// suffix names the run of some columns after the first of them.
func (s *sheet) suffix(run string) string {
	first, _ := lo.Find(s.columns, func(c *column) bool { return c.run == run })
	key := grid.Fold(first.header)
	if s.Column(key) != first.index || key == "" {
		key += strconv.Itoa(first.index + 1)
	}
	if choice := slices.Index(first.choices, first.entry); choice > 0 {
		key += "-" + strconv.Itoa(choice+1)
	}
	return "-" + key
}

// metricOf returns the metric that a column's figures are, in a run of a suite.
func (s *sheet) metricOf(c *column, suite string) schema.Metric {
	m := schema.Metric{Name: c.field, Stat: cmp.Or(c.stat, schema.StatUnknown)}
	m.Case, m.Clock = c.option("case"), schema.Clock(c.option("clock"))
	if c.field == schema.Quality {
		m.Suite = suite
	} else if !schema.Builtin(c.field) {
		m.Map = s.doc.in.Name
	}
	return m
}

func (f figure) timed() bool { return schema.Define(f.field).Timed && f.stat != schema.StatStdev }

func (s *sheet) measure(d *format.Draft, figures []figure) {
	if i := slices.IndexFunc(figures, figure.failed); i >= 0 {
		d.Status, d.StatusText = schema.Failed, figures[i].text
		figures = slices.DeleteFunc(slices.Clone(figures), figure.failed)
	}
	explainStatus(d, figures)
	d.Metrics = append(s.metrics[:0], d.Metrics...)
	for _, f := range figures {
		m := s.metricOf(f.column, d.Workload.Suite)
		switch {
		case f.node.Kind() == tree.Object:
			s.stats = format.Stats(s.stats[:0], f.node)
			d.Distribution(m, s.stats, f.by)
		case f.node.Kind() == tree.Array:
			values := lo.Map(f.node.Floats(), func(v float64, _ int) float64 { return f.by.Convert(v) })
			d.AddSamples(m, values, "of "+f.header, f.node)
		case f.Value < 0 && m.Map == "":
			d.Contradict(f.node, f.node.Pointer()+" is "+format.Short(f.Value)+"; expected at least 0, so it is left out", f.field)
		case f.Value == 0 && f.timed() && d.Status != schema.Failed: // Scripts often write 0 for a missing value.
			d.Expect = append(d.Expect, f.field)
		case f.stat != schema.StatStdev && (f.Value != 0 || d.Status != schema.Failed):
			if spread := deviation(f, figures); spread > 0 && !math.IsInf(spread, 0) {
				m.Spread = []schema.Figure{{Stat: schema.StatStdev, Value: spread}}
			}
			if d.Add(m, f.node, f.by); f.remarked {
				doubtRemarked(d, f)
			}
		}
	}
	s.metrics, d.Metrics = d.Metrics, append([]schema.Metric(nil), d.Metrics...)
}

// explainStatus says why a row's run is not complete.
func explainStatus(d *format.Draft, figures []figure) {
	switch says := fmt.Sprintf("the row says %q", plain.Shorten(d.StatusText, 60)); {
	case d.Status == unknownStatus:
		d.Status = schema.Partial
		d.Failures = []string{says + ", which is not known to mean success (if it does, list it under `complete` in the column's entry)"}
	case d.Status == schema.Failed:
		// A limit of memory is the table's result, and nothing to measure again.
		if d.Failure = schema.ParseFailure(plain.Shorten(d.StatusText, 200)); d.Failure.Cause != schema.OutOfMemory {
			d.Failures = []string{says}
		}
	case d.Status == schema.Partial:
		d.Failures = []string{says}
	case slices.ContainsFunc(figures, figure.timed) &&
		!slices.ContainsFunc(figures, func(f figure) bool { return f.timed() && f.node.Num() != 0 }):
		d.Status, d.Failures = schema.Failed, []string{"every speed and time of the row is 0"}
	}
}

// doubtRemarked keeps a figure with a remark out of rankings.
func doubtRemarked(d *format.Draft, f figure) {
	pointer := f.node.Pointer()
	d.Doubts = append(d.Doubts, format.Doubt{
		Reason: fmt.Sprintf("the cell says %q, so it may be an estimate, or of another setup than its row and column",
			plain.Shorten(f.text, 200)),
		Covers: func(m *schema.Metric) bool { return m.Pointer == pointer },
		Remedy: "Nothing: the figure is shown, and is not ranked.",
	})
}

// deviation returns what follows a figure's ±, or stands in its own column.
func deviation(f figure, figures []figure) float64 {
	for _, other := range figures {
		isDeviation := other.stat == schema.StatStdev && other.field == f.field
		if isDeviation && other.option("case") == f.option("case") && !strings.HasPrefix(f.stat, "p") {
			return other.by.Convert(other.node.Num())
		}
	}
	return f.by.Convert(f.Spread)
}
