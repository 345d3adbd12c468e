package suggest

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
)

// joinRules joins rules that fit the same files, where one pattern does the work of both.
func (a *analysis) joinRules() {
	for i := 0; i < len(a.rules); i++ {
		for j := i + 1; j < len(a.rules); j++ {
			first, second := &a.rules[i], a.rules[j]
			pattern, ok := joinPatterns(first.match, second.match)
			between := a.rules[i:j]
			if !ok && first.facts == nil { // The second may capture all that the first does, and more.
				pattern, ok, between = second.match, true, between[1:]
			}
			// A rule may not move before one that it overrules.
			overrules := slices.ContainsFunc(between, func(r rule) bool { return lo.Some(r.fields(), second.fields()) })
			if !ok || overrules || !a.sameEffect(pattern, first.match, second.match) {
				continue
			}
			first.match, first.facts, first.notes = pattern, slices.Concat(first.facts, second.facts), lo.Union(first.notes, second.notes)
			a.rules = slices.Delete(a.rules, j, j+1)
			j--
		}
	}
}

// fields lists what a rule states or captures.
func (r rule) fields() []string {
	fields := lo.Map(r.facts, func(v value, _ int) string { return v.field })
	if p, err := pathmatch.Compile(r.match); err == nil {
		fields = append(fields, p.Names...)
	}
	return fields
}

// joinPatterns overlays two patterns, part by part.
func joinPatterns(a, b string) (string, bool) {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	if len(as) > len(bs) {
		as, bs = bs, as
	}
	for i, part := range as {
		switch {
		case part == "**" && len(as) == 2 && as[1] == "*":
		case part == bs[i], part == "*", part == "**" && i == len(as)-1:
		case bs[i] == "*":
			bs[i] = part
		default:
			return "", false
		}
	}
	return strings.Join(bs, "/"), true
}

// sameEffect reports whether joined fits the files that each of two patterns fits,
// and captures what they do.
func (a *analysis) sameEffect(joined string, patterns ...string) bool {
	both, err := pathmatch.Compile(joined)
	if err != nil {
		return false
	}
	for _, pattern := range patterns {
		p, err := pathmatch.Compile(pattern)
		if err != nil || !lo.Every(both.Names, p.Names) {
			return false
		}
		for _, f := range a.files {
			all, fitsBoth := both.Match(f.id)
			if texts, fits := p.Match(f.id); fits != fitsBoth || !lo.Every(all, texts) {
				return false
			}
		}
	}
	return true
}
