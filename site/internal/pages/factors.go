package pages

import (
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// factors shows what sets the arms apart, and once what they share.
func (p *page) factors(d *design) ui.Block {
	var same, blank []ui.HTML
	varying := d.varying()
	for _, f := range compare.Factors(heads(d.started())...) {
		if f.Same() && !slices.ContainsFunc(varying, func(v compare.Factor) bool { return v.Name == f.Name }) {
			same = append(same, ui.Name(show.Factor(f.Name))+" "+ui.Bold(ui.Name(f.Values[0])))
		} else if f.Blank() {
			blank = append(blank, ui.Name(show.Factor(f.Name)))
		}
	}
	constants := ui.Join(" ", ui.If("The same in every arm that ran: %s.", ui.Join(", ", same...)), ui.If("Not recorded: %s.", ui.Join(", ", blank...)))
	if len(varying) == 0 && len(d.Arms) > 1 {
		return ui.Paragraph("No recorded setting sets the arms apart: only their names do. " + constants)
	} else if len(varying) == 0 {
		return ui.Paragraph(constants)
	}
	t := &ui.Table{Head: []ui.Cell{ui.Words("Arm")}}
	for _, f := range varying {
		t.Head = append(t.Head, ui.Words(ui.Name(show.Factor(f.Name))))
	}
	for i := range d.Arms {
		row := []ui.Cell{ui.Words(p.armName(d, i))}
		for _, f := range varying {
			row = append(row, ui.Known(f.Values[i]))
		}
		t.Add(row...)
	}
	return ui.Stack(p.table("Arms", t, 60), ui.Paragraph(constants))
}
