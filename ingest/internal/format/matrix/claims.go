package matrix

import (
	"fmt"
	"math"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// claimField is the field of a mismatch that puts a claim in doubt, and not the
// measurements behind it.
const claimField = "speedup"

// maxSiblings bounds the search for the two arms that a comparison is about.
const maxSiblings = 16

// latency returns the median end-to-end time of an arm's cell, or NaN.
func (a *arm) latency(cell string) float64 {
	if d := a.cells[cell]; d != nil {
		if m := d.Metric(schema.E2E); m != nil && m.Stat == schema.StatMedian {
			return m.Value
		}
	}
	return math.NaN()
}

func readComparison(out *format.Output, arms []*arm, comparison *tree.Node) {
	base, other := compared(arms, comparison)
	if base == nil {
		return
	}
	if out.Study.Baseline == "" {
		out.Study.Baseline = base.Name
	}
	for _, claim := range comparison.Items() {
		d, against := other.cells[claim.Key()], base.cells[claim.Key()]
		if d == nil || against == nil || !out.Valid(claim, "/$defs/cell") {
			continue
		}
		speedup := claim.Get("median_speedup")
		recomputeClaim(d, speedup, claim.Get("median_latency_reduction_percent"), base.latency(claim.Key()), other.latency(claim.Key()))
		if speedup.Known() {
			out.Study.Claims = append(out.Study.Claims, schema.Claim{
				Run: d.ID, Against: against.ID, Metric: schema.E2E, Stat: schema.StatMedian,
				Speedup: speedup.Num(), Source: out.Source(speedup),
			})
		}
	}
}

// compared finds the two arms that a comparison is about, as the file does not
// name them: of those beside it, the pair that confirms most of its claims.
func compared(arms []*arm, comparison *tree.Node) (base, other *arm) {
	var siblings []*arm
	for _, a := range arms {
		if a.node.Parent() == comparison.Parent() {
			siblings = append(siblings, a)
		}
	}
	if len(siblings) < 2 {
		siblings = arms
	}
	siblings = siblings[:min(len(siblings), maxSiblings)]
	best := -1
	for _, a := range siblings {
		for _, b := range siblings {
			confirmed := 0
			for _, claim := range comparison.Items() {
				ratio := a.latency(claim.Key()) / b.latency(claim.Key())
				if math.Abs(claim.Get("median_speedup").Num()/ratio-1) <= format.Tolerance {
					confirmed++
				}
			}
			if a != b && confirmed > best {
				base, other, best = a, b, confirmed
			}
		}
	}
	return base, other
}

func recomputeClaim(d *format.Draft, speedup, saving *tree.Node, reference, value float64) {
	d.Recompute(speedup, reference/value, "the ratio of the two medians", claimField)
	d.Recompute(saving, 100*(1-value/reference), "the difference of the two medians", claimField)
}

// readHeadline reads `primary`. Of its two times, ARM_s is that arm's, and the
// other is the reference, which may be from outside the matrix.
func readHeadline(out *format.Output, arms []*arm, primary *tree.Node) {
	speedup := primary.Get("speedup")
	var times []*tree.Node
	for _, n := range primary.Items() {
		if strings.HasSuffix(n.Key(), "_s") && n.Num() > 0 {
			times = append(times, n)
		}
	}
	if !speedup.Known() || len(times) != 2 {
		out.Study.Notes = append(out.Study.Notes, primary.Get("note").Texts()...)
		return
	}
	cell := fmt.Sprintf("p%d-o%d-c%d", primary.Get("input_tokens").Count(), primary.Get("output_tokens").Count(), primary.Get("concurrency").Count())
	owner := func(time *tree.Node) (*format.Draft, float64) {
		for _, a := range arms {
			if time.Key() == a.node.Key()+"_s" && a.cells[cell] != nil {
				return a.cells[cell], a.latency(cell)
			}
		}
		return nil, math.NaN()
	}
	reference, value := times[0], times[1]
	if (reference.Num() > value.Num()) != (speedup.Num() > 1) {
		reference, value = value, reference
	}
	claim := schema.Claim{
		Metric: schema.E2E, Stat: schema.StatMedian, Speedup: speedup.Num(), Value: value.Num(), Reference: reference.Num(),
		Headline: true, Note: primary.Get("note").Text(), Source: out.Source(speedup),
	}
	if against, _ := owner(reference); against != nil {
		claim.Against = against.ID
	}
	if d, median := owner(value); d != nil {
		claim.Run = d.ID
		d.Recompute(value, median, "the median of its cell", claimField)
		recomputeClaim(d, speedup, primary.Get("latency_reduction_percent"), reference.Num(), value.Num())
	}
	out.Study.Claims = append(out.Study.Claims, claim)
}
