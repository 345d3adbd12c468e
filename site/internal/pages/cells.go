package pages

import (
	"cmp"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// figureName names a figure in a caption, such as "Decode (median, server clock)".
func figureName(m *schema.Metric) ui.HTML {
	return ui.Text(schema.Define(m.Name).Label) + ui.If(" (%s)", ui.Name(basis(m)))
}

func value(m *schema.Metric) ui.HTML { return ui.Text(show.Value(m.Name, m.Value)) }

func amount(m *schema.Metric) ui.HTML { return ui.Text(show.Amount(m)) }

// basis says which part of a run a figure is, and how it was arrived at.
func basis(m *schema.Metric) string { return show.Join(", ", m.Case, show.Basis(m)) }

// heading heads a column of figures that are all like m.
func heading(m *schema.Metric) ui.Cell {
	return ui.Num(ui.Text(show.Heading(m.Name)) + ui.Small(ui.Name(basis(m))))
}

// absentCell says why a run has no figure of a metric.
func absentCell(r *schema.Run, metric string) ui.Cell {
	switch show.Absence(r, metric) {
	case show.NotApplicable:
		return ui.NotApplicable
	case show.Failed:
		return ui.Failed
	}
	return ui.NotRecorded
}

// figureCell shows a run's figure in a column of figures like the given one. A
// figure of another kind says so.
func figureCell(r *schema.Run, like *schema.Metric) ui.Cell {
	m := compare.InCohort(r, like.Cohort)
	if m == nil {
		m = compare.Figure(r, like.Name)
	}
	if m == nil {
		return absentCell(r, like.Name)
	}
	body := value(m) + ui.Tag("warn", string(m.Taint))
	if (m.Stat != like.Stat || !m.SameSamples(like)) && basis(m) != basis(like) {
		return ui.Num(body + ui.Small(ui.Name(cmp.Or(basis(m), "whole run"))))
	}
	return ui.Num(body + ui.Small(checks(m)))
}

// checks gives the count behind a quality figure, which varies between runs.
func checks(m *schema.Metric) ui.HTML {
	if m.Name != schema.Quality {
		return ""
	}
	return count(m)
}

// outcome shows a text with a mark and a word for how a comparison came out.
func outcome(v compare.Verdict, text string) ui.HTML {
	switch v.Outcome {
	case compare.Better:
		return ui.Marked("better", ui.Text(text))
	case compare.Worse:
		return ui.Marked("worse", ui.Text(text))
	case compare.Tied, compare.Noisy:
		return ui.Span("tied", ui.Text(text+" "+show.Outcome(v.Outcome)))
	}
	return ui.Span("tied", "not comparable: "+ui.Text(v.Reason))
}

// change shows how a pair's B differs from its A.
func change(p compare.Pair) ui.HTML { return outcome(p.Verdict, show.Change(p.B.Metric, p.A.Metric)) }

// commonFigure returns a figure of the kind that most runs have for a metric.
func commonFigure(runs []*schema.Run, name string) *schema.Metric {
	type kind struct {
		stat, part, suite string
		clock             schema.Clock
	}
	votes, most := map[kind]int{}, 0
	var common *schema.Metric
	for _, r := range runs {
		if m := compare.Figure(r, name); m != nil {
			k := kind{m.Stat, m.Case, m.Suite, m.Clock}
			if votes[k]++; votes[k] > most {
				common, most = m, votes[k]
			}
		}
	}
	return common
}
