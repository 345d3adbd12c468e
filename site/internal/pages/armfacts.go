package pages

import (
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxArmColumns bounds the arms that stand side by side.
const maxArmColumns = 10

// armFacts shows the figures, gates and details that belong to a whole arm.
// Many arms are split over several views.
func (p *page) armFacts(s *views.Study) ui.Block {
	var tabs []ui.Tab
	facts := lo.KeyBy(s.Study.Arms, func(a *schema.Arm) string { return a.Name })
	for i, arms := range lo.Chunk(s.Arms, maxArmColumns) {
		names := lo.Map(arms, func(arm []*compare.Result, _ int) ui.HTML { return p.armName(s, arm) })
		own := lo.Map(arms, func(arm []*compare.Result, _ int) schema.Arm { return lo.FromPtr(facts[arm[0].Run.Arm]) })
		from := i*maxArmColumns + 1
		tabs = append(tabs, ui.Tab{Slug: strconv.Itoa(from), Label: plain.Int(from) + " to " + plain.Int(from+len(arms)-1), Body: p.armFactTable(names, own)})
	}
	return p.tabs("arms", "Arms", tabs)
}

func (p *page) armFactTable(names []ui.HTML, arms []schema.Arm) ui.Block {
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
		t.Head = append(t.Head, ui.Num(names[i]))
		for j := range a.Metrics {
			m := &a.Metrics[j]
			source := ui.External(p.sourceURL(a.File, m.Line), value(m))
			set(heading(m).Body, i, ui.Hint(a.File+" "+m.Pointer, source)+ui.Small(checks(m)))
		}
	}
	for i, a := range arms {
		for _, g := range a.Gates {
			set(ui.Name(g.Name), i, gateTag(g)+ui.Small(ui.Name(show.Detail(g.Observed))))
		}
		for _, detail := range a.Details {
			set(ui.Name(detail.Name), i, ui.Name(show.Detail(detail.Value)))
		}
	}
	return p.table("Facts of each arm", t.Trim(), 40)
}
