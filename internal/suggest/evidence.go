package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/plain"
)

// describeRules gives each rule its evidence: how many files it fits, and what it captures.
func (a *analysis) describeRules() {
	for i, r := range a.rules {
		p, err := pathmatch.Compile(r.match)
		if err != nil {
			continue
		}
		captures := lo.FilterMap(a.files, func(f *file, _ int) ([]string, bool) { return p.Match(f.id) })
		a.rules[i].evidence = plain.Count(len(captures), "file")
		switch {
		case len(p.Names) == 1:
			a.rules[i].evidence += ": " + examples(lo.Flatten(captures))
		case len(p.Names) > 1 && len(captures) > 0:
			a.rules[i].evidence += ", such as " + strings.Join(slices.MinFunc(captures, func(x, y []string) int { return len(x[0]) - len(y[0]) }), " + ")
		}
	}
}

// examples lists as many distinct texts as fit a short comment, and counts the rest.
func examples(texts []string) string {
	const width = 40
	texts = lo.Uniq(texts)
	slices.SortStableFunc(texts, func(x, y string) int { return len(x) - len(y) })
	n := min(1, len(texts))
	for n < len(texts) && len(strings.Join(texts[:n+1], ", ")) <= width {
		n++
	}
	return strings.Join(texts[:n], ", ") + lo.Ternary(n < len(texts), fmt.Sprintf(" and %d more", len(texts)-n), "")
}
