package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// The most requests and samples in a chart. A table has them all.
const (
	maxBars    = 48
	maxSamples = 200
)

// runChart draws a run's requests, or else the samples of its main figure.
func (p *page) runChart(r *schema.Run) ui.Block {
	if timeline := p.timeline(r.Requests); timeline != nil {
		return ui.Section("timeline", "Timeline", timeline)
	}
	if m := compare.Headline(r); m != nil && len(m.Samples) > 1 {
		return ui.Section("samples", "Samples", p.sampleChart(m))
	}
	return nil
}

// timeline draws when each request waited, and when it received tokens.
func (p *page) timeline(requests []schema.Request) ui.Block {
	series := []chart.Series{
		{Name: "not yet sent", Colour: chart.Invisible}, {Name: "waiting for the first token", Colour: chart.Grey}, {Name: "generating"},
	}
	var rows []string
	assumed := false
	for i := 0; i < len(requests) && len(rows) < maxBars; i++ {
		q := &requests[i]
		if q.Failed || q.TTFTS == nil || q.E2ES == nil {
			continue
		}
		name, start := requestName(i, q), lo.FromPtr(q.StartS)
		assumed = assumed || q.StartS == nil
		if q.ChecksPassed < q.ChecksTotal {
			name += " (" + plain.Int(q.ChecksPassed) + " of " + plain.Int(q.ChecksTotal) + " checks)"
		}
		tip := ui.Label(name) + ": first token after " + show.Number(*q.TTFTS) + " s, done after " + show.Number(*q.E2ES) + " s"
		for j, length := range []float64{start, *q.TTFTS, *q.E2ES - *q.TTFTS} {
			series[j].Points = append(series[j].Points, chart.Point{X: length, Y: float64(len(rows)), Tip: tip})
		}
		rows = append(rows, name)
	}
	if len(rows) < 2 {
		return nil
	}
	caption := ui.HTML("Each request, from being sent to its last token.")
	if assumed {
		caption += " The file has no start times, so this assumes a common start."
	}
	options, err := chart.Bars(chart.Axis{Name: "seconds"}, rows, series)
	return p.chart(caption+partShown(len(rows), len(requests), "#requests"), options, err)
}

func (p *page) sampleChart(m *schema.Metric) ui.Block {
	x, series := chart.Axis{Name: "sample"}, chart.Series{Name: schema.Define(m.Name).Label}
	for i, v := range first(m.Samples, maxSamples) {
		x.Categories = append(x.Categories, plain.Int(i+1))
		tip := show.Amount(&schema.Metric{Name: m.Name, Value: v})
		series.Points = append(series.Points, chart.Point{X: float64(i), Y: v * show.Scale(m.Name), Tip: tip})
	}
	options, err := chart.Lines(x, metricAxis(m.Name), []chart.Series{series})
	return p.chart(ui.F("%s in each sample.", ui.Text(series.Name))+partShown(len(series.Points), len(m.Samples), "#figures"), options, err)
}
