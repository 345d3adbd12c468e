package pages

import (
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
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
	// A run stands in the list of each thing that it lacks.
	described := lo.SliceToMap(p.archive.Runs, func(r *schema.Run) (*schema.Run, ui.HTML) { return r, p.describedRun(r) })
	for _, pr := range p.probes() {
		t.Head = append(t.Head, ui.Num(ui.Text(pr.name)))
		for i, cell := range p.coverageColumn(pr, files, described) {
			t.Rows[i] = append(t.Rows[i], cell)
		}
	}
	return p.table("Coverage", t, 30)
}

// coverageColumn writes the list of the runs that lack one thing, and returns a
// cell for the whole archive, then one for each file.
func (p *page) coverageColumn(pr probe, files [][]*schema.Run, described map[*schema.Run]ui.HTML) []ui.Cell {
	type tally struct{ have, lack, firstRow int }
	tallies := make([]tally, 1, len(files)+1)
	list := &ui.Table{Class: "findings", Head: []ui.Cell{ui.Words("Run"), ui.Words("Where")}}
	for _, runs := range files {
		own := tally{firstRow: len(list.Rows)}
		for _, r := range runs {
			if pr.has(r) {
				own.have++
			} else if r.Workload.Applies(pr.metric) {
				own.lack++
				place := p.sourceLink(r.Source.File, r.Source.Line)
				if own.lack == 1 {
					place = ui.Anchor(rowID(own.firstRow), place)
				}
				list.Add(ui.Words(described[r]), ui.Words(place))
			}
		}
		tallies[0].have += own.have
		tallies[0].lack += own.lack
		tallies = append(tallies, own)
	}
	all := tallies[0]
	intro := ui.Answer(ui.F("%s is missing from **%s**, of %s to which it applies.", ui.Text(pr.name), ui.Count(all.lack, "run"), ui.Int(all.have+all.lack)))
	pathOf := p.tablePages("Not recorded: "+pr.name, intro, list, 0)
	return lo.Map(tallies, func(t tally, i int) ui.Cell {
		switch {
		case t.have+t.lack == 0:
			return ui.NotApplicable
		case t.lack == 0:
			return ui.Cell{Body: "100", Class: ui.Heat(1)}
		}
		// Rounding down keeps 100 for all, and 1 is the least that is not none.
		percent := max(100*t.have/(t.have+t.lack), min(t.have, 1))
		href := p.href(pathOf(t.firstRow)) + lo.Ternary(i > 0, "#"+rowID(t.firstRow), "")
		return ui.Cell{Body: ui.Link(href, ui.Hint(plain.Count(t.lack, "run")+" without it", ui.Int(percent))), Class: ui.Heat(float64(percent) / 100)}
	})
}

func rowID(index int) string { return "row-" + strconv.Itoa(index+1) }
