package pages

import (
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// claims shows the publisher's headline, and a table of all stated speed-ups
// beside those that follow from the runs.
func (p *page) claims(s *schema.Study) (top *headline, table ui.Block) {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Run"), ui.Words("Against"), ui.Words("Figure"), ui.Num("Stated"), ui.Num("From the runs"), ui.Words("Source")}}
	for _, c := range s.Claims {
		own, against := p.claimed(s, c)
		computed := ui.NotRecorded
		if own.Run != nil && against.Run != nil {
			pair := compare.Judge(own, against)
			computed = ui.Num(outcome(pair.Verdict, show.Gain(pair)))
		}
		reference := ui.HTML("a result that is not in the archive")
		if c.Against != "" {
			reference = p.idLink(c.Against)
		} else if against.Run != nil {
			computed.Body += ui.Small("against " + p.runLink(against.Run))
		}
		t.Add(ui.Words(p.idLink(c.Run)), ui.Words(reference), ui.Words(ui.Text(show.Join(", ", show.Noun(c.Metric), c.Stat))),
			ui.Num(ui.Text(show.Ratio(c.Speedup))), computed, ui.Words(ui.External(p.sourceURL(c.Source.File, c.Source.Line), ui.Name(c.Source.Pointer))))
		if c.Headline && top == nil {
			top = p.headline(c, reference, own, against)
		}
	}
	return top, p.table("Claims", t, 40)
}

// claimed finds the two figures that a claim is about. Where its reference is
// not in the archive, the second is the baseline's under the same workload.
func (p *page) claimed(s *schema.Study, c schema.Claim) (own, against compare.Entry) {
	rec := p.runs[c.Run]
	if rec == nil {
		return own, against
	}
	i := slices.IndexFunc(rec.Metrics, func(m schema.Metric) bool { return m.Name == c.Metric && m.Stat == c.Stat && m.Case == "" })
	if i < 0 {
		return own, against
	}
	own = compare.Entry{Run: rec.Run, Metric: &rec.Metrics[i]}
	for _, r := range s.Runs {
		if r.ID == c.Against || c.Against == "" && s.Baseline != "" && r.Arm == s.Baseline {
			if m := compare.InCohort(r, own.Metric.Cohort); m != nil {
				against = compare.Entry{Run: r, Metric: m}
			}
		}
	}
	return own, against
}

// A headline is the claim that a publisher put first, and their own words on it.
type headline struct{ Text, Quote ui.HTML }

func (p *page) headline(c schema.Claim, reference ui.HTML, own, against compare.Entry) *headline {
	text := ui.F("**The publisher's headline is %s**, for %s against %s", ui.Text(show.Ratio(c.Speedup)), p.idLink(c.Run), reference)
	if c.Value > 0 && c.Reference > 0 {
		text += ui.F(" (%s: %s against %s %s)", ui.Text(show.Noun(c.Metric)), ui.Text(show.Value(c.Metric, c.Value)),
			ui.Text(show.Value(c.Metric, c.Reference)), ui.Text(show.Unit(c.Metric)))
	}
	text += "."
	if own.Run != nil && against.Run != nil {
		if pair := compare.Judge(own, against); pair.Gain > 0 {
			text += ui.F(" Against %s here, the same run gives %s.", p.runLink(against.Run), ui.Text(show.Gain(pair)))
		}
	}
	return &headline{text, ui.Text(c.Note)}
}
