package suggest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
)

// A reading is what one part of a file's path says about its runs.
type reading struct {
	file   *file
	part   int
	values []value
	// shapes are patterns for that part, best first. One without a capture states
	// the values as keys of its rule.
	shapes []string
	// name is a pattern for the file's name, where the values follow from a folder and the name together.
	name string
}

const separators = "-_.=, "

// around returns a pattern for a part that has middle in place of the span, and
// keeps only the separators beside it.
func (f *file) around(s span, middle string) string {
	before, after := f.parts[s.part][:s.start], f.parts[s.part][s.end:]
	if before != "" {
		before = "*" + pathmatch.Escape(before[len(strings.TrimRight(before, separators)):])
	}
	if s.end < f.whole(s.part).end {
		return before + middle + pathmatch.Escape(after[:len(after)-len(strings.TrimLeft(after, separators))]) + "*"
	}
	return before + middle + pathmatch.Escape(after)
}

var nextWord = regexp.MustCompile(`^[-_]+[A-Za-z]+`)

// captured reads a span as a field: by a capture, or else by its literal text.
func (f *file) captured(s span, field string) reading {
	r := f.constant(s, value{field, f.text(s)})
	// The letters of the next word may be what ends the capture.
	if next := nextWord.FindString(f.parts[s.part][s.end:f.whole(s.part).end]); next != "" {
		r.shapes = slices.Insert(r.shapes, 0, strings.TrimSuffix(f.around(span{s.part, s.start, s.end + len(next)}, "{"+field+"}"+next), "*")+"*")
	}
	if before := f.parts[s.part][:s.start]; before != "" && s.part < len(f.parts)-1 && s.end == len(f.parts[s.part]) {
		r.shapes = slices.Insert(r.shapes, 0, pathmatch.Escape(before)+"{"+field+"}")
	}
	r.shapes = slices.Insert(r.shapes, 0, f.around(s, "{"+field+"}"))
	return r
}

// constant reads the literal text of a span as values.
func (f *file) constant(s span, values ...value) reading {
	shape := f.around(s, pathmatch.Escape(f.text(s)))
	shapes := []string{shape}
	if whole := f.whole(s.part); s.end == whole.end && whole.end < len(f.parts[s.part]) {
		shapes = []string{strings.TrimSuffix(shape, pathmatch.Escape(f.name()[whole.end:])) + ".*", shape}
	}
	return reading{file: f, part: s.part, values: values, shapes: shapes}
}

// anchored joins parts to a pattern that fits from the top only.
func anchored(parts []string) string {
	if pattern := strings.Join(parts, "/"); strings.Contains(pattern, "/") {
		return pattern
	}
	return "/" + parts[0]
}

// patterns lists the patterns that could state a reading, from wide to narrow.
func (r reading) patterns() (list []string) {
	parts := lo.Map(r.file.parts, func(part string, _ int) string { return pathmatch.Escape(part) })
	last := len(parts) - 1
	// Below a folder, a pattern takes all files, or only those of this file's name.
	endings := []string{""}
	if r.part < last {
		endings = lo.Compact([]string{"/**", lo.Ternary(r.name == "", "", "/**/"+r.name), lo.Ternary(r.part == last-1, "/"+parts[last], "")})
	}
	for _, ending := range endings {
		for _, shape := range r.shapes {
			tail := shape + ending
			if onlyCapture := strings.HasPrefix(shape, "{") && strings.HasSuffix(shape, "}"); !onlyCapture {
				list = append(list, "**/"+tail)
			}
			for literal := 0; literal <= r.part; literal++ {
				if literal > 0 && r.part == last {
					list = append(list, strings.Join(parts[:literal], "/")+"/**/"+tail)
				}
				list = append(list, anchored(slices.Concat(parts[:literal], slices.Repeat([]string{"*"}, r.part-literal), []string{tail})))
			}
		}
	}
	return append(list, anchored(parts))
}
