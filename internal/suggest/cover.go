package suggest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A reading is what one part of a file's path says about its runs.
type reading struct {
	file   *file
	part   int
	values []value
	// shapes are patterns for that part, best first. One without a capture states
	// the values as keys of its rule.
	shapes []string
}

// A value is the text of one field.
type value struct{ field, text string }

// A span is a piece of one part of a path.
type span struct{ part, start, end int }

func (f *file) whole(part int) span {
	if part == len(f.parts)-1 {
		return span{part, 0, len(stem(f.name()))}
	}
	return span{part, 0, len(f.parts[part])}
}

func (f *file) text(s span) string { return f.parts[s.part][s.start:s.end] }

// consume blanks a span, so that nothing else is read from it.
func (f *file) consume(s span) {
	old := f.unread[s.part]
	f.unread[s.part] = old[:s.start] + strings.Repeat(" ", s.end-s.start) + old[s.end:]
}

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

const separators = "-_.=, "

var nextWord = regexp.MustCompile(`^[-_]+[A-Za-z]+`)

// captured reads a span as a field: by a capture, or else by its literal text.
func (f *file) captured(s span, field string) reading {
	r := f.constant(s, value{field, f.text(s)})
	// The letters of the next word may be what ends the capture.
	if next := nextWord.FindString(f.parts[s.part][s.end:f.whole(s.part).end]); next != "" {
		r.shapes = slices.Insert(r.shapes, 0, strings.TrimSuffix(f.around(span{s.part, s.start, s.end + len(next)}, "{"+field+"}"+next), "*")+"*")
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
	return reading{f, s.part, values, shapes}
}

// patterns lists the patterns that could state a reading, from wide to narrow.
func (r reading) patterns() (list []string) {
	parts := lo.Map(r.file.parts, func(part string, _ int) string { return pathmatch.Escape(part) })
	for _, shape := range r.shapes {
		tail := shape
		if r.part < len(parts)-1 {
			tail += "/**"
		}
		if !strings.HasPrefix(shape, "{") || !strings.HasSuffix(shape, "}") {
			list = append(list, "**/"+tail)
		}
		for literal := 0; literal <= r.part; literal++ {
			if head := strings.Join(parts[:literal], "/"); literal > 0 && r.part == len(parts)-1 {
				list = append(list, head+"/**/"+tail)
			}
			list = append(list, anchored(slices.Concat(parts[:literal], slices.Repeat([]string{"*"}, r.part-literal), []string{tail})))
		}
	}
	return append(list, anchored(parts))
}

// anchored joins parts to a pattern that fits from the top only.
func anchored(parts []string) string {
	if pattern := strings.Join(parts, "/"); strings.Contains(pattern, "/") {
		return pattern
	}
	return "/" + parts[0]
}

// maxRules bounds the rules for one field. Cover stops once it has more.
const maxRules = 20

// cover returns rules that state all the readings, of which a file has at most one,
// and that state nothing else about any result file.
func (a *analysis) cover(readings []reading, why string) (rules []Rule) {
	wanted := lo.KeyBy(readings, func(r reading) *file { return r.file })
	done, tried := map[*file]bool{}, map[string]bool{}
	for _, r := range readings {
		if done[r.file] || len(rules) > maxRules {
			continue
		}
		var best Rule
		var most []*file
		for _, pattern := range r.patterns() {
			if tried[pattern] || len(most) == len(readings) {
				continue
			}
			fitted, stated := a.try(pattern, r, wanted)
			if tried[pattern] = fitted == nil; len(fitted) > len(most) && slices.Contains(fitted, r.file) {
				best, most = Rule{Match: pattern, Facts: factLines(stated), Evidence: evidence(why, fitted, wanted, stated == nil)}, fitted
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

func evidence(why string, fitted []*file, wanted map[*file]reading, withValues bool) string {
	text := plain.Count(len(fitted), "file") + ": " + why
	if withValues {
		text += " (" + examples(lo.Map(fitted, func(f *file, _ int) string { return wanted[f].values[len(wanted[f].values)-1].text })) + ")"
	}
	return text
}

// examples lists the first few distinct texts.
func examples(texts []string) string {
	const few = 3
	if texts = lo.Uniq(texts); len(texts) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:few-1], ", "), len(texts)-few+1)
	}
	return strings.Join(texts, ", ")
}

// adopt proposes rules for the readings, and applies them to the runs.
func (a *analysis) adopt(readings []reading, why string) {
	rules := a.cover(readings, why)
	if len(rules) > maxRules {
		r := readings[0]
		a.ask("Paths such as %s seem to give %s, but follow no few patterns. Can a rule under paths capture it?", r.file.id, r.values[len(r.values)-1].field)
		return
	}
	a.Rules = append(a.Rules, rules...)
	apply(readings)
}

// adoptIfMissing is adopt, where some run lacks a value that the readings give.
func (a *analysis) adoptIfMissing(readings []reading, why string) {
	if slices.ContainsFunc(readings, func(r reading) bool {
		return slices.ContainsFunc(r.values, func(v value) bool { return r.file.lacks(v.field) })
	}) {
		a.adopt(readings, why)
	}
}

func field(name string) schema.Field {
	f, _ := schema.LookupField(name)
	return f
}

// lacks reports whether a run has no value for a field, or one too vague to use.
func (f *file) lacks(name string) bool {
	fd := field(name)
	return slices.ContainsFunc(f.runs, func(r *schema.Run) bool { return fd.Text(r) == "" || fd.Fact(r) != nil && fd.Fact(r).Generic })
}

// stated reports whether the owner has overruled the file about a field.
func stated(r *schema.Run, name string) bool {
	s := r.SourceOf(name)
	return s.File != "" && (s.From == schema.FromPath || s.From == schema.FromSidecar)
}

// values returns the distinct values that the file's runs have for a field.
func (f *file) values(name string) []string {
	fd := field(name)
	return lo.Uniq(lo.FilterMap(f.runs, func(r *schema.Run, _ int) (string, bool) { return fd.Text(r), fd.Text(r) != "" }))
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

var (
	modelName = names.Memo(names.Model)
	quantName = names.Memo(names.Quant)
)

func set(r *schema.Run, v value) {
	switch v.field {
	case schema.FieldModel:
		m := modelName(v.text)
		if v.text = m.Name; m.Quant != "" {
			set(r, value{schema.FieldQuant, m.Quant})
		}
	case schema.FieldQuant:
		v.text = quantName(v.text)
	case schema.FieldEngine:
		v.text = engineName(v.text)
	case schema.FieldBackend:
		v.text = backendName(v.text)
	}
	_ = field(v.field).Set(r, v.text, schema.Statement{From: schema.FromPath}) // Numbers were read by their digits.
}

// mergeRules joins rules that fit the same files, where one pattern does the work of both.
func (a *analysis) mergeRules() {
	for i := 0; i < len(a.Rules); i++ {
		for j := i + 1; j < len(a.Rules); j++ {
			first, second := &a.Rules[i], a.Rules[j]
			pattern, ok := joinPatterns(first.Match, second.Match)
			overlap := slices.ContainsFunc(a.Rules[i:j], func(r Rule) bool { return lo.Some(r.keys(), second.keys()) })
			if !ok || overlap || !a.sameEffect(pattern, first.Match, second.Match) {
				continue
			}
			_, why, _ := strings.Cut(second.Evidence, ": ")
			if first.Match, first.Facts = pattern, slices.Concat(first.Facts, second.Facts); !strings.Contains(first.Evidence, why) {
				first.Evidence += "; " + why
			}
			a.Rules = slices.Delete(a.Rules, j, j+1)
			j--
		}
	}
}

// keys lists what a rule states.
func (r Rule) keys() []string {
	keys := lo.Map(r.Facts, func(line string, _ int) string { return line[:strings.IndexByte(line, ':')] })
	if p, err := pathmatch.Compile(r.Match); err == nil {
		keys = append(keys, p.Names...)
	}
	return keys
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
