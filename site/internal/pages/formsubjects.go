package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// formSubjects returns the machines or models that only other forms of tests name, as
// a table names a card where its JSON names the whole machine. Their addresses stay valid.
func (b *Builder) formSubjects(by side, listed []*subject) []*subject {
	known := lo.KeyBy(listed, func(s *subject) string { return s.path })
	return lo.Reject(subjects(b.forms, nil, by), func(s *subject, _ int) bool { return known[s.path] != nil })
}

// formSubject points from such a name to the tests that count.
func (p *page) formSubject(s *subject, own side) {
	p.heading = s.label
	tests := lo.Uniq(lo.Map(s.runs, func(r *schema.Run, _ int) *schema.Run { return p.runs[r.DuplicateOf].Run }))
	answer := ui.Text("Only other forms of these tests use this name. Each test counts once, under the name that its fullest form gives.")
	p.render(answer, furtherView{ui.Text(own.title), ui.Text(s.label), ui.Stack(ui.Paragraph(answer), p.runTable("Tests", tests, 30, own.other()))})
}
