package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// This file lists the machines, models and studies: on the home page, and on a page for each kind.

// indexView is a page that is one table.
type indexView struct {
	Title, Answer ui.HTML
	Table         ui.Block
}

func (indexView) Template() string { return "index" }

func (p *page) listing(title string, answer ui.HTML, t *ui.Table) {
	p.heading = title
	p.render(answer, indexView{ui.Text(title), answer, p.table(title, t.Trim(), rowsPerPage)})
}

func (p *page) machineIndex() {
	t := p.subjectTable(p.machines, byMachine, "Accelerators used", func(r *schema.Run) string { return r.Accelerator.String() })
	count := ui.Count(named(p.machines, byMachine), "named machine")
	p.listing("Hardware", ui.F("The archive has runs on %s. Each page says what runs best there.", count), t)
}

func (p *page) modelIndex() {
	t := p.subjectTable(p.models, byModel, "Quants", func(r *schema.Run) string { return r.Quant.Value })
	count := ui.Count(named(p.models, byModel), "named model")
	p.listing("Models", ui.F("The archive has runs of %s. Each page says which hardware, quant and engine suit it.", count), t)
}

// subjectTable has a row for each machine or model: one fact of its runs, their other side, counts and latest date.
func (p *page) subjectTable(subjects []*subject, by *side, title ui.HTML, fact func(*schema.Run) string) *ui.Table {
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words(ui.Text(by.Label)), ui.Words(title), ui.Words(ui.Text(otherSide[by].Label + "s")),
		ui.Num("Runs"), ui.Num("Complete"), ui.Num("Failed"), ui.Words("Latest")}}
	for _, s := range subjects {
		some := func(name func(*schema.Run) string) ui.Cell {
			return ui.Words(p.listWithRest(namesOf(s.runs, name), 4, s.path))
		}
		latest, failed := lo.MaxBy(s.runs, func(a, b *schema.Run) bool { return a.Date.Value > b.Date.Value }), len(failedRuns(s.runs))
		t.Add(ui.Words(p.subjectLink(s, by)), some(fact), some(otherSide[by].Text), ui.Num(ui.Int(len(withoutCopies(s.runs)))),
			ui.Num(ui.Int(lo.CountBy(s.runs, (*schema.Run).Counts))), ui.Cell{Body: ui.Int(failed), Absent: failed == 0}, dateCell(latest))
	}
	return t
}

// subjectLink puts its colour before a machine.
func (p *page) subjectLink(s *subject, by *side) (link ui.HTML) {
	if by == byMachine {
		link = ui.Dot(p.colours[s.name])
	}
	return link + p.link(s.path, ui.Name(s.label))
}

func (p *page) studyIndex() {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Study"), ui.Words("What it shows"), ui.Num("Runs")}}
	for _, s := range p.archive.Studies {
		t.Add(ui.Words(p.studyLink(s)), ui.Words(p.studyVerdict(s)), ui.Num(ui.Int(len(s.Runs))))
	}
	p.listing("Studies", "A study is a sweep or an A/B test: runs that were made to be compared with each other.", t)
}

// formSubject is the page of a name that only other forms of tests use. It points to the tests that count.
func (p *page) formSubject(s *subject, own *side) {
	p.heading = s.label
	tests := lo.Uniq(lo.Map(s.runs, func(r *schema.Run, _ int) *schema.Run { return p.runs[r.DuplicateOf].Run }))
	const answer = "Only other forms of these tests use this name. Each test counts once, under the name that its fullest form gives."
	p.render(answer, indexView{ui.Text(s.label), answer, p.runTable("Tests", tests, 30, otherSide[own])})
}

// Up to directorySize machines or models are listed with their counts. Of more,
// the directoryTop with most runs are, and the others get a plain link.
const (
	directorySize = 30
	directoryTop  = 10
)

type directoryView struct {
	Listed []ui.Term
	// All is set where Listed is not all. Index is the address of the full table.
	All   []ui.HTML
	Index string
}

func (directoryView) Template() string { return "sections/directory" }

// directory links to every machine or model from the home page.
func (p *page) directory(subjects []*subject, by *side, index string) ui.Block {
	v := directoryView{Index: p.href(index)}
	if len(subjects) > directorySize {
		for _, s := range slices.SortedFunc(slices.Values(subjects), func(a, b *subject) int { return names.Compare(a.label, b.label) }) {
			v.All = append(v.All, p.link(s.path, ui.Name(s.label)))
		}
		subjects = subjects[:directoryTop]
	}
	for _, s := range subjects {
		v.Listed = append(v.Listed, ui.Term{Name: p.subjectLink(s, by), Value: ui.Count(len(withoutCopies(s.runs)), "run")})
	}
	return v
}

type studyCardsView struct {
	// Cards pairs each of the first studies with its answer. Others links to the rest.
	Cards  []ui.Term
	Others []ui.HTML
}

func (studyCardsView) Template() string { return "sections/studies" }

func (p *page) studyCards() ui.Block {
	const cards = 6
	if len(p.archive.Studies) == 0 {
		return nil
	}
	var v studyCardsView
	for i, s := range p.archive.Studies {
		if i < cards {
			v.Cards = append(v.Cards, ui.Term{Name: p.studyLink(s), Value: p.studyVerdict(s)})
		} else {
			v.Others = append(v.Others, p.studyLink(s))
		}
	}
	return v
}
