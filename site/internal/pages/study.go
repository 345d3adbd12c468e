package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxArmColumns bounds the arms or conditions that stand side by side.
const maxArmColumns = 10

func (p *page) study(s *schema.Study) {
	p.heading = studyTitle(s)
	d := newDesign(s)
	answer := d.answer()
	v := struct {
		Title, Counts, Answer, Notes, Headline, Results, Sweeps, Curves  ui.HTML
		Arms, Constants, Facts, Claims, Failures, Caveats, Details, Runs ui.HTML
	}{Title: ui.Text(p.heading), Answer: answer, Notes: p.ownNotes("study", s.ID)}
	v.Counts = ui.Join(" · ", p.subjectsOf(heads(d.started()), byModel), p.subjectsOf(heads(d.started()), byMachine), ui.Count(len(d.arms), "arm"), ui.Count(len(s.Runs), "run"))
	v.Runs = p.runTable("Runs", s.Runs, 100)
	v.Results = p.results(d)
	v.Headline, v.Claims = p.claims(s)
	v.Arms, v.Constants = p.factors(d)
	v.Facts, v.Sweeps, v.Curves = p.armFacts(d), p.sweeps(d), p.curves(s.Runs, compare.WorkloadAxes(), d.lead, s.Baseline)
	v.Failures = p.failures(s.Runs, byModel)
	v.Details = p.details(s.Details, "")
	caveats := slices.Clone(s.Notes)
	for _, g := range lo.PartitionBy(s.Runs, func(r *schema.Run) string { return r.Source.File }) {
		if f := p.files[g[0].Source.File]; f != nil {
			caveats = append(caveats, f.Notes...)
		}
	}
	v.Caveats = texts(firstOfEach(lo.PartitionBy(caveats, func(text string) string { return text })))
	p.render("study", answer, v)
}

func (p *page) subjectsOf(runs []*schema.Run, s side) ui.HTML {
	var links []ui.HTML
	for _, g := range first(lo.PartitionBy(runs, s.name), 5) {
		links = append(links, p.sideLink(s, g[0]))
	}
	return ui.Join(", ", links...)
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
	return first(filter(compare.Factors(heads(d.arms)...), func(f compare.Factor) bool { return f.Differs() || uneven[f.Name] }), maxArmColumns)
}

// factors shows what sets the arms apart, and once what they share.
func (p *page) factors(d *design) (arms, constants ui.HTML) {
	var same, blank []ui.HTML
	varying := d.varying()
	for _, f := range compare.Factors(heads(d.started())...) {
		if f.Same() && !slices.ContainsFunc(varying, func(v compare.Factor) bool { return v.Name == f.Name }) {
			same = append(same, ui.Name(show.Factor(f.Name))+" <b>"+ui.Name(f.Values[0])+"</b>")
		} else if f.Blank() {
			blank = append(blank, ui.Name(show.Factor(f.Name)))
		}
	}
	constants = ui.Join(" ", ui.If("The same in every arm that ran: %s.", ui.Join(", ", first(same, 60)...)), ui.If("Not recorded: %s.", ui.Join(", ", blank...)))
	if len(varying) == 0 && len(d.arms) > 1 {
		return "", "No recorded setting sets the arms apart: only their names do. " + constants
	} else if len(varying) == 0 {
		return "", constants
	}
	t := &ui.Table{Head: []ui.Cell{ui.Words("Arm")}}
	for _, f := range varying {
		t.Head = append(t.Head, ui.Words(ui.Name(show.Factor(f.Name))))
	}
	for i := range d.arms {
		row := []ui.Cell{ui.Words(p.armName(d, i))}
		for _, f := range varying {
			row = append(row, ui.Known(f.Values[i]))
		}
		t.Add(row...)
	}
	return p.table("Arms", t, 60), constants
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

// armFacts shows the figures, gates and details that belong to a whole arm.
func (p *page) armFacts(d *design) ui.HTML {
	arms := first(d.arms, maxArmColumns)
	t := &ui.Table{Head: []ui.Cell{ui.Words("For the whole arm")}}
	rows := map[ui.HTML]int{}
	set := func(name ui.HTML, arm int, body ui.HTML) {
		if _, ok := rows[name]; !ok {
			rows[name] = len(t.Rows)
			t.Add(append([]ui.Cell{ui.Words(name)}, slices.Repeat([]ui.Cell{ui.NotRecorded}, len(arms))...)...)
		}
		t.Rows[rows[name]][arm+1] = ui.Num(body)
	}
	for i, a := range arms {
		t.Head = append(t.Head, ui.Num(p.armName(d, i)))
		for j := range a.facts.Metrics {
			m := &a.facts.Metrics[j]
			source := ui.External(p.sourceURL(a.facts.File, m.Line), value(m))
			set(heading(m).Body, i, ui.F(`<span title="%s">%s</span>`, ui.Text(a.facts.File+" "+m.Pointer), source)+ui.Small(checks(m)))
		}
	}
	for i, a := range arms {
		for _, g := range a.facts.Gates {
			set(ui.Name(g.Name), i, gateTag(g)+ui.Small(ui.Name(g.Observed)))
		}
		for _, detail := range a.facts.Details {
			set(ui.Name(detail.Name), i, ui.Name(detail.Value))
		}
	}
	return p.table("Facts of each arm", t.Trim(), 40)
}

// sweeps draws the lead metric along each numeric setting that varies, beside
// what it costs.
func (p *page) sweeps(d *design) ui.HTML {
	type sweep struct {
		ui.Tab
		points int
	}
	var all []sweep
	for _, f := range d.varying() {
		axis := compare.SettingAxis(f.Name)
		for i, family := range first(compare.Families(d.Runs, axis, d.lead), 4) {
			body := ui.F("<div>%s</div>", p.family(family, ""))
			for _, cost := range costs {
				for _, paid := range compare.Families(d.Runs, axis, cost) {
					if paid.Workload == family.Workload {
						body += ui.F("<div>%s</div>", p.family(paid, ""))
					}
				}
			}
			tab := ui.Tab{Slug: layout.Slug(f.Name) + "-" + plain.Int(i+1), Label: "By " + show.Factor(f.Name), Body: ui.F(`<div class="pair">%s</div>`, body)}
			if distinct(d.Runs, compare.WorkloadOf) > 1 {
				tab.Label += " · " + family.Workload.String()
			}
			all = append(all, sweep{tab, len(family.Curves[0])})
		}
	}
	slices.SortStableFunc(all, func(a, b sweep) int { return b.points - a.points })
	tabs := make([]ui.Tab, len(all))
	for i, s := range all {
		tabs[i] = s.Tab
	}
	return ui.Tabs("setting", "Setting", tabs)
}
