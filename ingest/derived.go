package ingest

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// deriveMetrics adds the figures that need the catalogue or the owner's prices. It
// follows the audit, as each is as tainted as the figure that it comes from.
func deriveMetrics(archive *schema.Archive) {
	machines := lo.KeyBy(archive.Machines, func(m schema.Machine) string { return m.Name })
	parallel.Each(archive.Runs, func(_ int, r *schema.Run) {
		if !r.Has(schema.DecodeTPS) {
			r.Bandwidth = nil // Only the audit had a use for it.
		}
		deriveShare(r)
		deriveCosts(r, machines[r.Hardware.Key()], archive.Config.Currency)
	})
}

// derive adds a figure with the statistic, clock and place of its base. Figures of
// different groups are never ranked together.
func derive(r *schema.Run, name string, value float64, base *schema.Metric, group, formula string) {
	r.Derived = append(r.Derived, schema.Metric{
		Name: name, Value: value, Suite: group, Formula: formula, Derived: true,
		Stat: base.Stat, Clock: base.Clock, ClockFrom: base.ClockFrom, File: base.File, Pointer: base.Pointer, Line: base.Line, Taint: base.Taint,
	})
}

func deriveShare(r *schema.Run) {
	b, decode := r.Bandwidth, r.Metric(schema.DecodeTPS)
	if !b.Known() || decode == nil {
		return
	}
	group := "dense"
	if b.Sparse {
		group = "sparse"
	}
	share := b.SharePct(decode.Value)
	switch {
	case r.Speculation() == schema.SpeculationOn:
		group += ", speculative" // Their share can pass 100%.
	case share > 100:
		group += ", above the limit" // An input is wrong or unrecorded, which must not win a ranking.
	default:
		group += " models"
	}
	derive(r, schema.BandwidthShare, share, decode, group,
		fmt.Sprintf("decode × %s GB a token / %s GB/s", show.Number(b.BytesPerToken/1e9), show.Number(b.GBPerS)))
}

func deriveCosts(r *schema.Run, machine schema.Machine, currency string) {
	// One user's decode rate is all that the machine puts out, once it has begun.
	output := r.Metric(schema.TotalOutputTPS)
	if output == nil && r.Workload.Load() == (schema.Load{Users: 1}) {
		output = r.Metric(schema.DecodeTPS)
	}
	energy := r.Metric(schema.Energy)
	if energy != nil && energy.Value > 0 {
		derive(r, schema.TokensPerJoule, 1/energy.Value, energy, "", "1 / joules a token")
	}
	if output == nil || output.Value <= 0 {
		return
	}
	noun := show.Noun(output.Name)
	if power := r.Metric(schema.Power); energy == nil && power != nil && power.Value > 0 && power.Stat != schema.StatMax {
		derive(r, schema.TokensPerJoule, output.Value/power.Value, output, "by "+noun, noun+" / "+show.Amount(power))
		if m := &r.Derived[len(r.Derived)-1]; m.Taint == "" {
			m.Taint = power.Taint
		}
	}
	if price := machine.PricePerHour; price > 0 {
		derive(r, schema.CostPerMillion, price/3600/output.Value*1e6, output, show.Join(" ", currency, "by", noun),
			fmt.Sprintf("%s an hour / (3,600 × %s) × 1,000,000", show.Join(" ", show.Number(price), currency), noun))
	}
	if price := machine.Price; price > 0 {
		derive(r, schema.SpeedPerPrice, output.Value/price*1000, output, show.Join(" ", currency, "by", noun),
			fmt.Sprintf("%s / %s × 1,000", noun, show.Join(" ", show.Number(price), currency)))
	}
}
