package schema

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// declared maps the name of each own figure to its declaration.
var declared sync.Map

// anyDeclared spares most archives the search for own figures.
var anyDeclared atomic.Bool

type declaration struct {
	Definition
	position int
}

// OwnMetric returns the definition of a figure that an archive's owner declares. One in
// seconds, or in anything a second, is timed.
func OwnMetric(name, title, unit string, better Direction) Definition {
	timed := slices.Contains([]string{"s", "ms", "sec"}, unit) || strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec")
	return Definition{name, title, unit, better, PerRun, timed,
		"The owner's own figure. It is ranked only among rows that the same map read."}
}

// Declare makes an archive's own figures known to Define and Position, after those of the
// catalogue. Loading an archive calls it. Names are shared by the whole process, so where
// two archives define one name, the one that was loaded last holds, and they must not be loaded at once.
func Declare(own []Definition) {
	for i, d := range own {
		declared.Store(d.Name, declaration{d, len(definitions) + i})
		anyDeclared.Store(true)
	}
}

func lookupOwn(name string) declaration {
	if d, ok := declared.Load(name); ok {
		return d.(declaration)
	}
	return declaration{position: -1}
}

// Builtin reports whether a name is that of a metric in Catalogue or Computed.
func Builtin(name string) bool {
	_, ok := byName[name]
	return ok
}

// OwnMetrics returns the definitions of the own figures that the runs have, in the config's order.
func OwnMetrics(runs []*Run) (own []Definition) {
	if !anyDeclared.Load() {
		return nil
	}
	for _, r := range runs {
		for i := range r.Metrics {
			m := &r.Metrics[i]
			if m.Map != "" && !slices.ContainsFunc(own, func(d Definition) bool { return d.Name == m.Name }) {
				own = append(own, Define(m.Name))
			}
		}
	}
	slices.SortFunc(own, func(a, b Definition) int { return Position(a.Name) - Position(b.Name) })
	return own
}
