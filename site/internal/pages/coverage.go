package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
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
		return probe{schema.Define(name).Label, name, func(r *schema.Run) bool {
			return slices.ContainsFunc(append(alternatives[:len(alternatives):len(alternatives)], name), func(n string) bool {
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
func (p *page) coverage() ui.Block {
	probes := p.probes()
	t := &ui.Table{Class: "coverage sort", Head: []ui.Cell{ui.Words("File"), ui.Num("Runs")}}
	for _, pr := range probes {
		t.Head = append(t.Head, ui.Num(ui.Text(pr.name)))
	}
	for _, runs := range lo.PartitionBy(p.archive.Runs, func(r *schema.Run) string { return r.Source.File }) {
		source := runs[0].Source
		row := []ui.Cell{ui.Words(ui.Name(layout.ID(source.File)) + ui.Small(ui.Text(source.Format))), ui.Num(ui.Int(len(runs)))}
		for _, pr := range probes {
			row = append(row, pr.share(runs))
		}
		t.Add(row...)
	}
	return p.table("Coverage", t, 30)
}

func (pr probe) share(runs []*schema.Run) ui.Cell {
	have, could := 0, 0
	for _, r := range runs {
		if pr.has(r) {
			have++
		} else if !r.Workload.Applies(pr.metric) {
			continue
		}
		could++
	}
	switch {
	case could == 0:
		return ui.NotApplicable
	case have == 0:
		return ui.NotRecorded
	}
	// Rounding down keeps 100 for all, and 1 is the least that is not none.
	return ui.Cell{Body: ui.Int(cmp.Or(100*have/could, 1)), Class: ui.Heat(float64(have) / float64(could))}
}
