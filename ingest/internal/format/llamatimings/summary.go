package llamatimings

import (
	"fmt"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/schema"
)

// maxRequests is the most requests of a server's log that are runs of their own.
// A longer log records use, not a test.
const maxRequests = 100

var summarised = []string{schema.DecodeTPS, schema.PrefillTPS, schema.InputTokens, schema.OutputTokens}

// A pool is the figures of the requests that one setup served.
type pool struct {
	first    *request
	requests int
	figures  map[string][]float64
}

// summarise drafts one run for each setup in a log, with the medians of its
// requests. Those mix lengths and loads, so the run is a probe, and is not ranked.
func summarise(out *format.Output, logged []*request) {
	var pools []*pool
	byStart, bySetup := map[*llamalog.Start]*pool{}, map[string]*pool{}
	for _, r := range logged {
		if r.row.Cut() {
			out.ReportUnfinished(r.row.Line())
		}
		if !out.ValidRow(r.row, "/$defs/result") {
			continue
		}
		d := format.NewOutput(out.File.Path, out.ID).Numbered(0, r.row)
		if byStart[r.start] == nil {
			r.start.Describe(d, 0)
			setup := fmt.Sprint(d.Setup)
			if bySetup[setup] == nil {
				bySetup[setup] = &pool{first: r, figures: map[string][]float64{}}
				pools = append(pools, bySetup[setup])
			}
			byStart[r.start] = bySetup[setup]
		}
		r.readFigures(d)
		byStart[r.start].add(d)
	}
	for i, p := range pools {
		p.draft(out.Named("summary-"+strconv.Itoa(i+1), p.first.row))
	}
	out.ReportLine(schema.RuleDoubtful, schema.Note, logged[0].row.Line(),
		fmt.Sprintf("the log holds %d requests, more than the %d that are read one by one, so it gives their medians, which are not ranked", len(logged), maxRequests),
		"To rank a test's requests, save their part of the log as a file of its own.")
}

func (p *pool) add(d *format.Draft) {
	p.requests++
	for _, name := range summarised {
		if m := d.Metric(name); m != nil {
			p.figures[name] = append(p.figures[name], m.Value)
		}
	}
}

func (p *pool) draft(d *format.Draft) {
	p.first.readSetup(d)
	d.Status, d.OwnID = schema.Probe, ""
	d.Notes = append(d.Notes, fmt.Sprintf("The figures are medians over %d requests of a server's log, whatever their lengths and load.", p.requests))
	for _, name := range summarised {
		values := p.figures[name]
		m := schema.Metric{Name: name, Stat: schema.StatMedian, N: len(values)}
		if schema.Define(name).Timed {
			m.Clock = schema.ClockServer
		}
		for _, stat := range []string{schema.StatMin, schema.StatMax} {
			m.Spread = append(m.Spread, schema.Figure{Stat: stat, Value: format.Statistic(values, stat)})
		}
		d.Derive(m, format.Statistic(values, schema.StatMedian), "the median over the requests from this line on", p.first.row)
	}
}
