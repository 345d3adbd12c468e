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

// conditions returns the conditions of a metric. Cut reports that maxCells left some out.
func (d *design) conditions(metric string) (list []*condition, cut bool) {
	type key struct {
		workload    compare.Workload
		part, suite string
	}
	index := map[key]*condition{}
	oneWorkload := distinct(d.Runs, compare.WorkloadOf) == 1
	for i, a := range d.arms {
		for _, r := range a.runs {
			for _, m := range compare.Parts(r, metric) {
				k := key{compare.WorkloadOf(r), m.Case, m.Suite}
				if index[k] == nil && len(list)*len(d.arms) > maxCells {
					cut = true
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
	return list, cut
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

func heads(arms []*arm) []*schema.Run {
	list := make([]*schema.Run, len(arms))
	for i, a := range arms {
		list[i] = a.runs[0]
	}
	return list
}

// started returns the arms that did not fail outright, or all if every one did.
// An arm whose server never came up could record next to nothing.
func (d *design) started() []*arm {
	if arms := filter(d.arms, func(a *arm) bool { return !a.failed() }); len(arms) > 0 {
		return arms
	}
	return d.arms
}

// varying returns the factors in which the arms differ.
func (d *design) varying() []compare.Factor {
	uneven := map[string]bool{}
	for _, f := range compare.Factors(heads(d.started())...) {
		uneven[f.Name] = f.Varies()
	}
	return filter(compare.Factors(heads(d.arms)...), func(f compare.Factor) bool { return f.Differs() || uneven[f.Name] })
}

func (p *page) armName(d *design, i int) ui.HTML {
	a := d.arms[i]
	name := ui.Name(a.name)
	if len(a.runs) == 1 {
		name = p.toRun(a.runs[0], name)
	}
	if i == 0 && d.hasBaseline {
		name += ui.Tag("off", "baseline")
	}
	return name
}
