package suggest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// A tableMap is the map of one sheet. Under is the title to which it is confined, or "" for the whole file.
type tableMap struct {
	*sheet
	under, heading string
	entries        []yamltext.Pair
}

// mapRules returns a rule for each set of files with one shape of table, or with the same several.
func (a *analysis) mapRules(files []*file) (rules []rule) {
	maps, keys := map[*file][]tableMap{}, map[*file][]yamltext.Pair{}
	for _, f := range files {
		if maps[f] = f.tableMaps(); maps[f] != nil {
			keys[f] = mapOf(maps[f]).keys
		}
	}
	groups := lo.PartitionBy(lo.Filter(files, func(f *file, _ int) bool { return maps[f] != nil }), func(f *file) string {
		if len(f.sheets) == 1 {
			return f.sheets[0].signature() + maps[f][0].heading
		}
		return yamltext.Inline(keys[f]...)
	})
	// A large group may get a wide pattern, if the rules of the smaller ones within it replace all its keys.
	slices.SortStableFunc(groups, func(x, y []*file) int { return len(y) - len(x) })
	for _, group := range groups {
		r := mapOf(lo.FlatMap(group, func(f *file, _ int) []tableMap { return maps[f] }))
		for _, f := range group {
			delete(keys, f)
		}
		mayFit := func(f *file) bool { return !f.isTable() || lo.Every(keyNames(keys[f]), keyNames(r.keys)) }
		rules = append(rules, a.ruleFor(r, group, mayFit)...)
	}
	return rules
}

func keyNames(keys []yamltext.Pair) []string {
	return lo.Map(keys, func(p yamltext.Pair, _ int) string { return p.Key })
}

// meanings returns a sheet's columns as its shape has interpreted them.
func (s *sheet) meanings() []*column {
	return lo.Map(s.columns, func(c *column, _ int) *column { return s.shape.column(c.header, c.name) })
}

// tableMaps returns the maps of those of a file's sheets that need one, each under the widest title where it harms no other.
func (f *file) tableMaps() (needed []tableMap) {
	maps := lo.Map(f.sheets, func(s *sheet, _ int) tableMap {
		if s.shape == nil {
			return tableMap{sheet: s}
		}
		entries := lo.Map(s.meanings(), func(c *column, _ int) yamltext.Pair { return c.entry(c.header) })
		return tableMap{sheet: s, heading: s.shape.heading(s), entries: yamltext.Pairs(yamltext.Map(entries...))}
	})
	for _, m := range maps {
		unreadRows := m.shape != nil && m.rows != "" && f.runs == nil
		if m.entries == nil && m.heading == "" && !unreadRows {
			continue
		}
		rivals := lo.Filter(maps, func(o tableMap, _ int) bool { return o.sheet != m.sheet && m.harms(o) })
		for _, title := range slices.Backward(m.titles) {
			shared := slices.ContainsFunc(rivals, func(o tableMap) bool { return grid.Under(o.titles, firstWords(title)) })
			if len(rivals) > 0 && !shared && m.under == "" && grid.Fold(firstWords(title)) != "" {
				m.under = firstWords(title)
			}
		}
		if len(rivals) == 0 || m.under != "" {
			needed = append(needed, m)
		}
	}
	return needed
}

func firstWords(title grid.Title) string {
	return strings.Join(lo.Slice(strings.Fields(title.Text), 0, 8), " ")
}

// harms reports whether a map would read another table in a way that is not its own.
func (m tableMap) harms(o tableMap) bool {
	return o.shape != nil && o.heading != m.heading || slices.ContainsFunc(m.entries, func(entry yamltext.Pair) bool {
		before, rest, isPattern := strings.Cut(entry.Key, "{")
		_, after, _ := strings.Cut(rest, "}")
		fits := func(c *column) bool {
			header := letters(c.header)
			if isPattern {
				return strings.HasPrefix(header, letters(before)) && strings.HasSuffix(header, letters(after)) && c.numeric()
			}
			return header == letters(entry.Key) && (o.shape != nil || m.shape.measures(entry.Key) || c.name.Figure())
		}
		same := func(p yamltext.Pair) bool { return p.Key == entry.Key && reflect.DeepEqual(p.Value, entry.Value) }
		return slices.ContainsFunc(o.columns, fits) && !slices.ContainsFunc(o.entries, same)
	})
}

// measures reports whether a header is mapped to a figure, which makes results of any table that has it.
func (sh *shape) measures(header string) bool {
	return slices.ContainsFunc(sh.columns, func(c *column) bool { return c.header == header && (c.own != nil || schema.Builtin(c.field)) })
}

// mapOf returns a rule without a pattern that spells some maps, and has the own figures that they need.
func mapOf(maps []tableMap) rule {
	r := rule{ground: byName, keys: []yamltext.Pair{yamltext.Text("rows", maps[0].rows)}}
	if maps[0].shape.requests {
		r.keys = append(r.keys, yamltext.Text("each_row", "request"))
	}
	for _, c := range lo.Uniq(lo.FlatMap(maps, func(m tableMap, _ int) []*column { return m.meanings() })) {
		if c.own != nil {
			r.metrics = append(r.metrics, yamltext.Entry(c.field, c.own))
		} else if c.proved {
			r.ground = byName + " and " + byArithmetic
		}
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, same := range lo.PartitionBy(maps, func(m tableMap) string { return m.under }) {
		all := lo.FlatMap(same, func(m tableMap, _ int) []yamltext.Pair { return m.entries })
		columns := yamltext.Entry("columns", yamltext.Map(lo.UniqBy(all, func(p yamltext.Pair) string { return p.Key })...))
		entry := []yamltext.Pair{yamltext.Text("under", same[0].under), yamltext.Text("heading", same[0].heading), columns}
		if same[0].under == "" {
			r.keys, entry = append(r.keys, columns), entry[:2]
		}
		if n := yamltext.Map(entry...); n.Content != nil {
			list.Content = append(list.Content, n)
		}
	}
	r.keys = yamltext.Pairs(yamltext.Map(append(r.keys, yamltext.Entry("tables", list))...))
	return r
}
