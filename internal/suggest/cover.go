package suggest

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
)

// maxRules bounds the rules for one field, and fewRules those for a field that matters less.
const maxRules, fewRules = 20, 6

// cover returns rules that state all the readings, of which a file has at most one,
// and that state nothing else about any result file. It stops once it has more than maxRules.
func (a *analysis) cover(readings []reading, notes []string) (rules []rule) {
	wanted := lo.KeyBy(readings, func(r reading) *file { return r.file })
	done, tried := map[*file]bool{}, map[string]bool{}
	for _, r := range readings {
		if done[r.file] || len(rules) > maxRules {
			continue
		}
		var best rule
		var most []*file
		for _, pattern := range r.patterns() {
			if tried[pattern] || len(most) == len(readings) {
				continue
			}
			fitted, stated := a.try(pattern, r, wanted)
			if tried[pattern] = fitted == nil; len(fitted) > len(most) && slices.Contains(fitted, r.file) {
				best, most = rule{match: pattern, facts: stated, notes: notes}, fitted
			}
		}
		for _, f := range most {
			done[f] = true
		}
		if most != nil {
			rules = append(rules, best)
		}
	}
	return rules
}

// try returns the files that a pattern fits and the values that its rule must state
// as keys, or nothing if the rule would be wrong about a file.
func (a *analysis) try(pattern string, r reading, wanted map[*file]reading) (fitted []*file, stated []value) {
	p, err := pathmatch.Compile(pattern)
	if err != nil {
		return nil, nil
	}
	if p.Names == nil {
		stated = r.values
	}
	for _, f := range a.files {
		texts, ok := p.Match(f.id)
		if !ok {
			continue
		}
		got := slices.Clone(stated)
		for i, text := range texts {
			got = append(got, value{p.Names[i], text})
		}
		if !lo.Every(wanted[f].values, got) {
			return nil, nil
		}
		if len(got) == len(wanted[f].values) {
			fitted = append(fitted, f)
		}
	}
	return fitted, stated
}

// apply gives the runs the values, but for those that the owner has stated: new
// rules go before the owner's, and so yield to them.
func apply(readings []reading) {
	for _, r := range readings {
		for _, v := range r.values {
			for _, run := range r.file.runs {
				if !stated(run, v.field) {
					set(run, v)
				}
			}
		}
	}
}

// adoptUpTo proposes rules for the readings and applies them to the runs, unless that
// takes more rules than the limit. Notes are for the rules' comments.
func (a *analysis) adoptUpTo(limit int, readings []reading, notes ...string) bool {
	rules := a.cover(readings, notes)
	if len(rules) > limit {
		return false
	}
	a.rules = append(a.rules, rules...)
	apply(readings)
	return true
}

// adopt proposes rules for the readings, or asks for one where that takes too many.
func (a *analysis) adopt(readings []reading, notes ...string) {
	if !a.adoptUpTo(maxRules, readings, notes...) {
		r := readings[0]
		a.ask("Paths seem to give "+r.values[len(r.values)-1].field+", but in too many ways. Can a rule under paths capture it? One of them:", r.file.id)
	}
}

// adoptIfMissing is adopt, where some run lacks a value that the readings give.
func (a *analysis) adoptIfMissing(readings []reading, notes ...string) {
	if slices.ContainsFunc(readings, func(r reading) bool {
		return slices.ContainsFunc(r.values, func(v value) bool { return r.file.lacks(v.field) })
	}) {
		a.adopt(readings, notes...)
	}
}
