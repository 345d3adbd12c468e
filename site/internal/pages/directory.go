package pages

import (
	"slices"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/site/internal/ui"
)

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
func (p *page) directory(subjects []*subject, s side, index string) ui.Block {
	v := directoryView{Index: p.href(index)}
	if len(subjects) > directorySize {
		for _, sub := range slices.SortedFunc(slices.Values(subjects), func(a, b *subject) int { return names.Compare(a.label, b.label) }) {
			v.All = append(v.All, p.link(sub.path, ui.Name(sub.label)))
		}
		subjects = subjects[:directoryTop]
	}
	for _, sub := range subjects {
		link := p.link(sub.path, ui.Name(sub.label))
		if s.param == byMachine.param {
			link = p.swatch(sub.name) + link
		}
		v.Listed = append(v.Listed, ui.Term{Name: link, Value: ui.Count(len(withoutCopies(sub.runs)), "run")})
	}
	return v
}
