package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// rankings answers a subject's question for each workload and figure. The side is
// what the page ranks, and dims are what it sets head to head. It also returns the
// first answer.
func (p *page) rankings(results []*compare.Result, s side, dims []*compare.Matcher) (answer ui.HTML, body ui.Block) {
	all := allStandings(results, s)
	if len(all) == 0 {
		answer = p.nothingRanked(lo.FlatMap(results, func(r *compare.Result, _ int) []*schema.Run { return r.All() }))
		return answer, ui.Answer(answer)
	}
	crashes := filter(results, func(r *compare.Result) bool { return r.Crashed() })
	views := make([]workloadView, len(all))
	for i, st := range all {
		views[i] = workloadView{Workload: st.boards[0].Workload, Test: st.tests()}
		rivals := st.rivals(dims)
		grid := newPairGrid(st, rivals, crashes)
		boards, slugs := st.choices()
		for j, b := range boards {
			views[i].Figures = append(views[i].Figures, ui.Tab{Slug: slugs[j], Label: b.label(), Body: p.figureView(st, b, s, rivals, grid.draw(p, st, b))})
		}
		views[i].Body = ui.Stack(p.unrankedFold(st, s), ui.Subsection("Head to head", p.headToHeadTable(rivals, st.measures())), p.qualityChart(st, s))
	}
	lead := all[0].boards[0]
	return ui.F("%s: %s", boardWorkload(lead), p.sentence(show.Leader(lead.Leaderboard, lead.measure))), p.workloadPicker("", views)
}

func (p *page) nothingRanked(runs []*schema.Run) ui.HTML {
	return ui.F("Nothing here is ranked, because no complete run has a speed or a quality score. The table lists %s%s.",
		ui.Count(len(runs), "run"), ui.If(" (%s)", nameList(runs, compare.Standing)))
}

func boardWorkload(b *figureBoard) ui.HTML {
	return ui.Name(b.Workload.Describe(compare.Representatives(b.Results())...))
}

// figureView answers for one figure: the best setup, the main head-to-head, and the ranking.
// Where there is a grid, it comes first.
func (p *page) figureView(st *standings, b *figureBoard, s side, rivals []rivalry, grid ui.Block) ui.Block {
	evidence := ui.Stack(p.ranking(st, b, s), ui.Note(st.notes(b)))
	if grid != nil {
		evidence = ui.Stack(grid, ui.Fold(ui.F("All %s, ranked%s", ui.Count(len(b.Ranked), "setup"), lo.Ternary[ui.HTML](len(b.percentiles) > 0, ", with percentiles", "")), evidence))
	}
	return ui.Stack(
		ui.Note(ui.Join(" · ", ui.Bold(sole(b, s)), ui.Bold(boardWorkload(b)), figureName(b.like()))),
		ui.Answer(p.sentence(show.Leader(b.Leaderboard, b.measure))),
		p.mainHeadToHead(b, rivals),
		ui.Paragraph(p.qualityTrade(st, b)),
		evidence,
	)
}

// sole names the one machine or model of a ranking's setups, whose names then leave it out.
func sole(b *figureBoard, s side) ui.HTML {
	if len(b.Ranked) < 2 || distinct(b.Ranked, func(v compare.Placed) string { return s.name(v.Run) }) > 1 {
		return ""
	}
	return ui.Name(s.label(b.Ranked[0].Run))
}

// qualityTrade warns where the fastest setup falls short of the best quality, and
// names the fastest that does not.
func (p *page) qualityTrade(st *standings, b *figureBoard) ui.HTML {
	quality := st.board(schema.Quality)
	if quality == nil || !schema.Define(b.measure.Metric).Timed {
		return ""
	}
	leader := b.Ranked[0].Result.Setup
	pick, ok := lo.Find(b.Ranked, func(v compare.Placed) bool { return quality.places[v.Result.Setup] == 1 })
	if !ok || quality.places[leader] <= 1 {
		return ""
	}
	return ui.F("The leader's quality is only %s. Of the setups with top quality, the fastest is **%s**: %s at %s.", amount(quality.values[leader].Metric),
		ui.Name(show.Name(pick.Result, b.Results())), p.toRun(pick.Run, amount(pick.Metric))+resultTags(pick.Value), amount(quality.values[pick.Result.Setup].Metric))
}

// notes explains a board's figure to a stranger, and says what its ranking rests
// on. What holds for every board is said under the first.
func (st *standings) notes(b *figureBoard) ui.HTML {
	d := schema.Define(b.measure.Metric)
	runs := compare.Representatives(b.Results())
	text := ui.F("**%s:** %s", ui.Text(d.Label), ui.Text(d.Meaning))
	if len(b.percentiles) > 0 && len(b.Ranked) > 1 {
		text += " ★ marks the best of a column; sort by one to rank by it."
	}
	text = ui.Join(" ", text, ui.Text(show.LengthCaveat(runs)))
	if b != st.boards[0] {
		return text
	}
	text += st.shareNote()
	if len(b.Ranked) > 1 && d.Name != schema.Perplexity {
		text += " Figures within 2% tie."
	}
	if slices.ContainsFunc(b.Ranked, func(v compare.Placed) bool { return v.Repeats > 1 }) {
		text += " Of repeats, the median run is shown, with their count and range."
	}
	return ui.Join(" ", text, workloadGlossary(b.Workload, runs), sharedFacts(runs), st.absentNote())
}

// shareNote explains the marks of the shares of bandwidth, if there are any.
func (st *standings) shareNote() ui.HTML {
	b := st.board(schema.BandwidthShare)
	if b == nil {
		return ""
	}
	above := lo.SomeBy(lo.Values(b.values), func(v *compare.Value) bool { return v.Metric.Value > 100 })
	return ui.F(" A share of bandwidth with ≈ rests on an estimate, and with ≥ is a lower bound%s.",
		lo.Ternary[ui.HTML](above, "; above 100% is faster than plain decoding allows, as speculation can be", ""))
}

func workloadGlossary(w compare.Workload, runs []*schema.Run) ui.HTML {
	var in, out *schema.Metric
	for i := 0; i < len(runs) && (in == nil || out == nil); i++ {
		in, out = runs[i].Metric(schema.InputTokens), runs[i].Metric(schema.OutputTokens)
	}
	switch {
	case w.Suite != "" && in != nil && out != nil && (in.Stat == schema.StatMedian || in.Stat == schema.StatMean):
		return ui.F("**%s:** A fixed set of prompts; in one run, the %s request had %s tokens in and %s out.", ui.Name(w.Suite), ui.Name(in.Stat), value(in), value(out))
	case w.Suite != "":
		return ui.F("**%s:** A fixed set of prompts.", ui.Name(w.Suite))
	case w.SinglePhase():
		return ui.F("**pp, tg:** The engine only processes a prompt, or only generates, for that many tokens.")
	case w.Input != compare.Unknown:
		return ui.F("**In, out:** Tokens of each prompt and reply.")
	}
	return ""
}

// sharedFacts names the quant and engine of several runs that all have the same,
// as the names of their rows leave those out.
func sharedFacts(runs []*schema.Run) ui.HTML {
	if len(runs) < 2 {
		return ""
	}
	var shared []string
	for _, d := range compare.By(schema.FieldQuant, schema.FieldEngine, schema.FieldBackend, schema.FieldEngineVersion) {
		if distinct(runs, d.Key) == 1 {
			shared = append(shared, d.Text(runs[0]))
		}
	}
	return ui.If("**All use:** %s.", ui.Name(show.Join(" · ", shared...)))
}

// absentNote names the usual figures that have no column: no run of the workload has them, or
// none has one that may be ranked.
func (st *standings) absentNote() ui.HTML {
	var absent, barred []string
	runs := lo.FlatMap(st.results, func(r *compare.Result, _ int) []*schema.Run { return r.All() })
	for _, metric := range []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.Quality, schema.GPUMemory} {
		if st.board(metric) != nil || !slices.ContainsFunc(runs, func(r *schema.Run) bool { return r.Workload.Applies(metric) }) {
			continue
		}
		if r, ok := lo.Find(runs, func(r *schema.Run) bool { return compare.Figure(r, metric) != nil }); ok {
			barred = append(barred, show.Noun(metric)+" ("+cmp.Or(compare.Standing(r), string(compare.Figure(r, metric).Taint), basis(compare.Figure(r, metric)))+")")
		} else {
			absent = append(absent, show.Noun(metric))
		}
	}
	return ui.Join(" ", ui.If("Not recorded for any of these runs: %s.", ui.Text(show.List(absent))), ui.If("Recorded, but not ranked: %s.", ui.Text(show.List(barred))))
}

// unrankedFold lists the runs of a workload that do not count.
func (p *page) unrankedFold(st *standings, s side) ui.Block {
	runs := lo.FlatMap(st.results, func(r *compare.Result, _ int) []*schema.Run {
		if !isRanked(r) {
			return r.All()
		}
		return r.Excluded
	})
	reasons := nameList(runs, func(r *schema.Run) string { return cmp.Or(compare.Standing(r), "no usable figure") })
	return ui.Fold(ui.F("Not ranked: %s (%s)", ui.Count(len(runs), "run"), reasons), p.runTable("Not ranked", runs, 60, s))
}
