package pages

import (
	"slices"
	"strconv"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// wins words what the leader of a ranking does.
func wins(metric string) ui.HTML {
	switch metric {
	case schema.DecodeTPS:
		return "decodes fastest"
	case schema.PrefillTPS:
		return "reads prompts fastest"
	case schema.TTFT:
		return "starts to answer soonest"
	case schema.E2E:
		return "finishes soonest"
	case schema.Quality:
		return "scores highest"
	case schema.TotalOutputTPS:
		return "has the most total output"
	}
	return "has the best " + ui.Text(show.Noun(metric))
}

// achieves words a figure that has no rival.
func achieves(metric string, figure ui.HTML) ui.HTML {
	switch metric {
	case schema.DecodeTPS:
		return ui.F("decodes at **%s**", figure)
	case schema.PrefillTPS:
		return ui.F("reads prompts at **%s**", figure)
	case schema.Quality:
		return ui.F("scores **%s**", figure)
	case schema.TotalOutputTPS:
		return ui.F("delivers **%s** in total", figure)
	}
	return ui.F("has **%s** (%s)", figure, ui.Text(show.Noun(metric)))
}

func workloadName(w compare.Workload) ui.HTML {
	switch name := w.String(); {
	case name == "":
		return ""
	case w.Scope != "" && w.Input < 0 && w.Output < 0 && w.Concurrency <= 0 && w.Dataset == "":
		return "the " + ui.Name(name)
	case name == w.Suite:
		return ui.F("the %s suite", ui.Name(name))
	case w.SinglePhase() && w.Depth <= 0 && w.Concurrency <= 1:
		return ui.F("the %s test", ui.Name(name))
	default:
		return ui.Name(name)
	}
}

// verdict states who leads a ranking, and by how much over the next machine or
// model. Where there is only one of those, it holds the quants against each other.
// Ties names the runs that share first place; nil leaves them out.
func verdict(w compare.Workload, ranked []compare.Entry, s side, ties func([]compare.Entry) ui.HTML) ui.HTML {
	if ties == nil {
		ties = func([]compare.Entry) ui.HTML { return "" }
	}
	best := ranked[0]
	name := s.label
	next := slices.IndexFunc(ranked, func(e compare.Entry) bool { return name(e.Run) != name(best.Run) })
	if next < 0 {
		name = func(r *schema.Run) string { return show.Join(" ", s.label(r), r.Quant.Value) + armSuffix(r) }
		next = slices.IndexFunc(ranked, func(e compare.Entry) bool { return name(e.Run) != name(best.Run) })
	}
	leader, figure := ui.Name(name(best.Run)), amount(best.Metric)+ui.If(" (%s)", ui.Name(best.Metric.Case))
	if next < 0 {
		sentence := ui.F("On %s, **%s** %s", workloadName(w), leader, achieves(best.Metric.Name, figure))
		if len(ranked) == 1 {
			return sentence + ". No other run here has this workload."
		}
		return sentence + ui.F(" in the best of %s.", ui.Count(len(ranked), "run")) + ties(ranked)
	}
	rival := ranked[next]
	if compare.Tie(best, rival) {
		return ui.F("On %s, **%s** and **%s** tie for the best %s: **%s** and %s.", workloadName(w), leader,
			ui.Name(name(rival.Run)), ui.Text(show.Noun(best.Metric.Name)), figure, amount(rival.Metric))
	}
	return ui.F("On %s, **%s** %s: **%s**, %s %s (%s).", workloadName(w), leader, wins(best.Metric.Name), figure,
		margin(best.Metric, rival.Metric), ui.Name(name(rival.Run)), value(rival.Metric)) + ties(ranked)
}

func armSuffix(r *schema.Run) string {
	if r.Arm == "" {
		return ""
	}
	return ", " + r.Arm
}

// glossary explains a ranking's metric and workload to a stranger.
func glossary(w compare.Workload, ranked []compare.Entry) ui.HTML {
	d := schema.Define(ranked[0].Metric.Name)
	text := ui.F("**%s:** %s", ui.Text(d.Label), ui.Text(d.Meaning))
	var in, out *schema.Metric
	for i := 0; i < len(ranked) && (in == nil || out == nil); i++ {
		in, out = ranked[i].Run.Metric(schema.InputTokens), ranked[i].Run.Metric(schema.OutputTokens)
	}
	switch {
	case w.Suite != "" && in != nil && out != nil && (in.Stat == schema.StatMedian || in.Stat == schema.StatMean):
		text += ui.F(" **%s:** A fixed set of prompts; in one run, the %s request had %s tokens in and %s out.", ui.Name(w.Suite), ui.Name(in.Stat), value(in), value(out))
	case w.Suite != "":
		text += ui.F(" **%s:** A fixed set of prompts.", ui.Name(w.Suite))
	case w.SinglePhase():
		text += ui.F(" **pp, tg:** The engine only processes a prompt, or only generates, for that many tokens.")
	case w.Scope == "":
		text += ui.F(" **In, out:** Tokens of each prompt and reply.")
	}
	return text
}

// margin words a lead, to be followed by the rival's name.
func margin(best, rival *schema.Metric) ui.HTML {
	oneDecimal := func(v float64) ui.HTML { return ui.Text(strconv.FormatFloat(v, 'f', 1, 64)) }
	switch gain := compare.Gain(best, rival); {
	case show.Unit(best.Name) == "%":
		return oneDecimal(best.Value-rival.Value) + " points ahead of"
	case gain == 0 || !schema.Define(best.Name).Timed:
		return "ahead of"
	case gain >= 2:
		return oneDecimal(gain) + "× as fast as"
	default:
		return oneDecimal((gain-1)*100) + "% faster than"
	}
}

// tradeOff warns where the fastest run falls short of the best quality, and
// names the fastest that does not.
func (p *page) tradeOff(ranked []compare.Entry) ui.HTML {
	points := compare.AgainstQuality(ranked)
	own := slices.IndexFunc(points, func(pt compare.Point) bool { return pt.Run == ranked[0].Run })
	quality := func(pt compare.Point) compare.Entry { return compare.Entry{Run: pt.Run, Metric: pt.Y} }
	if own < 0 || compare.Tie(quality(points[0]), quality(points[own])) {
		return ""
	}
	good := filter(points, func(pt compare.Point) bool { return compare.Tie(quality(points[0]), quality(pt)) })
	pick := compare.Frontier(good)[0]
	return ui.F(" The leader's quality is only %s; of the runs with top quality, %s leads: %s at %s.",
		amount(points[own].Y), p.runLink(pick.Run), amount(pick.X), amount(pick.Y))
}

// leaders names the runs that share first place, if several do.
func (p *page) leaders(ranked []compare.Entry) ui.HTML {
	n := 1
	for n < len(ranked) && compare.Tie(ranked[0], ranked[n]) {
		n++
	}
	if n == 1 {
		return ""
	}
	return ui.F(" First place is a tie of %s.", p.runList("Tied for first place", compare.RunsOf(ranked[:n]), maxLeaders))
}

// rankingNotes says what a ranking's table leaves out, and what its ties rest on.
func rankingNotes(ranked []compare.Entry) ui.HTML {
	var absent []string
	runs := compare.RunsOf(ranked)
	for _, name := range []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.Quality, schema.GPUMemory} {
		if runs[0].Workload.Applies(name) && commonFigure(runs, name) == nil {
			absent = append(absent, show.Noun(name))
		}
	}
	text := ui.If("Not recorded for any of these runs: %s.", ui.Text(show.List(absent)))
	if _, ok := compare.Leading(ranked[0].Run, ranked[0].Metric).Figure(schema.StatStdev); ok {
		text += " ± is one standard deviation."
	} else if spread(ranked[0]) != "" {
		text += " Under each leading figure is the range of its samples."
	}
	if len(ranked) > 1 && !slices.ContainsFunc(ranked, compare.NoiseKnown) {
		text += " No file gives the spread and number of repeats, so figures tie only within 2%."
	}
	return text
}
