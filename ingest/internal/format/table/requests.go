package table

import (
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// The times at which a request was sent and ended, which only `each_row: request` reads.
const fieldStart, fieldEnd = "start_s", "end_s"

// perRequest reports whether a column may differ among the requests of one run.
func (c *column) perRequest() bool {
	return !c.outer && (c.metric || schema.IsLength(c.field) && !c.entry.Get("group").Is(true) || c.isClock() || c.field == "status")
}

// readRequests drafts a run for each group of rows with equal facts.
func (s *sheet) readRequests() {
	facts := lo.Filter(s.columns, func(c *column, _ int) bool {
		return !c.perRequest() && !slices.Contains([]string{"date", "notes", "detail"}, c.field)
	})
	var runs [][]*row
	for _, group := range s.partition(s.rows, facts) {
		for _, block := range s.partition(group, lo.Filter(s.unknown, func(c *column, _ int) bool { return inBlocks(group, c) })) {
			runs = append(runs, lo.PartitionBy(block, listOf)...)
		}
	}
	if len(runs) > limits.Rows {
		s.out.Exceed("the file", limits.Rows, "run")
		return
	}
	timed := lo.CountValuesBy(runs, s.duration)
	for _, run := range runs {
		s.readRun(run, s.duration(run) == nil || timed[s.duration(run)] == 1)
	}
}

// listOf returns the list that holds a row, if any. Each list of requests is a run of its own.
func listOf(r *row) *tree.Node {
	if list := r.node.Parent(); list.Kind() == tree.Array {
		return list
	}
	return nil
}

// duration returns the value that states how long a run took, if it stands above the rows.
func (s *sheet) duration(run []*row) *tree.Node {
	if c, ok := lo.Find(s.columns, func(c *column) bool { return c.field == schema.WallTime && c.outer }); ok {
		return s.cell(run[0], c).source
	}
	return nil
}

// partition groups the rows that are equal in some columns, in the order of their first rows.
func (s *sheet) partition(rows []*row, columns []*column) [][]*row {
	var key []byte
	return lo.PartitionBy(rows, func(r *row) string {
		key = key[:0]
		for _, c := range columns {
			key = append(append(key, s.text(r, c)...), 0)
		}
		return string(key)
	})
}

// minBlock is the fewest requests that a setup is tried with. Fewer give no median worth the name.
const minBlock = 3

// inBlocks recognises a column that the owner varied and the map does not name. A script runs one
// setup after another, so such a column has each value in one block of rows. What belongs to a
// single request changes back and forth, is blank, or is a time.
func inBlocks(rows []*row, c *column) bool {
	seen, length := map[string]bool{}, minBlock
	for i, r := range rows {
		if text := r.Cell(c.index); i == 0 || text != rows[i-1].Cell(c.index) {
			if text == "" || seen[text] || length < minBlock || isTime(text) {
				return false
			}
			seen[text], length = true, 0
		}
		length++
	}
	return length >= minBlock
}

// isTime recognises a time of day, and a time since 1970.
func isTime(text string) bool {
	whole, _, _ := strings.Cut(text, ".")
	return !math.IsNaN(new(format.Clock).Seconds(text)) || len(whole) >= 10 && isNumbered(whole)
}

// readRun drafts the run of some requests. Unless ownDuration is set, the stated duration also covers other runs.
func (s *sheet) readRun(rows []*row, ownDuration bool) {
	head := *rows[0]
	head.node = head.node.StandIn(tree.NewObject(head.Line))
	constant := func(c *column, _ int) bool {
		return !slices.ContainsFunc(rows, func(r *row) bool { return r.Cell(c.index) != head.Cell(c.index) })
	}
	var shared, own []*column
	for i, c := range s.columns {
		// A CSV repeats a figure of the whole run in each row.
		ofRun := c.metric && schema.Builtin(c.field) && schema.Define(c.field).Scope != schema.PerRequest && constant(c, i)
		if c.perRequest() && !ofRun {
			own = append(own, c)
		} else if c.field != schema.WallTime || ownDuration {
			shared = append(shared, c)
		}
	}
	q := s.requestsOf(rows, own)
	if len(q.list) == 0 {
		return
	}
	cells := s.cells(&head, shared)
	figures, valid := s.fill(&head, cells)
	if !valid {
		return
	}
	s.doc.runs++
	d := s.out.Numbered(s.doc.runs, head.node)
	s.describe(d, &head, cells, nil)
	s.passUnknown(d, &head, lo.Filter(s.unknown, constant))
	s.measure(d, figures)
	hasStatus := slices.ContainsFunc(own, func(c *column) bool { return c.field == "status" })
	if d.Status != schema.Failed && (hasStatus || q.succeeded < len(q.list)) {
		d.Tally(float64(q.succeeded), float64(len(q.list)), "successful requests / all rows of the run", head.node)
	}
	if d.Status == schema.Complete && (s.doc.cut || s.exact && len(s.doc.in.JSON().Errors) > 0) {
		d.Status, d.Failures = schema.Partial, append(d.Failures, "the file is cut off or damaged, so requests may be missing")
	}
	s.settleClock(q, rows, own)
	q.summarise(d, head.node)
}

// settleClock turns the times of a run's requests into seconds, or leaves them out if their unit is neither stated nor proved.
func (s *sheet) settleClock(q *requests, rows []*row, columns []*column) {
	tick := q.tick()
	for i, c := range columns {
		isStamp := func(r *row) bool { return strings.Contains(r.Cell(c.index), ":") }
		if !c.isClock() || c.unit != "" || tick == 1 || slices.ContainsFunc(rows, isStamp) {
			continue
		}
		for j := range q.series[i].values {
			q.series[i].values[j] *= tick
		}
		for j := 0; j < len(rows) && math.IsNaN(tick); j++ {
			s.skip(s.cell(rows[j], c), "could count seconds, or days as a spreadsheet's date does; add unit: s or unit: days to its entry")
		}
	}
}

// requestsOf reads each row as a request, with a series for each of the columns.
func (s *sheet) requestsOf(rows []*row, columns []*column) *requests {
	q := &requests{list: make([]schema.Request, 0, len(rows))}
	for _, c := range columns {
		q.series = append(q.series, &series{Metric: s.metricOf(c, ""), of: c.header, values: make([]float64, 0, len(rows))})
	}
	values, cells := make([]float64, len(columns)), make([]cell, len(columns))
	for _, r := range rows {
		status, measured := schema.Complete, false
		for i, c := range columns {
			if values[i], cells[i] = math.NaN(), s.cell(r, c); c.field == "status" && status == schema.Complete {
				status = s.status(cells[i].text)
			} else if c.field != "status" && failedCell(cells[i].text) {
				status = schema.Failed
			}
		}
		for i, at := range cells {
			if at.field == "status" || status != schema.Complete && !at.isClock() {
				continue
			}
			if values[i] = s.sampleOf(at); !math.IsNaN(values[i]) && q.series[i].first == nil {
				q.series[i].first = r.place(at, values[i])
			}
			measured = measured || !math.IsNaN(values[i])
		}
		switch {
		case status == schema.Probe:
			s.doc.omit(warmUp, r.Line)
		case status == schema.Complete && !measured:
			s.doc.omit(emptyRow, r.Line)
		default:
			q.add(r.node, status != schema.Complete, values)
		}
	}
	return q
}

// sampleOf returns a request's figure in its metric's unit, or NaN. Scripts write 0 or -1 for a time that they lack.
func (s *sheet) sampleOf(at cell) float64 {
	if at.isClock() {
		s.stamps.Order = format.DateOrder(at.option("order"))
		if seconds := s.stamps.Seconds(at.text); !math.IsNaN(seconds) {
			return seconds
		}
	}
	f := s.number(at)
	v := f.by.Convert(f.Value)
	if math.IsInf(v, 0) || v <= 0 && schema.Define(at.field).Timed || v < 0 && schema.Builtin(at.field) {
		return math.NaN()
	} else if at.isClock() {
		return format.ClockSeconds(v)
	}
	return v
}
