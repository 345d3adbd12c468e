package pages

import (
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A probe asks whether a run recorded one kind of telemetry.
type probe struct {
	name string
	// metric is set where the telemetry may not apply to a run.
	metric string
	has    func(*schema.Run) bool
}

func (b *Builder) probes() []probe {
	metric := func(name string, alternatives ...string) probe {
		names := append(alternatives, name)
		return probe{schema.Define(name).Label, name, func(r *schema.Run) bool {
			return slices.ContainsFunc(names, func(n string) bool {
				return compare.Figure(r, n) != nil || b.sizeOf(r, n) != nil
			})
		}}
	}
	fact := func(name string, value func(*schema.Run) string) probe {
		return probe{name: name, has: func(r *schema.Run) bool { return value(r) != "" }}
	}
	return []probe{
		metric(schema.DecodeTPS, schema.TPOT), metric(schema.PrefillTPS), metric(schema.TTFT), metric(schema.Quality),
		metric(schema.GPUMemory), metric(schema.Power), fact("Hardware", byMachine.name), fact("Model", byModel.name),
		fact("Engine version", func(r *schema.Run) string { return r.EngineVersion.Value }), fact("Date", (*schema.Run).Day),
		fact("Context", func(r *schema.Run) string { return r.Setting(schema.SettingContext) }),
		fact("KV type", func(r *schema.Run) string { return r.Setting(schema.SettingKVType) }),
	}
}

// coverage maps, for each file, the share of its runs that recorded each thing.
// A share below all links to the runs that lack it.
func (p *page) coverage() ui.Block {
	files := lo.PartitionBy(p.archive.Runs, func(r *schema.Run) string { return r.Source.File })
	if len(files) == 0 {
		return nil
	}
	t := &ui.Table{Class: "coverage sort", Head: []ui.Cell{ui.Words("File"), ui.Num("Runs")}}
	t.Add(ui.Words(ui.Bold("All files")), ui.Num(ui.Int(len(p.archive.Runs))))
	for _, runs := range files {
		source := runs[0].Source
		t.Add(ui.Words(ui.Name(layout.ID(source.File))+ui.Small(ui.Text(source.Format))), ui.Num(ui.Int(len(runs))))
	}
	columns := lo.Map(p.probes(), func(pr probe, _ int) *coverageColumn { return pr.over(files) })
	// Things that the same runs lack share a list.
	for _, c := range columns {
		same := filter(columns, func(other *coverageColumn) bool { return slices.Equal(c.lacking, other.lacking) })
		if c.pathOf = same[0].pathOf; c == same[0] {
			c.pathOf = p.lackingPages(same)
		}
		t.Head = append(t.Head, ui.Num(ui.Text(c.name)))
		for i, count := range c.counts {
			t.Rows[i] = append(t.Rows[i], p.coverageCell(c, count, i > 0))
		}
	}
	return p.table("Coverage", t, 30)
}

// A coverageColumn is what one probe found.
type coverageColumn struct {
	name string
	// lacking has the runs without the thing, by file.
	lacking []*schema.Run
	// counts has an entry for the whole archive, then one for each file.
	counts []coverageCount
	// pathOf gives the page that lists an index of lacking.
	pathOf func(row int) string
}

// A coverageCount is of runs to which a thing applies. Those that lack it start at firstRow.
type coverageCount struct{ have, lack, firstRow int }

func (pr probe) over(files [][]*schema.Run) *coverageColumn {
	c := &coverageColumn{name: pr.name, counts: make([]coverageCount, 1, len(files)+1)}
	for _, runs := range files {
		own := coverageCount{firstRow: len(c.lacking)}
		for _, r := range runs {
			if pr.has(r) {
				own.have++
			} else if r.Workload.Applies(pr.metric) {
				own.lack++
				c.lacking = append(c.lacking, r)
			}
		}
		c.counts[0].have += own.have
		c.counts[0].lack += own.lack
		c.counts = append(c.counts, own)
	}
	return c
}

// lackingPages lists the runs that lack the things of some columns, with an anchor at each file's first.
func (p *page) lackingPages(columns []*coverageColumn) (pathOf func(row int) string) {
	runs := columns[0].lacking
	list := &ui.Table{Class: "findings", Head: []ui.Cell{ui.Words("Run"), ui.Words("Where")}}
	for i, r := range runs {
		place := p.sourceLink(r.Source.File, r.Source.Line)
		if i == 0 || runs[i-1].Source.File != r.Source.File {
			place = ui.Anchor(rowID(i), place)
		}
		list.Add(ui.Words(p.describedRun(r)), ui.Words(place))
	}
	intro := lo.Map(columns, func(c *coverageColumn, _ int) ui.HTML {
		return ui.F("%s is missing from **%s**, of %s to which it applies.", ui.Text(c.name), ui.Count(len(runs), "run"), ui.Int(c.counts[0].have+len(runs)))
	})
	names := show.List(lo.Map(columns, func(c *coverageColumn, _ int) string { return c.name }))
	return p.tablePages("Not recorded: "+names, ui.Answer(ui.Join(" ", intro...)), list, 0)
}

func (p *page) coverageCell(c *coverageColumn, count coverageCount, ofFile bool) ui.Cell {
	switch {
	case count.have+count.lack == 0:
		return ui.NotApplicable
	case count.lack == 0:
		return ui.Cell{Body: "100", Class: ui.Heat(1)}
	}
	// Rounding down keeps 100 for all, and 1 is the least that is not none.
	percent := max(100*count.have/(count.have+count.lack), min(count.have, 1))
	href := p.href(c.pathOf(count.firstRow)) + lo.Ternary(ofFile, "#"+rowID(count.firstRow), "")
	return ui.Cell{Body: ui.Link(href, ui.Hint(plain.Count(count.lack, "run")+" without it", ui.Int(percent))), Class: ui.Heat(float64(percent) / 100)}
}

func rowID(index int) string { return "row-" + strconv.Itoa(index+1) }
