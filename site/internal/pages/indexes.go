package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// listView is a page that is one table.
type listView struct{ Title, Answer, Table ui.HTML }

func (p *page) list(title string, answer ui.HTML, t *ui.Table) {
	p.heading = title
	p.render("list", answer, listView{ui.Text(title), answer, p.table(title, t.Trim(), moreRows)})
}

func (p *page) machineIndex() {
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("Machine"), ui.Words("Accelerators used"), ui.Words("Models"), ui.Num("Runs"), ui.Num("Complete<small>and unique</small>"), ui.Words("Latest")}}
	for _, s := range p.machines {
		t.Add(append([]ui.Cell{
			ui.Words(p.swatch(s.name) + p.link(s.path, ui.Name(s.label))),
			ui.Words(nameList(s.runs, 3, func(r *schema.Run) string { return r.Accelerator.Value })), ui.Words(nameList(s.runs, 3, byModel.name)),
		}, tally(s.runs)...)...)
	}
	p.list("Hardware", ui.F("The archive has runs on %s. Each page says what runs best there.", ui.Count(named(p.machines), "named machine")), t)
}

func (p *page) modelIndex() {
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("Model"), ui.Words("Quants"), ui.Words("Machines"), ui.Num("Runs"), ui.Num("Complete<small>and unique</small>"), ui.Words("Latest")}}
	for _, s := range p.models {
		t.Add(append([]ui.Cell{
			ui.Words(p.link(s.path, ui.Name(s.label))),
			ui.Words(nameList(s.runs, 4, func(r *schema.Run) string { return r.Quant.Value })), ui.Words(nameList(s.runs, 2, byMachine.name)),
		}, tally(s.runs)...)...)
	}
	p.list("Models", ui.F("The archive has runs of %s. Each page says which hardware, quant and engine suit it.", ui.Count(named(p.models), "named model")), t)
}

// tally counts runs and those that count, and gives the latest date.
func tally(runs []*schema.Run) []ui.Cell {
	latest := runs[0]
	for _, r := range runs {
		if r.Date.Value > latest.Date.Value {
			latest = r
		}
	}
	return []ui.Cell{ui.Num(ui.Int(len(runs))), ui.Num(ui.Int(len(filter(runs, (*schema.Run).Counts)))), dateCell(latest)}
}

func (p *page) studyIndex() {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Study"), ui.Words("What it shows"), ui.Num("Runs")}}
	for _, s := range p.archive.Studies {
		t.Add(ui.Words(p.studyLink(s)), ui.Words(newDesign(s).answer()), ui.Num(ui.Int(len(s.Runs))))
	}
	p.list("Studies", "A study is a sweep or an A/B test: runs that were made to be compared with each other.", t)
}

func (p *page) explore() {
	p.heading = "Explore"
	table := p.runTable("Runs", first(p.archive.Runs, 200), 200, byMachine, byModel)
	p.scripts = []string{"data/explore.js", "assets/explore.js"}
	p.render("explore", "Search, filter and sort every run, and set targets for speed, latency and quality.", struct {
		Table ui.HTML
		Cut   bool
	}{table, len(p.archive.Runs) > 200})
}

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
	p.render("compare", "Two to six runs side by side, with what differs between them.", struct{ Examples ui.HTML }{ui.Bullets(examples...)})
}
