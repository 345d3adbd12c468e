package telemetry

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// dateSlack is the seconds by which a date may miss the start or the end of its run.
const dateSlack = 2

// split returns the window of each run that the log tells from its neighbours, or else
// why it cannot be split. Few files give a time zone and many logs no time of day, so no
// clock is compared with another: the runs are placed by their own dates and durations,
// and the log must last as long as all of them together.
func (l *Log) split(runs []*schema.Run, reread func(...Span) *Log) (map[*schema.Run]*window, string) {
	covers := fmt.Sprintf("The log covers %d runs, ", len(runs))
	switch {
	case slices.ContainsFunc(runs, func(r *schema.Run) bool { return r.Date.Value == r.Day() || r.Metric(schema.WallTime) == nil }):
		return nil, covers + "and not all of them record when they ran and for how long."
	case l.whole.elapsed == 0 || l.restarted:
		return nil, covers + "and has no steady clock to split it by."
	}
	runs = slices.SortedFunc(slices.Values(runs), func(a, b *schema.Run) int { return compare.Instant(a).Compare(compare.Instant(b)) })
	// Some tools date a run by its start and some by its end. Only samples that belong to
	// a run under each reading that fits are its own.
	var spans []Span
	for _, datedAt := range []float64{0, 1} {
		switch placed := l.place(runs, datedAt); {
		case spans == nil:
			spans = placed
		case placed != nil:
			for i, s := range placed {
				spans[i] = Span{max(spans[i].From, s.From), min(spans[i].To, s.To)}
			}
		}
	}
	if spans == nil {
		return nil, covers + "and their times do not fit its length."
	}
	again := reread(spans...)
	if again == nil {
		return nil, covers + "and could not be read again to split it."
	}
	windows := map[*schema.Run]*window{}
	for i, r := range runs {
		if w := &again.parts[i]; w.samples >= minSamples && spans[i].To-spans[i].From >= (1-2*tolerance)*r.Metric(schema.WallTime).Value {
			windows[r] = w
		}
	}
	return windows, ""
}

// place returns the span of the log that is certainly each run's, if a date marks that
// share of its run: 0 the start, 1 the end. It is nil if runs then overlap, or do not
// fill the log, with or without its idle ends. The runs are in the order of their dates.
func (l *Log) place(runs []*schema.Run, datedAt float64) []Span {
	spans := lo.Map(runs, func(r *schema.Run, _ int) Span {
		date, seconds := compare.Instant(r).Sub(compare.Instant(runs[0])).Seconds(), r.Metric(schema.WallTime).Value
		return Span{date - datedAt*seconds, date + (1-datedAt)*seconds}
	})
	longest := 0.0
	for i, s := range spans {
		if longest = max(longest, s.To-s.From); i > 0 && s.From < spans[i-1].To-dateSlack {
			return nil
		}
	}
	first, last := spans[0].From, spans[len(spans)-1].To
	// The middle of the runs is put on the middle of the log, which may be off by this much.
	margin := func(w *window) float64 { return (math.Abs(w.seconds()-(last-first))+w.interval())/2 + dateSlack }
	best := slices.MinFunc([]*window{&l.whole, &l.busy}, func(a, b *window) int { return cmp.Compare(margin(a), margin(b)) })
	if margin(best) > tolerance*longest {
		return nil
	}
	shift := best.start + best.elapsed/2 - (first+last)/2
	return lo.Map(spans, func(s Span, _ int) Span { return Span{s.From + shift + margin(best), s.To + shift - margin(best)} })
}
