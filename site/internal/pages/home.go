package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	homeBoards = 8
	// Up to homeListed machines or models get a table on the home page. Of more,
	// it has the homeMostRun with most runs, and all get a link as far as
	// linkBudget bytes reach.
	homeListed  = 30
	homeMostRun = 10
	linkBudget  = 90_000
)

func (p *page) home() {
	p.heading = p.title
	v := struct {
		Title, Description, Counts, Answer, Grid, Studies, Machines, Models, Health, Notes ui.HTML
		Empty                                                                              bool
	}{Title: ui.Text(p.title), Description: ui.Text(p.archive.Config.Description), Empty: len(p.archive.Runs) == 0}
	v.Notes = p.ownNotes("home", "")
	v.Machines, v.Models = p.directory(p.machines, byMachine, machinesPath), p.directory(p.models, byModel, modelsPath)
	v.Counts = ui.Join(" · ", p.link(explorePath, ui.Count(len(p.archive.Runs), "run")),
		p.link(machinesPath, ui.Count(named(p.machines), "machine")), p.link(modelsPath, ui.Count(named(p.models), "model")))
	summary := v.Counts
	if boards, all := homeSelection(p.archive.Runs); len(boards) > 0 {
		summary = p.homeAnswer(boards[0].Workload, boards[0].Ranked)
		v.Grid = workloadTabs(boards, p.homeBoard)
		if all > len(boards) {
			v.Grid += ui.Note(ui.F("These are %s of %s; the rest are on the pages of their machines and models.", ui.Int(len(boards)), ui.Count(all, "workload")))
		}
	} else if !v.Empty {
		v.Answer = ui.Answer(p.nothingRanked(p.archive.Runs))
	}
	v.Studies, v.Health = p.studyCards(), p.health()
	p.render("home", ui.Join(" ", v.Description, summary), v)
}

func named(subjects []*subject) int {
	return len(filter(subjects, func(s *subject) bool { return s.name != "" }))
}

type cell struct{ hardware, model string }

func cellOf(r *schema.Run) cell { return cell{r.Hardware.Value, r.Model.Value} }

// homeSelection returns the boards that cover most cells, of all that there are.
// Where they are too many, it skips one that has nothing but cells shown before,
// unless it is among the first few.
func homeSelection(runs []*schema.Run) (boards []*compare.Board, all int) {
	// Runs on an unknown machine, or of an unknown model, fill no cell of their own.
	sorted := sortedBoards(runs, func(r *schema.Run) cell {
		if r.Hardware.Value == "" || r.Model.Value == "" {
			return cell{}
		}
		return cellOf(r)
	})
	seen := map[cell]bool{}
	for i, b := range sorted {
		if len(boards) == homeBoards {
			break
		}
		ranked := b.Runs()
		fresh := slices.ContainsFunc(ranked, func(r *schema.Run) bool { return !seen[cellOf(r)] })
		if fresh || len(sorted) <= homeBoards || i < homeBoards/2 && distinct(ranked, cellOf) > 1 {
			boards = append(boards, b)
			for _, r := range ranked {
				seen[cellOf(r)] = true
			}
		}
	}
	return boards, len(sorted)
}

func (p *page) homeBoard(b *compare.Board) ui.HTML {
	others := 3
	if p.lean {
		others = 1
	}
	grids := metricTabs(b, others, func(ranked []compare.Entry) ui.HTML {
		m := ranked[0].Metric
		key := glossary(b.Workload, ranked) + ui.F(" Each cell is the best complete run there%s, and %s is better.", ui.If(" (%s)", ui.Name(basis(m))), direction(m.Name))
		if distinct(compare.RunsOf(ranked), byMachine.name) > 1 {
			key += " ★ marks the best machine for a model; ties share it."
		}
		return ui.Answer(p.homeAnswer(b.Workload, ranked)+p.tradeOff(ranked)) + p.grid(grid{
			corner:  ui.Text(show.Heading(m.Name)),
			rows:    edge{byMachine.name, func(r *schema.Run) ui.HTML { return p.swatch(r.Hardware.Value) + p.sideLink(byMachine, r) }},
			columns: edge{byModel.name, func(r *schema.Run) ui.HTML { return p.sideLink(byModel, r) }},
			detail: func(r *schema.Run) ui.HTML {
				if q := r.Metric(schema.Quality); q != nil && m.Name != schema.Quality && q.Suite == r.Workload.Suite {
					return ui.Join(" · ", ui.Name(r.Quant.Value), amount(q)+" quality")
				}
				return ui.Name(r.Quant.Value)
			},
		}, ranked, b.All) + ui.Note(key)
	})
	points := compare.AgainstQuality(b.Ranked)
	return grids + ui.If("<h2>Speed against quality</h2>%s", p.qualityFigure(points, byMachine))
}

func direction(metric string) ui.HTML {
	if schema.Define(metric).Better == schema.Lower {
		return "lower"
	}
	return "higher"
}

func (b *Book) swatch(machine string) ui.HTML {
	return ui.F(`<i class="dot c%s"></i>`, ui.Int(b.colours[machine]))
}

// homeAnswer names the best run of a cohort, and holds it against the next
// machine that ran the same model.
func (p *page) homeAnswer(w compare.Workload, ranked []compare.Entry) ui.HTML {
	best := ranked[0]
	r := best.Run
	what := ui.F("<b>%s</b> on <b>%s</b>", ui.Name(show.Join(" ", show.Model(r), r.Quant.Value)), ui.Name(show.Hardware(r)))
	figure := amount(best.Metric) + ui.If(" (%s)", ui.Name(best.Metric.Case))
	if distinct(compare.RunsOf(ranked), cellOf) == 1 {
		return ui.F("On %s, %s %s.", workloadName(w), what, achieves(best.Metric.Name, figure))
	}
	sentence := ui.F("On %s, %s %s: <b>%s</b>", workloadName(w), what, wins(best.Metric.Name), figure)
	i := slices.IndexFunc(ranked, func(e compare.Entry) bool {
		return e.Run.Model.Value == r.Model.Value && e.Run.Hardware.Value != r.Hardware.Value && e.Run.Hardware.Value != ""
	})
	if j := slices.IndexFunc(ranked, func(e compare.Entry) bool { return cellOf(e.Run) != cellOf(r) }); compare.Tie(best, ranked[j]) {
		return sentence + ui.F(", tied with %s.", ui.Name(show.Title(ranked[j].Run)))
	}
	if i < 0 || r.Model.Value == "" || compare.Tie(best, ranked[i]) {
		return sentence + "."
	}
	return sentence + ui.F(", %s the next machine with that model.", margin(best.Metric, ranked[i].Metric))
}

// directory links to every machine or model from the home page.
func (p *page) directory(subjects []*subject, s side, index string) ui.HTML {
	listed := subjects
	if len(subjects) > homeListed {
		listed = subjects[:homeMostRun]
	}
	var items []ui.HTML
	for _, sub := range listed {
		link := p.link(sub.path, ui.Name(sub.label))
		if s.param == byMachine.param {
			link = p.swatch(sub.name) + link
		}
		items = append(items, ui.F("<span>%s</span>%s", link, ui.Small(ui.Count(len(sub.runs), "run"))))
	}
	table := ui.If(`<div class="directory">%s</div>`, ui.Bullets(items...))
	if len(listed) == len(subjects) {
		return table
	}
	sorted := slices.SortedFunc(slices.Values(subjects), func(a, b *subject) int { return names.Compare(a.label, b.label) })
	var links []ui.HTML
	size := 0
	for _, sub := range sorted {
		link := p.link(sub.path, ui.Name(sub.label))
		if size += len(link); size > linkBudget {
			break
		}
		links = append(links, link)
	}
	p.used += size
	return table + ui.Fold("All by name", ui.F(`<p class="links">%s</p>`, ui.Join(" ", links...))) + ui.Note(p.link(index, "All as a table →"))
}

func (p *page) studyCards() ui.HTML {
	const cards = 6
	var items, rest []ui.HTML
	for i, s := range p.archive.Studies {
		if i < cards {
			items = append(items, ui.F("<article><h3>%s</h3><p>%s</p></article>", p.studyLink(s), newDesign(s).answer()))
		} else if len(rest) < 200 {
			rest = append(rest, p.studyLink(s))
		}
	}
	if len(rest) == 0 {
		return ui.If(`<div class="cards">%s</div>`, ui.Join("", items...))
	}
	p.used += len(ui.Join(" ", rest...))
	return ui.F(`<div class="cards">%s</div><p class="links">%s</p>`, ui.Join("", items...), ui.Join(" ", append(rest, p.link(studiesPath, "All studies →"))...))
}

func (p *page) studyLink(s *schema.Study) ui.HTML {
	return p.link(layout.StudyURL(s.ID), ui.Name(studyTitle(s)))
}

// health sums up how much of the archive can be relied on.
func (p *page) health() ui.HTML {
	runs := p.archive.Runs
	var left []ui.HTML
	for _, g := range lo.PartitionBy(runs, compare.Standing) {
		if why := compare.Standing(g[0]); why != "" {
			left = append(left, ui.Int(len(g))+" "+ui.Text(why))
		}
	}
	text := ui.F("<b>%s of %s</b> are complete and unique, and only those are ranked.", ui.Int(len(filter(runs, (*schema.Run).Counts))), ui.Count(len(runs), "run"))
	if len(left) == 0 {
		text = "Every run is complete and unique."
	}
	return ui.Join(" ", text, ui.If("The rest are there to read, marked: %s.", ui.List(left)),
		ui.F("The %s has %s, and %s says what to measure next.", p.link(auditPath, "audit"), findingCounts(p.archive.Findings), p.link(gapsPath, "Gaps")))
}
