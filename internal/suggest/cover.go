package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A reading is a value that a rule should give a file.
type reading struct {
	value
	// at is the word of the path that says so, and is empty if none does. The value's own text
	// stands in it at capture, unless that is empty.
	at, capture span
	// optional marks a value that a rule may give, and need not.
	optional bool
}

// readings holds those of each file.
type readings map[*file][]reading

// A claim is one file's need of one field.
type claim struct {
	file  *file
	field string
}

// maxRules bounds the rules for one field, as paths that need more have no pattern that a person could
// check. The minor fields are worth only fewRules.
const maxRules, fewRules = 24, 3

var minorFields = []string{schema.FieldEngineVersion, schema.FieldDate}

// mapField is the field of a reading that stands for a map.
const mapField = "columns"

// A candidate is a pattern, and the value that its rule states, if any.
type candidate struct {
	pattern string
	states  value
}

// cover returns few rules that give the readings, and change nothing in any other file. It leaves
// out of both the fields that would take too many rules.
func (a *analysis) cover(wanted readings, ground string) (rules []rule) {
	c, count := a.newCovering(wanted), map[string]int{}
	for _, f := range a.files {
		for _, r := range wanted[f] {
			if c.done[claim{f, r.field}] {
				continue
			}
			if count[r.field]++; count[r.field] > maxRules || count[r.field] > fewRules && slices.Contains(minorFields, r.field) {
				return a.cover(wanted.without(r.field), ground)
			}
			best, gained := c.take(f, r)
			rules = addRule(rules, best, gained, wanted, ground)
		}
	}
	return rules
}

// A covering is the state of one search for rules.
type covering struct {
	*analysis
	wanted readings
	done   map[claim]bool
	// open counts the claims that are not done by field, and varies marks the fields with several values.
	open   map[string]int
	varies map[string]bool
	tried  map[candidate][]claim
}

func (a *analysis) newCovering(wanted readings) *covering {
	c := &covering{a, wanted, map[claim]bool{}, map[string]int{}, map[string]bool{}, map[candidate][]claim{}}
	seen := map[string]string{}
	for f, list := range wanted {
		for _, r := range list {
			if c.done[claim{f, r.field}] = r.optional; !r.optional {
				c.open[r.field]++
			}
			c.varies[r.field] = c.varies[r.field] || seen[r.field] != "" && seen[r.field] != r.text
			seen[r.field] = r.text
		}
	}
	return c
}

func (all readings) without(name string) readings {
	for f, list := range all {
		all[f] = slices.DeleteFunc(list, func(r reading) bool { return r.field == name })
	}
	return all
}

// take returns the first of the candidates for a reading that meet most open claims, and those claims, which are then done.
func (c *covering) take(f *file, r reading) (best candidate, gained []claim) {
	for _, ladder := range c.candidates(f, r) {
		for _, next := range ladder {
			claims, known := c.tried[next]
			if !known {
				claims = c.try(next, c.wanted)
				c.tried[next] = claims
			}
			if slices.Contains(claims, claim{f, r.field}) {
				if claims = slices.DeleteFunc(slices.Clone(claims), func(o claim) bool { return c.done[o] }); len(claims) > len(gained) {
					best, gained = next, claims
				}
				break // The rest of the ladder fits fewer files.
			}
		}
		if lo.CountBy(gained, func(o claim) bool { return o.field == r.field }) == c.open[r.field] {
			break
		}
	}
	for _, o := range gained {
		c.done[o] = true
		c.open[o.field]--
	}
	return best, gained
}

// try returns the claims that a candidate meets, or none if it would be wrong about a file.
func (a *analysis) try(c candidate, wanted readings) (claims []claim) {
	p, err := pathmatch.Compile(c.pattern)
	if err != nil {
		return nil
	}
	// A fact concerns only results. A map concerns any file but those that a tool's reader takes.
	files := a.results
	_, isFact := schema.LookupField(c.states.field)
	if isFact = isFact || c.states.field == ""; !isFact {
		files = a.files
	}
	for _, f := range files {
		texts, ok := p.Match(f.id)
		if !ok || !layout.Reaches(c.pattern, f.id) {
			continue
		}
		values := []value{c.states}
		if c.states.field == "" {
			values = nil
		}
		for i, text := range texts {
			values = append(values, value{p.Names[i], text})
		}
		for _, v := range values {
			if slices.ContainsFunc(wanted[f], func(r reading) bool { return r.field == v.field && slices.Equal(r.facts(), v.facts()) }) {
				claims = append(claims, claim{f, v.field})
			} else if isFact && !f.has(v) || !isFact && (v.field != mapField || f.runs == nil || f.runs[0].Source.Format == "table") {
				return nil
			}
		}
	}
	return claims
}

// addRule adds a candidate's rule, or joins it with one of the same pattern.
func addRule(rules []rule, c candidate, claims []claim, wanted readings, ground string) []rule {
	if claims == nil {
		return rules // Not even the file's own path fits, as it is too long for a pattern.
	}
	i := slices.IndexFunc(rules, func(r rule) bool { return r.match == c.pattern })
	if i < 0 {
		i, rules = len(rules), append(rules, rule{match: c.pattern})
	}
	r := &rules[i]
	r.claims = append(r.claims, claims...)
	files := lo.Uniq(lo.Map(claims, func(c claim, _ int) *file { return c.file }))
	var captured []string
	for _, f := range files {
		if first, ok := lo.Find(wanted[f], func(o reading) bool { return o.field == claims[0].field }); ok && c.states.field == "" {
			captured = append(captured, first.text)
		}
	}
	if c.states.field != "" {
		r.states = append(r.states, c.states)
	}
	if r.ground = ground + ", in " + plain.Count(len(files), "file"); captured != nil {
		r.ground += ": " + examples(captured)
	}
	return rules
}

// candidates lists what could give a file one of its readings, best first. Each ladder goes from wide patterns to narrow ones.
func (c *covering) candidates(f *file, r reading) (ladders [][]candidate) {
	add := func(states value, patterns ...string) {
		ladders = append(ladders, lo.Map(patterns, func(pattern string, _ int) candidate { return candidate{pattern, states} }))
	}
	capturable := func(o reading, _ int) bool { return o.capture != (span{}) && c.varies[o.field] }
	if capturable(r, 0) {
		all := lo.Filter(c.wanted[f], capturable)
		slices.SortFunc(all, func(x, y reading) int { return x.at.start - y.at.start })
		for _, captured := range [][]reading{all, onPart(all, r.at.part), {r}} {
			for _, style := range gapStyles {
				add(value{}, c.placed(f, captured, style, "**")...)
			}
		}
		add(value{}, c.placed(f, []reading{r}, gapStyles[0], pathmatch.Escape(f.parts[f.last()]))...)
	}
	if r.at != (span{}) {
		r.capture = span{}
		add(r.value, c.placed(f, []reading{r}, gapStyles[0], "**")...)
		add(r.value, c.placed(f, []reading{r}, gapStyle{nothing, separatorsLast}, "**")...)
	}
	for _, pattern := range pathmatch.Fitting(f.id, r.field != mapField) {
		add(r.value, pattern)
	}
	return ladders
}

func onPart(list []reading, part int) []reading {
	return slices.DeleteFunc(slices.Clone(list), func(r reading) bool { return r.at.part != part })
}

// A gapStyle says how much of the text between the words of a pattern stays: a group for its
// start, and one for its end. A star stands for what lies between.
type gapStyle struct{ start, end *regexp.Regexp }

var (
	separatorsFirst, separatorsLast = regexp.MustCompile(`^[-_.=, ]*`), regexp.MustCompile(`[-_.=, ]*$`)
	wordFirst, wordLast             = regexp.MustCompile(`^[-_.=, ]*[A-Za-z]*`), regexp.MustCompile(`[A-Za-z]*[-_.=, ]*$`)
	everything, nothing             = regexp.MustCompile(`(?s).*`), regexp.MustCompile(``)

	gapStyles = []gapStyle{
		{separatorsFirst, separatorsLast}, {wordFirst, separatorsLast}, {wordFirst, wordLast}, {everything, everything},
	}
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

// shape returns the pattern for one part of a path, with its readings in their order.
func (f *file) shape(part int, list []reading, style gapStyle) (shape string) {
	name, from := f.parts[part], 0
	for _, r := range list {
		shape += style.spell(name[from:r.at.start], from == 0, false)
		if r.capture == (span{}) {
			shape += pathmatch.Escape(f.text(r.at))
		} else {
			shape += pathmatch.Escape(name[r.at.start:r.capture.start]) + "{" + r.field + "}" + pathmatch.Escape(name[r.capture.end:r.at.end])
		}
		from = r.at.end
	}
	// A capture would end at the first dot.
	if n := len(list); n > 0 && list[n-1].capture.end == f.whole(part).end {
		return shape + pathmatch.Escape(name[from:])
	}
	return shape + style.spell(name[from:], from == 0, true)
}

// placed returns patterns with the words of some readings, from wide to narrow. Below ends one whose words are all in folders.
func (a *analysis) placed(f *file, list []reading, style gapStyle, below string) (patterns []string) {
	first, last := f.last(), 0
	for _, r := range list {
		first, last = min(first, r.at.part), max(last, r.at.part)
	}
	var shapes []string
	for part := first; part <= last; part++ {
		shapes = append(shapes, f.shape(part, onPart(list, part), style))
	}
	if last < f.last() {
		shapes = append(shapes, below)
	}
	tail := strings.Join(shapes, "/")
	bare := strings.HasPrefix(shapes[0], "{") && strings.HasSuffix(shapes[0], "}") && first < f.last()
	for known := min(a.shared, first); known <= first; known++ {
		head := pathmatch.Escape(strings.Join(f.parts[:known], "/"))
		if !bare {
			patterns = append(patterns, path.Join(head, "**", tail))
		}
		patterns = append(patterns, pathmatch.Anchored(path.Join(head, strings.Repeat("*/", first-known), tail)))
	}
	return patterns
}
