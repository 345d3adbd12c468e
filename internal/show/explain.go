package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// fastLimit is the limit, in tok/s, above which the fixed costs of a token outweigh reading
// the weights. On an H200, dense models with a higher one reach 12 to 39% of it.
const fastLimit = 500

// Share writes a decode figure's share of the bandwidth limit, such as "69%",
// "≈ 69%" or "at least 69%". It is empty where that is unknown.
func Share(r *schema.Run, decode *schema.Metric) string {
	b := r.Bandwidth
	if !b.Known() || decode == nil || decode.Name != schema.DecodeTPS {
		return ""
	}
	share := b.SharePct(decode.Value)
	words := fmt.Sprintf("%.0f%%", share)
	if share < 9.5 {
		words = fmt.Sprintf("%.1f%%", share)
	}
	if !b.Recorded {
		words = "≈ " + words
	}
	if b.AtLeast {
		words = "at least " + words
	}
	return words
}

// Limit says what share of the physical limit a run's decode reaches, or which fact
// is missing. It is empty for a run without a decode figure.
func Limit(r *schema.Run) Sentence {
	b, decode := r.Bandwidth, compare.Measure{Metric: schema.DecodeTPS}.Of(r)
	switch {
	case b == nil || decode == nil:
		return nil
	case !b.Known():
		return say("The share of the memory bandwidth is unknown. Missing: %s.", text(b.Missing))
	}
	s := say("Decode%s reaches %s of the %s tok/s that the memory bandwidth allows.",
		brackets(decode.Case), strong(Share(r, decode)), text(Number(b.LimitTPS())))
	switch mark := Speculation(compare.Entry{Run: r, Metric: decode}); {
	case mark != "":
		return s.Then(say("It ran with %s, which can pass that limit.", text(mark)))
	case b.SharePct(decode.Value) > 100 && decode.Value <= b.CeilingTPS:
		return s.Then(note("Over 100% can be honest: not all weights are read, or it speculated without saying so."))
	case b.Sparse:
		return s.Then(note("Sparse models reach less of it than dense ones."))
	case b.LimitTPS() > fastLimit:
		return s.Then(note("So small a model on so fast a device is held back by fixed costs, and reaches less of it."))
	}
	return s
}

// LimitInputs gives the formula of a run's limit, then its two inputs with their
// sources. It is nil where the limit is unknown.
func LimitInputs(b *schema.Bandwidth) []string {
	if !b.Known() {
		return nil
	}
	speed, size := Number(b.GBPerS)+" GB/s", Number(b.BytesPerToken/1e9)+" GB a token"
	return []string{
		fmt.Sprintf("%s tok/s = %s ÷ %s (%s)", Number(b.LimitTPS()), speed, size, b.Basis()),
		speed + ": " + b.DeviceBasis, size + ": " + b.WeightsBasis,
	}
}

// Position says where a run's result stands among like results. The position may be nil.
func Position(r *schema.Run, p *compare.Position) Sentence {
	if p == nil {
		return note("It has no figure to rank.")
	}
	noun := text(Noun(p.Metric.Name))
	if !p.Ranked {
		return say("Its %s is not ranked (%s).", noun, text(compare.Barred(p.Entry)))
	}
	var s Sentence
	subject := "Its"
	switch {
	case !slices.Contains(p.Result.Runs, r):
		s, subject = say("It is no part of this setup's result, which is %s%s.", figure(p.Value), brackets(Remarks(p.Value))), "That"
	case p.Repeats > 1:
		s, subject = say("With its repeats, this setup's result is %s%s.", figure(p.Value), brackets(Remarks(p.Value))), "That"
	}
	if p.Overall.Of == 1 {
		return s.Then(note("No other setup ran this model and workload with the same statistic and clock."))
	}
	s = s.Then(say("%s %s ranks %s like results", text(subject), noun, strong(placeOf(p.Overall))))
	if on := p.OnMachine; on.Of > 1 && on.Of < p.Overall.Of {
		s = append(s, say(", and %s on this machine", text(placeOf(on)))...)
	}
	return append(s, text("."))
}

func placeOf(r compare.Place) string { return "#" + plain.Int(r.Place) + " of " + plain.Int(r.Of) }

// Ahead says, for each of the best results ahead of a position, what sets it apart.
func Ahead(p *compare.Position) []Sentence {
	if p == nil {
		return nil
	}
	return lo.Map(p.Ahead, func(v *compare.Value, _ int) Sentence {
		s := say("%s%s, %s: %s.", figure(v), brackets(Remarks(v)), text(Ratio(compare.Gain(v.Metric, p.Metric))), text(Differences(p.Run, v.Run)))
		return s.Then(note(plain.Capital(SpeculationCaveat(v.Entry, p.Entry, "that setup", "this one"))))
	})
}

func brackets(words string) Span {
	if words == "" {
		return Span{}
	}
	return text(" (" + words + ")")
}

// Differences lists what another run records differently, such as "Vulkan (here
// ROCm), threads 8 (here 16)". It counts the values that only the own run records.
func Differences(own, other *schema.Run) string {
	var changed, added []string
	lacking := 0
	for _, d := range compare.DiffOf(own, other).All() {
		if d.Follows == schema.FieldHardware && own.Hardware.Key() != other.Hardware.Key() {
			continue
		}
		here, there := d.Text(own), Short(d.Text(other), 60)
		if there == "" {
			lacking++
			continue
		}
		// A number or a version says little without its name.
		if d.Kind == schema.KindSetting || d.Follows == schema.FieldEngine {
			there = Factor(d.Short) + " " + there
		}
		if here == "" {
			added = append(added, there)
		} else {
			changed = append(changed, there+" (here "+Short(here, 60)+")")
		}
	}
	parts := []string{strings.Join(changed, ", ")}
	if added != nil {
		parts = append(parts, "also records "+strings.Join(added, ", "))
	}
	if lacking > 0 {
		parts = append(parts, "lacks "+plain.Count(lacking, "fact"))
	}
	return cmp.Or(Join("; ", parts...), "nothing that is recorded differs")
}
