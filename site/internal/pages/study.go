package pages

import (
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/urls"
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
	for _, g := range compare.GroupBy(s.Runs, func(r *schema.Run) string { return r.Source.File }) {
		if f := p.files[g[0].Source.File]; f != nil {
			caveats = append(caveats, f.Notes...)
		}
	}
	v.Caveats = texts(firstOfEach(compare.GroupBy(caveats, func(text string) string { return text })))
	p.render("study", answer, v)
}

func (p *page) subjectsOf(runs []*schema.Run, s side) ui.HTML {
	var links []ui.HTML
	for _, g := range first(compare.GroupBy(runs, s.name), 5) {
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
	if arms := compare.Filter(d.arms, func(a *arm) bool { return !a.failed() }); len(arms) > 0 {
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
	return first(compare.Filter(compare.Factors(heads(d.arms)...), func(f compare.Factor) bool { return f.Differs() || uneven[f.Name] }), maxArmColumns)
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

// claims shows the publisher's headline, and a table of all stated speed-ups
// beside those that follow from the runs.
func (p *page) claims(s *schema.Study) (headline, table ui.HTML) {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Run"), ui.Words("Against"), ui.Words("Figure"), ui.Num("Stated"), ui.Num("From the runs"), ui.Words("Source")}}
	for _, c := range s.Claims {
		own, against := p.claimed(s, c)
		computed := ui.NotRecorded
		if own.Run != nil && against.Run != nil {
			computed = ui.Num(ratio(own, against))
		}
		reference := ui.HTML("a result that is not in the archive")
		if c.Against != "" {
			reference = p.idLink(c.Against)
		} else if against.Run != nil {
			computed.Body += ui.Small("against " + p.runLink(against.Run))
		}
		t.Add(ui.Words(p.idLink(c.Run)), ui.Words(reference), ui.Words(ui.Text(show.Join(", ", show.Noun(c.Metric), c.Stat))),
			ui.Num(ui.Text(show.Ratio(c.Speedup))), computed, ui.Words(ui.External(p.sourceURL(c.Source.File, c.Source.Line), ui.Name(c.Source.Pointer))))
		if c.Headline && headline == "" {
			headline = p.headline(c, reference, own, against)
		}
	}
	return headline, p.table("Claims", t, 40)
}

// claimed finds the two figures that a claim is about. Where its reference is
// not in the archive, the second is the baseline's under the same workload.
func (p *page) claimed(s *schema.Study, c schema.Claim) (own, against compare.Entry) {
	rec := p.runs[c.Run]
	if rec == nil {
		return own, against
	}
	i := slices.IndexFunc(rec.Metrics, func(m schema.Metric) bool { return m.Name == c.Metric && m.Stat == c.Stat && m.Case == "" })
	if i < 0 {
		return own, against
	}
	own = compare.Entry{Run: rec.Run, Metric: &rec.Metrics[i]}
	for _, r := range s.Runs {
		if r.ID == c.Against || c.Against == "" && s.Baseline != "" && r.Arm == s.Baseline {
			if m := compare.InCohort(r, own.Metric.Cohort); m != nil {
				against = compare.Entry{Run: r, Metric: m}
			}
		}
	}
	return own, against
}

func (p *page) headline(c schema.Claim, reference ui.HTML, own, against compare.Entry) ui.HTML {
	text := ui.F("<b>The publisher's headline is %s</b>, for %s against %s", ui.Text(show.Ratio(c.Speedup)), p.idLink(c.Run), reference)
	if c.Value > 0 && c.Reference > 0 {
		text += ui.F(" (%s: %s against %s %s)", ui.Text(show.Noun(c.Metric)), ui.Text(show.Value(c.Metric, c.Value)),
			ui.Text(show.Value(c.Metric, c.Reference)), ui.Text(show.Unit(c.Metric)))
	}
	text += "."
	if own.Run != nil && against.Run != nil {
		if gain := compare.Judge(own, against).Gain; gain > 0 {
			text += ui.F(" Against %s here, the same run gives %s.", p.runLink(against.Run), ui.Text(show.Ratio(gain)))
		}
	}
	return ui.F("<p>%s</p>%s", text, ui.If("<blockquote>%s</blockquote>", ui.Text(c.Note)))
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
			tab := ui.Tab{Slug: urls.Slug(f.Name) + "-" + plain.Int(i+1), Label: "By " + show.Factor(f.Name), Body: ui.F(`<div class="pair">%s</div>`, body)}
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
