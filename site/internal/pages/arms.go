package pages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxCells bounds arms × conditions, which is quadratic if no two runs share either.
const maxCells = 200_000

// An arm is one setup of a study.
type arm struct {
	name  string
	runs  []*schema.Run
	facts schema.Arm
	// index is its place among the design's arms.
	index int
}

func (a *arm) failed() bool {
	return !slices.ContainsFunc(a.runs, func(r *schema.Run) bool { return r.Status != schema.Failed })
}

// A design is a study arranged as arms.
type design struct {
	*schema.Study
	// arms has the baseline first, if the study names one that it has.
	arms        []*arm
	hasBaseline bool
	// lead is the metric that the study is about, or "" if it has no figures.
	lead string
}

func studyTitle(s *schema.Study) string { return cmp.Or(s.Title, s.ID) }

// newDesign takes the arms that the runs name, and otherwise their setups.
func newDesign(s *schema.Study) *design {
	d := &design{Study: s}
	groups := lo.PartitionBy(s.Runs, func(r *schema.Run) string { return cmp.Or(r.Arm, compare.SetupKey(r, "")) })
	firsts := firstOfEach(groups)
	facts := map[string]schema.Arm{}
	for _, a := range s.Arms {
		facts[a.Name] = *a
	}
	for i, name := range seriesNames(firsts, "") {
		d.arms = append(d.arms, &arm{name: name, runs: groups[i], facts: facts[firsts[i].Arm]})
	}
	if i := slices.IndexFunc(d.arms, func(a *arm) bool { return a.name == s.Baseline }); i >= 0 {
		baseline := d.arms[i]
		d.arms, d.hasBaseline = slices.Insert(slices.Delete(d.arms, i, i+1), 0, baseline), true
	}
	for i, a := range d.arms {
		a.index = i
	}
	if boards := sortedBoards(s.Runs, func(r *schema.Run) string { return r.Arm }); len(boards) > 0 {
		d.lead = boards[0].Ranked[0].Metric.Name
	}
	if len(s.Claims) > 0 && commonFigure(s.Runs, s.Claims[0].Metric) != nil {
		d.lead = s.Claims[0].Metric
	}
	return d
}

// A condition is a workload, or one case of it, with a figure for each arm that
// has one. Of an arm's repeats it holds the last that counts.
type condition struct {
	workload compare.Workload
	name     string
	figures  []compare.Entry
	// sample is any one of its figures.
	sample *schema.Metric
	// reference is the baseline's figure or, without a baseline, the best.
	reference compare.Entry
	// tied counts the figures that tie with the best. With a baseline it is 0.
	tied int
}

func (c *condition) ties(e compare.Entry) bool {
	return e.Run != nil && compare.Judge(e, c.reference).Outcome == compare.Tied
}

func (d *design) conditions(metric string) []*condition {
	type key struct {
		workload    compare.Workload
		part, suite string
	}
	var list []*condition
	index := map[key]*condition{}
	oneWorkload := distinct(d.Runs, compare.WorkloadOf) == 1
	for i, a := range d.arms {
		for _, r := range a.runs {
			for _, m := range compare.Parts(r, metric) {
				k := key{compare.WorkloadOf(r), m.Case, m.Suite}
				if index[k] == nil && len(list)*len(d.arms) > maxCells {
					continue
				}
				if index[k] == nil {
					name := show.Join(" · ", k.workload.String(), k.part)
					if oneWorkload {
						name = cmp.Or(k.part, k.suite, name)
					}
					index[k] = &condition{workload: k.workload, name: name, sample: m, figures: make([]compare.Entry, len(d.arms))}
					list = append(list, index[k])
				}
				if held := &index[k].figures[i]; held.Run == nil || m.Rank > 0 {
					*held = compare.Entry{Run: r, Metric: m}
				}
			}
		}
	}
	for _, c := range list {
		c.reference = c.figures[0]
		if !d.hasBaseline {
			if c.reference = best(c.figures); c.reference.Run != nil {
				c.tied = len(filter(c.figures, c.ties))
			}
		}
	}
	slices.SortStableFunc(list, func(a, b *condition) int {
		x, y := a.workload, b.workload
		return cmp.Or(x.Concurrency-y.Concurrency, cmp.Compare(x.Rate, y.Rate), x.Depth-y.Depth, x.Output-y.Output, x.Input-y.Input)
	})
	return list
}

func best(figures []compare.Entry) compare.Entry {
	var top compare.Entry
	for _, e := range figures {
		if e.Run != nil && e.Metric.Rank > 0 && (top.Run == nil || e.Metric.Cohort == top.Metric.Cohort && compare.Gain(e.Metric, top.Metric) > 1) {
			top = e
		}
	}
	return top
}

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

// answer states what a study showed, and which arms failed.
func (d *design) answer() ui.HTML {
	failed := filter(d.arms, (*arm).failed)
	return d.result() + ui.If(" <b>Failed:</b> %s.", nameList(failed, 3, func(a *arm) string { return a.name }))
}

// result states how the arms did in the lead metric.
func (d *design) result() ui.HTML {
	conditions := d.conditions(d.lead)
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
			return ui.F("The %s with results <b>tie</b> in %s: no difference passes both 2% and the noise.", ui.Count(len(scores), "arm"), noun)
		}
		return ui.F("<b>%s</b>%s has the best %s in %s of %s, ties included. The weakest, %s, reaches %s of the best.",
			ui.Name(top.name), ui.If(" (%s)", d.settingsOf(top.arm, d.varying())), noun, ui.Int(top.ties), over(len(top.gains)), ui.Name(last.name), last.span()) +
			price(top.arm, last.arm)
	}
	var sentences []ui.HTML
	for _, s := range first(scores, 3) {
		sentence := ui.F("<b>%s</b> is <b>%s</b> as fast as %s (%s, %s)", ui.Name(s.name), s.span(), ui.Name(d.Baseline), noun, over(len(s.gains)))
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
	return ui.Join(" ", sentences...) + price(top.arm, d.arms[0])
}

// settingsOf words the varying factors of an arm that is not already named by them.
func (d *design) settingsOf(a *arm, varying []compare.Factor) ui.HTML {
	var settings []string
	for _, f := range varying {
		if f.Values[a.index] != "" && a.runs[0].Arm != "" && !strings.Contains(a.name, f.Name+"="+f.Values[a.index]) {
			settings = append(settings, show.Factor(f.Name)+" "+f.Values[a.index])
		}
	}
	return ui.Name(show.Join(", ", settings...))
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
