package pages

import (
	"github.com/samber/lo"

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
		pair, ok := compare.Claimed(s, c, lo.FromPtrOr(p.runs[c.Run], record{Run: new(schema.Run)}).Run)
		computed, reference := ui.NotRecorded, ui.HTML("a result that is not in the archive")
		if ok {
			computed = ui.Num(outcome(pair.Verdict, show.Gain(pair)))
		}
		if c.Against != "" {
			reference = p.idLink(c.Against)
		} else if ok {
			computed.Body += ui.Small("against " + p.runLink(pair.A.Run))
		}
		t.Add(ui.Words(p.idLink(c.Run)), ui.Words(reference), ui.Words(ui.Text(show.Join(", ", show.Noun(c.Metric), c.Stat))),
			ui.Num(ui.Text(show.Ratio(c.Speedup))), computed, ui.Words(ui.External(p.sourceURL(c.Source.File, c.Source.Line), ui.Name(c.Source.Pointer))))
		if c.Headline && top == nil {
			top = p.headline(c, reference, pair)
		}
	}
	return top, p.table("Claims", t, 40)
}

// A headline is the claim that a publisher put first, and their own words on it.
type headline struct{ Text, Quote ui.HTML }

func (p *page) headline(c schema.Claim, reference ui.HTML, pair compare.Pair) *headline {
	text := ui.F("**The publisher's headline is %s**, for %s against %s", ui.Text(show.Ratio(c.Speedup)), p.idLink(c.Run), reference)
	if c.Value > 0 && c.Reference > 0 {
		text += ui.F(" (%s: %s against %s %s)", ui.Text(show.Noun(c.Metric)), ui.Text(show.Value(c.Metric, c.Value)),
			ui.Text(show.Value(c.Metric, c.Reference)), ui.Text(show.Unit(c.Metric)))
	}
	text += "."
	if pair.Gain > 0 {
		text += ui.F(" Against %s here, the same run gives %s.", p.runLink(pair.A.Run), ui.Text(show.Gain(pair)))
	}
	return &headline{text, ui.Text(c.Note)}
}
