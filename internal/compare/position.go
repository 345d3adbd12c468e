package compare

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/schema"
)

// A Position is where a result's headline figure stands among like results: those
// of its model, workload, statistic and clock.
type Position struct {
	*Value
	// Overall is among all of them, and OnMachine among those of its machine.
	Overall, OnMachine Place
	// Ahead holds the best result with its machine and quant, the best with its
	// machine, and the best of all, as far as those differ and are clearly ahead.
	Ahead []*Value
}

// Positions finds the position of every run that has a headline figure.
func Positions(results []*Result) map[*schema.Run]*Position {
	positions := make(map[*schema.Run]*Position, len(results))
	var ranked []*Position
	for _, r := range results {
		if r.Headline == nil {
			continue
		}
		p := &Position{Value: r.Headline}
		for _, run := range r.All() {
			positions[run] = p
		}
		if p.Ranked {
			ranked = append(ranked, p)
		}
	}
	testOf := func(p *Position) Key { // An unknown model has no peers.
		return cmp.Or(ByKnownModel.KeyOf(p.Result), KeyFor(p)).Then(ByWorkload.KeyOf(p.Result)).Then(p.like)
	}
	for _, all := range Partition(ranked, testOf) {
		for _, machine := range Partition(all, func(p *Position) Key { return ByMachine.KeyOf(p.Result).Then(ByScope.KeyOf(p.Result)) }) {
			for _, quant := range Partition(machine, func(p *Position) Key { return ByQuant.KeyOf(p.Result) }) {
				rank(quant, func(p *Position, at Place) { p.behind(quant[0], at) })
			}
			rank(machine, func(p *Position, at Place) { p.OnMachine = p.behind(machine[0], at) })
		}
		rank(all, func(p *Position, at Place) { p.Overall = p.behind(all[0], at) })
	}
	return positions
}

// behind notes the best of a group in which the position has a place, and returns that place.
func (p *Position) behind(best *Position, at Place) Place {
	if at.Place > 1 && !slices.Contains(p.Ahead, best.Value) && best.Against(p.Value).Outcome == Better {
		p.Ahead = append(p.Ahead, best.Value)
	}
	return at
}
