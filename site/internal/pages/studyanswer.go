package pages

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A score is how one arm did against the reference, over all conditions.
type score struct {
	*arm
	gains []float64
	ties  int
}

func (d *design) scores(conditions []*condition) []score {
	var scores []score
	for i, a := range d.arms {
		s := score{arm: a}
		for _, c := range conditions {
			if c.figures[i].Run == nil || c.reference.Run == nil {
				continue
			}
			if v := compare.Judge(c.figures[i], c.reference); v.Gain > 0 {
				s.gains = append(s.gains, v.Gain)
				if v.Outcome == compare.Tied {
					s.ties++
				}
			}
		}
		if slices.Sort(s.gains); len(s.gains) > 0 && (i > 0 || !d.hasBaseline) {
			scores = append(scores, s)
		}
	}
	slices.SortStableFunc(scores, func(a, b score) int {
		middle := cmp.Compare(b.gains[len(b.gains)/2], a.gains[len(a.gains)/2])
		if d.hasBaseline {
			return middle
		}
		return cmp.Or(b.ties-a.ties, middle) // A tie with the best is a win.
	})
	return scores
}

func (s score) span() ui.HTML {
	low, high := show.Ratio(s.gains[0]), show.Ratio(s.gains[len(s.gains)-1])
	if low == high {
		return ui.Text(low)
	}
	return ui.Text(low + " to " + high)
}

// studyAnswer states what a study showed, and which arms failed.
func (p *page) studyAnswer(d *design) ui.HTML {
	failed := filter(d.arms, (*arm).failed)
	return d.result() + ui.If(" **Failed:** %s.", p.shortList("Arms that failed", namesOf(failed, func(a *arm) string { return a.name }), 3))
}

// result states how the arms did in the lead metric.
func (d *design) result() ui.HTML {
	conditions, _ := d.conditions(d.lead)
	scores := d.scores(conditions)
	if len(d.arms) < 2 || len(scores) == 0 || len(scores) == 1 && !d.hasBaseline {
		return ui.F("%s of %s under %s, with no two arms that can be ranked against each other.",
			ui.Count(len(d.Runs), "run"), ui.Count(len(d.arms), "setup"), ui.Count(distinct(d.Runs, compare.WorkloadOf), "workload"))
	}
	noun := ui.Text(show.Noun(d.lead))
	over := func(n int) ui.HTML {
		if distinct(conditions, func(c *condition) compare.Workload { return c.workload }) < len(conditions) {
			return ui.Count(n, "case")
		}
		return ui.Count(n, "workload")
	}
	top := scores[0]
	if !d.hasBaseline {
		last := scores[len(scores)-1]
		if !slices.ContainsFunc(scores, func(s score) bool { return s.ties < len(s.gains) }) {
			return ui.F("The %s with results **tie** in %s: no difference passes both 2% and the noise.", ui.Count(len(scores), "arm"), noun)
		}
		return ui.F("**%s**%s has the best %s in %s of %s, ties included. The weakest, %s, reaches %s of the best.",
			ui.Name(top.name), ui.If(" (%s)", d.settingsOf(top.arm, d.varying())), noun, ui.Int(top.ties), over(len(top.gains)), ui.Name(last.name), last.span()) +
			price(top.arm, last.arm)
	}
	var sentences []ui.HTML
	for _, s := range first(scores, 3) {
		sentence := ui.F("**%s** is **%s** as fast as %s (%s, %s)", ui.Name(s.name), s.span(), ui.Name(d.Baseline), noun, over(len(s.gains)))
		switch {
		case s.ties == len(s.gains):
			sentence = ui.F("%s ties with %s (%s, %s)", ui.Name(s.name), ui.Name(d.Baseline), noun, over(s.ties))
		case s.arm != top.arm:
			sentence = ui.F("%s is %s as fast", ui.Name(s.name), s.span())
		case s.ties > 0:
			sentence += ui.F(", with a tie in %s", ui.Int(s.ties))
		}
		sentences = append(sentences, sentence+".")
	}
	if len(scores) > len(sentences) {
		sentences = append(sentences, ui.F("The study has %s.", ui.Count(len(scores)-len(sentences), "more arm")))
	}
	return ui.Join(" ", sentences...) + price(top.arm, d.arms[0])
}

// costs are what a faster arm may pay with.
var costs = []string{schema.KVCapacity, schema.GPUMemory, schema.Energy}

// price names the first cost in which the leading arm is worse off than another.
func price(leader, other *arm) ui.HTML {
	for _, cost := range costs {
		paid := compare.Entry{Run: leader.runs[0], Metric: leader.runs[0].Metric(cost)}
		kept := compare.Entry{Run: other.runs[0], Metric: other.runs[0].Metric(cost)}
		if paid.Metric != nil && kept.Metric != nil && compare.Judge(paid, kept).Outcome == compare.Worse {
			return ui.F(" The leader pays in %s: %s against %s.", ui.Text(show.Noun(cost)), amount(paid.Metric), value(kept.Metric))
		}
	}
	return ""
}
