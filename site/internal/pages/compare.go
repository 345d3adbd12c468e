package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/site/internal/ui"
)

type compareView struct{ Examples ui.Block }

func (compareView) Template() string { return "compare" }

func (p *page) compare() {
	p.heading = "Compare"
	var examples []ui.HTML
	for _, model := range first(p.models, 5) {
		if boards := sortedBoards(model.runs, byMachine.name); len(boards) > 0 && len(boards[0].Ranked) > 1 {
			b := boards[0]
			runs := firstOfEach(lo.PartitionBy(b.Runs(), byMachine.name))
			if len(runs) == 1 {
				runs = b.Runs()
			}
			examples = append(examples, p.compareLink(ui.F("The best runs of %s on %s", ui.Name(model.label), workloadName(b.Workload)), first(runs, 4)...))
		}
	}
	p.scripts = []string{"data/explore.js", "assets/compare.js"}
	p.render("Two to six runs side by side, with what differs between them.", compareView{ui.Bullets(examples...)})
}
