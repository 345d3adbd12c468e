package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
)

// candidates lists what could give a file one of its readings, best first. Those that capture it may capture others too.
func (a *analysis) candidates(r reading, capturable []reading) (list []candidate) {
	add := func(states value, patterns []string) {
		for _, pattern := range patterns {
			list = append(list, candidate{pattern, states})
		}
	}
	if slices.Contains(capturable, r) {
		slices.SortFunc(capturable, func(x, y reading) int { return x.at.start - y.at.start })
		for _, captured := range [][]reading{capturable, onPart(capturable, r.at.part), {r}} {
			for _, style := range gapStyles {
				add(value{}, a.placed(captured, style))
			}
		}
	}
	if r.capture = (span{}); r.at == (span{}) {
		add(r.value, pathmatch.Fitting(r.file.id))
		return list
	}
	add(r.value, a.placed([]reading{r}, gapStyles[0]))
	add(r.value, a.placed([]reading{r}, gapStyle{nothing, separatorsLast}))
	add(r.value, []string{pathmatch.Anchored(pathmatch.Escape(r.file.id))})
	return list
}

func onPart(list []reading, part int) []reading {
	return lo.Filter(list, func(r reading, _ int) bool { return r.at.part == part })
}

// A gapStyle says how much of the text between the words of a pattern stays at its start and at its end.
// A star stands for what lies between.
type gapStyle struct{ start, end *regexp.Regexp }

var (
	separatorsFirst, separatorsLast = regexp.MustCompile(`^[-_.=, ]*`), regexp.MustCompile(`[-_.=, ]*$`)
	wordFirst, wordLast             = regexp.MustCompile(`^[-_.=, ]*[A-Za-z]*`), regexp.MustCompile(`[A-Za-z]*[-_.=, ]*$`)
	everything, nothing             = regexp.MustCompile(`(?s).*`), regexp.MustCompile(``)

	gapStyles = []gapStyle{{separatorsFirst, separatorsLast}, {wordFirst, separatorsLast}, {wordFirst, wordLast}, {everything, everything}}
)

// spell returns the pattern for a gap. First and last say that it starts or ends its part of the path.
func (style gapStyle) spell(gap string, first, last bool) string {
	var start, end string
	if !first {
		start = style.start.FindString(gap)
	}
	if !last {
		end = style.end.FindString(gap)
	}
	if len(start)+len(end) >= len(gap) {
		return pathmatch.Escape(gap)
	}
	return pathmatch.Escape(start) + "*" + pathmatch.Escape(end)
}

// pattern returns the pattern for one part of a path, with its readings in their order.
func (f *file) pattern(part int, list []reading, style gapStyle) (pattern string) {
	name, from := f.parts[part], 0
	for _, r := range list {
		word := pathmatch.Escape(f.text(r.at))
		if r.capture != (span{}) {
			word = pathmatch.Escape(name[r.at.start:r.capture.start]) + "{" + r.field + "}" + pathmatch.Escape(name[r.capture.end:r.at.end])
		}
		pattern, from = pattern+style.spell(name[from:r.at.start], from == 0, false)+word, r.at.end
	}
	if strings.HasSuffix(pattern, "}") && from == f.whole(part).end { // Before a star, a capture would end at the first dot.
		return pattern + pathmatch.Escape(name[from:])
	}
	return pattern + style.spell(name[from:], from == 0, true)
}

// placed returns patterns with the words of some readings of one file, from wide to narrow.
func (a *analysis) placed(list []reading, style gapStyle) (patterns []string) {
	f, parts := list[0].file, lo.Map(list, func(r reading, _ int) int { return r.at.part })
	first, last, tail := slices.Min(parts), slices.Max(parts), ""
	for part := first; part <= last; part++ {
		tail = path.Join(tail, f.pattern(part, onPart(list, part), style))
	}
	if last < f.last() {
		tail += "/**"
	}
	top, _, isFolder := strings.Cut(tail, "/")
	anyFolder := isFolder && strings.HasPrefix(top, "{") && strings.HasSuffix(top, "}")
	for known := min(a.shared, first); known <= first; known++ {
		head := pathmatch.Escape(strings.Join(f.parts[:known], "/"))
		if !anyFolder {
			patterns = append(patterns, path.Join(head, "**", tail))
		}
		patterns = append(patterns, pathmatch.Anchored(path.Join(head, strings.Repeat("*/", first-known), tail)))
	}
	return patterns
}
