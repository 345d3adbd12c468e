package pages

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/urls"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A side is machines or models, as the rows of a table.
type side struct {
	// title heads a column, and param is Explore's filter.
	title, param string
	name, label  func(*schema.Run) string
	path         func(name string) string
}

var (
	byMachine = side{"Machine", compare.Hardware, func(r *schema.Run) string { return r.Hardware.Value }, show.Hardware, urls.Hardware}
	byModel   = side{"Model", compare.Model, func(r *schema.Run) string { return r.Model.Value }, show.Model, urls.Model}
)

func (p *page) sideLink(s side, r *schema.Run) ui.HTML {
	return p.link(s.path(s.name(r)), ui.Name(s.label(r)))
}

func (p *page) toRun(r *schema.Run, body ui.HTML) ui.HTML { return p.link(p.runs[r.ID].path, body) }

func (p *page) runLink(r *schema.Run) ui.HTML { return p.toRun(r, ui.Name(show.Handle(r))) }

// markedRun links to a run, and says so if it does not count or failed a gate.
func (p *page) markedRun(r *schema.Run) ui.HTML {
	link := p.runLink(r) + standingTag(r)
	if failedGates(r.Gates) > 0 {
		link += ui.Tag("warn", "gate failed")
	}
	return link
}

func standingTag(r *schema.Run) ui.HTML {
	if r.Status == schema.Failed {
		return ui.Tag("bad", compare.Standing(r))
	}
	return ui.Tag("off", compare.Standing(r))
}

// idLink links to the run with an id, or shows the id of one that is gone.
func (p *page) idLink(id string) ui.HTML {
	if r := p.runs[id]; r != nil {
		return p.runLink(r.Run)
	}
	return ui.Name(id)
}

// runList links to the first few runs, and counts the rest.
func (p *page) runList(runs []*schema.Run, limit int) ui.HTML {
	links := make([]ui.HTML, 0, limit+1)
	for _, r := range first(runs, limit) {
		links = append(links, p.runLink(r))
	}
	if len(runs) > limit {
		links = append(links, ui.Int(len(runs)-limit)+" more")
	}
	return ui.List(links)
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// compareLink opens the Compare page with up to six runs.
func (p *page) compareLink(body ui.HTML, runs ...*schema.Run) ui.HTML {
	names := make([]string, 0, len(runs))
	for _, r := range first(runs, 6) {
		names = append(names, script.RunName(p.runs[r.ID].path))
	}
	return p.link(comparePath+"?runs="+strings.Join(names, ","), body)
}

func (p *page) exploreLink(query url.Values, body ui.HTML) ui.HTML {
	return p.link(explorePath+"?"+query.Encode(), body)
}

// sourceLink names a place in a file, as a link where a repository is known.
func (p *page) sourceLink(file string, line int) ui.HTML {
	text := ui.Name(strings.TrimPrefix(file, "results/"))
	if line > 0 {
		text += ", " + lineName(line)
	}
	return ui.External(p.sourceURL(file, line), text)
}

func lineName(line int) ui.HTML { return ui.Text("line " + strconv.Itoa(line)) }

// figureName names a figure in a caption, such as "Decode (median, server clock)".
func figureName(m *schema.Metric) ui.HTML {
	return ui.Text(schema.Define(m.Name).Label) + ui.If(" (%s)", ui.Name(basis(m)))
}

// withCode sets the parts of a message that stand between backquotes as code.
func withCode(text string) ui.HTML {
	parts := strings.Split(ui.Plain(text), "`")
	if len(parts)%2 == 0 {
		return ui.Text(text)
	}
	var all ui.HTML
	for i, part := range parts {
		if i%2 == 1 {
			all += ui.F("<code>%s</code>", ui.Text(part))
		} else {
			all += ui.Text(part)
		}
	}
	return all
}

var identifier = regexp.MustCompile(`[a-z0-9]+(_[a-z0-9]+)+`)

// worded replaces the names of the given fields in a message by the words that
// the rest of the site uses for them.
func worded(message string, fields []string) ui.HTML {
	return withCode(identifier.ReplaceAllStringFunc(message, func(name string) string {
		if !slices.Contains(fields, name) {
			return name
		}
		return cmp.Or(show.Noun(name), show.Factor(name))
	}))
}

func value(m *schema.Metric) ui.HTML { return ui.Text(show.Value(m.Name, m.Value)) }

func amount(m *schema.Metric) ui.HTML { return ui.Text(show.Amount(m)) }

// basis says which part of a run a figure is, and how it was arrived at.
func basis(m *schema.Metric) string { return show.Join(", ", m.Case, show.Basis(m)) }

// heading heads a column of figures that are all like m.
func heading(m *schema.Metric) ui.Cell {
	return ui.Num(ui.Text(show.Heading(m.Name)) + ui.Small(ui.Name(basis(m))))
}

// absentCell says why a run has no figure of a metric.
func absentCell(r *schema.Run, metric string) ui.Cell {
	switch {
	case !r.Workload.Applies(metric):
		return ui.NotApplicable
	case r.Status == schema.Failed:
		return ui.Failed
	}
	return ui.NotRecorded
}

// figureCell shows a run's figure in a column of figures like the given one. A
// figure of another kind says so.
func figureCell(r *schema.Run, like *schema.Metric) ui.Cell {
	m := compare.InCohort(r, like.Cohort)
	if m == nil {
		m = compare.Figure(r, like.Name)
	}
	if m == nil {
		return absentCell(r, like.Name)
	}
	body := value(m) + ui.Tag("warn", string(m.Taint))
	if m.Stat != like.Stat || m.Clock != like.Clock || m.Case != like.Case || m.Suite != like.Suite {
		return ui.Num(body + ui.Small(ui.Name(cmp.Or(basis(m), "whole run"))))
	}
	return ui.Num(body + ui.Small(checks(m)))
}

// checks gives the count behind a quality figure, which varies between runs.
func checks(m *schema.Metric) ui.HTML {
	if m.Name != schema.Quality || m.N == 0 {
		return ""
	}
	return ui.Int(m.Passed) + "/" + ui.Int(m.N)
}

// spread is the shortest account of how far a figure's samples lie apart.
func spread(e compare.Entry) ui.HTML {
	m := compare.Leading(e.Run, e.Metric)
	if sd, ok := m.Figure(schema.StatStdev); ok {
		return "± " + ui.Text(show.Deviation(m.Name, sd))
	}
	return valueRange(m)
}

func valueRange(m *schema.Metric) ui.HTML {
	low, hasLow := m.Figure(schema.StatMin)
	high, hasHigh := m.Figure(schema.StatMax)
	switch {
	case !hasLow || !hasHigh:
		return ""
	case low == high:
		return "no spread"
	}
	return ui.Text(show.Value(m.Name, low)) + "–" + ui.Text(show.Value(m.Name, high))
}

// outcome shows a text with a mark and a word for how a comparison came out.
func outcome(v compare.Verdict, text string) ui.HTML {
	switch v.Outcome {
	case compare.Better:
		return ui.F(`<span class="better" title="better">%s<span class="sr"> better</span></span>`, ui.Text(text))
	case compare.Worse:
		return ui.F(`<span class="worse" title="worse">%s<span class="sr"> worse</span></span>`, ui.Text(text))
	case compare.Tied:
		return ui.F(`<span class="tied">%s tied</span>`, ui.Text(text))
	}
	return ui.F(`<span class="tied">not comparable: %s</span>`, ui.Text(v.Reason))
}

// change shows how a figure differs from a reference.
func change(e, reference compare.Entry) ui.HTML {
	return outcome(compare.Judge(e, reference), show.Change(e.Metric, reference.Metric))
}

// ratio shows how many times better than a reference a figure is.
func ratio(e, reference compare.Entry) ui.HTML {
	v := compare.Judge(e, reference)
	if v.Gain == 0 || show.Unit(e.Metric.Name) == "%" {
		return change(e, reference)
	}
	return outcome(v, show.Ratio(v.Gain))
}

func failedGates(gates []schema.Gate) int {
	return len(compare.Filter(gates, func(g schema.Gate) bool { return !g.Met }))
}

func day(r *schema.Run) string {
	d, _, _ := strings.Cut(r.Date.Value, "T")
	return d
}

// distinct counts the different keys of items.
func distinct[T any, K comparable](items []T, key func(T) K) int {
	seen := map[K]bool{}
	for _, item := range items {
		seen[key(item)] = true
	}
	return len(seen)
}

// names lists the different non-empty names of items, the first few by name.
func names[T any](items []T, limit int, name func(T) string) ui.HTML {
	var list []ui.HTML
	groups := compare.Filter(compare.GroupBy(items, name), func(g []T) bool { return name(g[0]) != "" })
	for _, g := range first(groups, limit) {
		list = append(list, ui.Name(name(g[0])))
	}
	if len(groups) > limit {
		list = append(list, ui.Int(len(groups)-limit)+" more")
	}
	return ui.List(list)
}

// texts lists what a publisher wrote, up to a number that fits a page.
func texts(list []string) ui.HTML {
	const limit = 20
	var items []ui.HTML
	for _, text := range first(list, limit) {
		items = append(items, ui.Text(text))
	}
	if len(list) > limit {
		items = append(items, ui.F("%s more in the file.", ui.Int(len(list)-limit)))
	}
	return ui.Bullets(items...)
}

func firstOfEach[T any](groups [][]T) []T {
	firsts := make([]T, len(groups))
	for i, g := range groups {
		firsts[i] = g[0]
	}
	return firsts
}
