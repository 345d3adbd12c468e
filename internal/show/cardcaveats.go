package show

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// add adds a caveat, unless it is empty: as a line if it bears on the verdict, and otherwise as a footnote.
func (c *Card) add(bears bool, text string) {
	if text != "" && bears {
		c.Lines = append(c.Lines, text)
	} else if text != "" {
		c.Footnotes = append(c.Footnotes, text)
	}
}

// addCaveats adds what else differs, what the lead may rest on or cost, and the footnotes.
func (c *Card) addCaveats() {
	const line, footnote = true, false
	s, q, noun := &c.Standings, c.Table.Query, MeasureNoun(c.Measure)
	if s.Unmet != nil {
		c.add(s.Unmet.BestIn > s.Top.BestIn, fmt.Sprintf("In %s, %s is unbeaten too, but never met %s.", noun, c.Name(s.Unmet), c.Name(s.Top)))
	}
	if s.Form == compare.FormLead && s.Top.Contests == 1 && s.Contests > 1 && s.Next != nil {
		dims := lo.Filter(q.Axes(), func(d compare.Dimension, _ int) bool { return !d.In(q.Rivals()) && d.Varies(c.Table.Results) })
		c.add(line, c.Name(s.Top)+" was compared only on "+cmp.Or(NameBy(dims, s.Pairs[0].B.Result).String(), "one test")+".")
	}
	if c.Follows {
		c.add(line, "Each row shows its best setup for "+MeasureNoun(c.Table.Lead().Measure)+".")
	}
	c.add(line, c.alsoDiffers())
	if len(s.Pairs) > 0 && s.Obstacle == 0 {
		if !slices.ContainsFunc(q.Rivals(), aboutSpeculation) {
			// Speculation casts doubt on a lead only where the leader has it.
			leaderHasIt := slices.ContainsFunc(s.Pairs, func(p compare.Pair) bool { return Speculation(p.B.Entry) != "" })
			c.add(leaderHasIt, speculationCaveat(s.Pairs, c.Name(s.Next), c.Name(s.Top)))
		}
		shown := lo.Map(c.Table.Layers, func(l *compare.Layer, _ int) string { return l.Measure.Metric })
		c.add(line, costs(compare.Costs(s.Pairs, shown...), c.Name(s.Top)))
	}
	if c.followsRate() {
		c.add(line, "Most keep up with the rate offered, so "+noun+" says little of their speed.")
	}
	if c.OmittedResults > 0 {
		c.add(footnote, fmt.Sprintf("%s keeps to %s, and leaves out %s under %s.", schema.Define(c.Measure.Metric).Label,
			cmp.Or(c.Workload, "one workload"), plain.Count(c.OmittedResults, "result"), plain.Count(c.OmittedWorkloads, "other workload")))
	}
	for _, b := range c.Boards {
		gaps := LengthCaveat(compare.Representatives(compare.ResultsOf(b.Ranked)))
		if gaps != "" && len(c.Boards) > 1 {
			gaps = b.Workload.String() + ": " + gaps
		}
		c.add(footnote, gaps)
		if b.Workload.Scope != "" {
			c.add(footnote, b.Workload.Scope+" does not state its whole workload, so its results meet only each other.")
		}
	}
}

func (c *Card) followsRate() bool {
	values := c.Values()
	return len(values) > 1 && 2*lo.CountBy(values, func(v *compare.Value) bool { return compare.FollowsRate(v.Entry) }) > len(values)
}

// alsoDiffers says once what else differs between the rivals' cells.
func (c *Card) alsoDiffers() string {
	const named = 3
	s := &c.Standings
	all := lo.Map(s.AlsoDiffers, func(d compare.Confounder, _ int) string { return DimensionNoun(d.Dimension) })
	if len(all) > named+1 && c.Layer == c.Table.Lead() {
		c.Footnotes = append(c.Footnotes, "All that also differs: "+List(all)+".")
	}
	switch {
	case len(all) == 0:
		return ""
	case s.AlsoDiffers[len(all)-1].Contests == s.Contests:
		return "Each " + rivalNoun(c.Table.Query.Rivals()) + " ran with its own " + someOf(all, named) + "."
	case len(all) == 1:
		return fmt.Sprintf("In %d of %d, the %s differs too.", s.AlsoDiffers[0].Contests, s.Contests, all[0])
	}
	return "The setups also differ in " + someOf(all, named) + "."
}
