package pages

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// sampleSets groups a run's figures by the samples that they describe, in the
// order of the catalogue, with the whole run before its cases.
func sampleSets(r *schema.Run) (sets [][]*schema.Metric) {
	all := make([]*schema.Metric, 0, len(r.Metrics)+len(r.Derived))
	for _, list := range [][]schema.Metric{r.Metrics, r.Derived} {
		for i := range list {
			if list[i].Name != schema.BandwidthShare { // It stands beside the decode figure.
				all = append(all, &list[i])
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *schema.Metric) int {
		if a.Name != b.Name {
			return schema.Position(a.Name) - schema.Position(b.Name)
		}
		return compare.TrueFirst(a.Case == "", b.Case == "")
	})
	sets = make([][]*schema.Metric, 0, len(all))
	for start, i := 0, 1; i <= len(all); i++ {
		if i == len(all) || !all[start].SameSamples(all[i]) {
			sets, start = append(sets, all[start:i]), i
		}
	}
	return sets
}

// shownAlike reports whether two sets of samples give the same row, apart from their sources.
func shownAlike(a, b []*schema.Metric) bool {
	m, o := a[0], b[0]
	return m.SameSamples(o) && m.Stat == o.Stat && m.Taint == o.Taint && value(m) == value(o) && count(m) == count(o) &&
		fullSpread(a) == fullSpread(b) && (len(m.Samples) == 0 || slices.Equal(m.Samples, o.Samples))
}

// figures shows every figure of a run with its spread and source, but for those that the counting form of its test shows alike.
func (p *page) figures(r, counting *schema.Run) ui.Block {
	t := &ui.Table{Class: "figures",
		Head: []ui.Cell{ui.Words("Figure"), ui.Num("Value"), ui.Num("n"), ui.Num("Of the limit"), ui.Num("Spread"), ui.Num("Source")}}
	samples := &ui.Table{Head: []ui.Cell{ui.Words("Figure"), ui.Words("Samples, in order")}}
	var above [2]string
	shared, left := sampleSets(counting), 0
	sets := sampleSets(r)
	t.Rows = slices.Grow(t.Rows, len(sets))
	for _, set := range sets {
		if slices.ContainsFunc(shared, func(other []*schema.Metric) bool { return shownAlike(set, other) }) {
			left++
			continue
		}
		m := set[0]
		name := ui.Cell{Body: ui.Name(m.Case), Class: "in"}
		if kind := [2]string{m.Name, show.Basis(m)}; m.Case == "" || kind != above {
			name, above = ui.Words(ui.Text(show.Heading(m.Name))+ui.Small(ui.Name(basis(m)))), kind
		}
		t.Add(name, ui.Num(value(m)+ui.Tag("warn", string(m.Taint))), ui.Num(count(m)), ui.Num(ui.Text(show.Share(r, m))),
			ui.Num(fullSpread(set)), ui.Num(p.metricSource(r, m)))
		if len(r.Requests) == 0 {
			addSamples(samples, m)
		}
	}
	var absent []string
	for _, name := range []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT} {
		if r.Workload.Applies(name) && compare.Figure(r, name) == nil && r.Status != schema.Failed {
			absent = append(absent, show.Noun(name))
		}
	}
	if slices.ContainsFunc(t.Rows, func(row []ui.Cell) bool { return !row[4].Absent }) {
		t.Class += " spread"
	}
	var same ui.Block
	if left > 0 {
		there := p.link(p.runPaths[counting]+"#figures", "the form that counts")
		same = ui.Paragraph(ui.F("Left out here, as %s shows the same: %s.", there, ui.Count(left, "figure")))
	}
	return ui.Stack(p.table("Figures", t.Trim(), 300), same, ui.Note(ui.If("Not recorded: %s.", ui.Text(show.List(absent)))),
		ui.Fold("Samples", p.table("Samples", samples, 20)))
}

func count(m *schema.Metric) ui.HTML {
	switch {
	case m.N == 0:
		return ""
	case m.Name == schema.Quality || m.Name == schema.Success:
		return ui.Int(m.Passed) + "/" + ui.Int(m.N)
	}
	return ui.Int(m.N)
}

// fullSpread lists every other statistic of a set of samples.
func fullSpread(set []*schema.Metric) ui.HTML {
	m := set[0]
	if len(set) == 1 && len(m.Spread) == 0 {
		return ""
	}
	parts := make([]ui.HTML, 0, 8)
	low, hasLow := m.Figure(schema.StatMin)
	high, hasHigh := m.Figure(schema.StatMax)
	ranged := hasLow && hasHigh
	if ranged && low == high {
		return "no spread"
	} else if ranged {
		parts = append(parts, ui.Text(show.Value(m.Name, low))+"–"+ui.Text(show.Value(m.Name, high)))
	}
	add := func(stat string, v float64) {
		// Rates added up mean nothing.
		if stat == schema.StatTotal && strings.HasSuffix(m.Name, "_tps") {
			return
		}
		if stat != m.Stat && (!ranged || stat != schema.StatMin && stat != schema.StatMax) {
			parts = append(parts, ui.Name(stat+" "+show.Value(m.Name, v)))
		}
	}
	for _, f := range m.Spread {
		add(f.Stat, f.Value)
	}
	for _, other := range set[1:] {
		if _, listed := m.Figure(other.Stat); !listed {
			add(other.Stat, other.Value)
		}
	}
	return ui.Join(", ", parts...)
}

// addSamples gives a figure's samples a row, or several where they are many.
func addSamples(t *ui.Table, m *schema.Metric) {
	const perRow = 200
	for part := range slices.Chunk(m.Samples, perRow) {
		values := lo.Map(part, func(v float64, _ int) ui.HTML { return ui.Text(show.Value(m.Name, v)) })
		t.Add(ui.Words(ui.Text(show.Heading(m.Name))+ui.If(" (%s)", ui.Name(m.Case))), ui.Words(ui.Join("; ", values...)))
	}
}

// pointer writes a JSON Pointer, without its start if that is the base's.
func pointer(ptr, base string) ui.HTML {
	if rest, ok := strings.CutPrefix(ptr, base); ok && base != "" && strings.HasPrefix(rest, "/") {
		return ui.Name(rest[1:])
	}
	return ui.Name(ptr)
}

func (p *page) metricSource(r *schema.Run, m *schema.Metric) ui.HTML {
	place := pointer(m.Pointer, r.Source.Pointer)
	if m.File != "" {
		return ui.External(p.sourceURL(m.File, m.Line), ui.Name(path.Base(m.File))) + ui.Small(ui.If("derived: %s", ui.Text(m.Formula)))
	}
	if m.Line > 0 && m.Line != r.Source.Line {
		place = ui.Join(", ", place, lineName(m.Line))
	}
	if place != "" {
		place = ui.External(p.sourceURL(r.Source.File, cmp.Or(m.Line, r.Source.Line)), place)
	}
	if m.Derived {
		return place + ui.Small("derived"+ui.If(": %s", ui.Text(m.Formula)))
	}
	return place + ui.Small(ui.Text(m.Formula))
}
