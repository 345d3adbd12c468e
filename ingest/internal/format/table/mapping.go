package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/schema"
)

// A mapping is what `columns` and `tables` say about one table.
type mapping struct {
	// entries is keyed as the map is, and folded by those keys folded. Listed has them in their order.
	entries, folded map[string]*tree.Node
	listed          []*tree.Node
	// exact is set for JSON, whose keys are never folded.
	exact bool
	// patterns has those with words of their own first.
	patterns []*pattern
	// ruled is set if an entry of `tables` fits.
	ruled, ignored bool
	// titled facts come from the titles above the table, and give way to its cells.
	// stated ones override them.
	titled, stated []fact
}

func newMapping(columns *tree.Node) *mapping {
	m := &mapping{entries: map[string]*tree.Node{}, folded: map[string]*tree.Node{}}
	m.addColumns(columns)
	return m
}

// addColumns adds entries, which come before those that the map has.
func (m *mapping) addColumns(columns *tree.Node) {
	var patterns []*pattern
	for _, entry := range columns.Items() {
		if p := newPattern(entry.Key(), entry); p != nil {
			patterns = append(patterns, p)
			continue
		}
		m.entries[entry.Key()], m.listed = entry, append(m.listed, entry)
		if key := grid.Fold(entry.Key()); key != "" && (entry.Key() != "#"+key || !isNumbered(key)) {
			m.folded[key] = entry
		}
	}
	worded, bare := lo.FilterReject(append(patterns, m.patterns...), func(p *pattern, _ int) bool { return !p.bare })
	m.patterns = append(worded, bare...)
}

// isNumbered reports whether a folded header is no more than a number.
func isNumbered(key string) bool { return key != "" && strings.Trim(key, "0123456789_") == "" }

// A meaning is what the map, or else the header, says about a column.
type meaning struct {
	entry *tree.Node
	// columns has several for a pattern or a list, and none for a column that is ignored or unknown.
	columns []*column
	// spelled says that the entry or one of our names has words of the header, and counts that the header is a length or a load.
	spelled, counts bool
}

func (m *mapping) meaning(t *grid.Table, index int) meaning {
	key, base := t.Keys[index], column{index: index, header: t.Header.Cell(index)}
	entry := m.entries[base.header]
	if !m.exact {
		entry = cmp.Or(m.entries["#"+strconv.Itoa(index+1)], m.folded[key])
	}
	if entry != nil {
		return meaning{entry: entry, columns: columnsOf(entry, base), spelled: m.folded[key] != nil || plainColumn(key) != nil}
	}
	if c := plainColumn(key); c != nil {
		c.index, c.header = index, base.header
		return meaning{columns: []*column{c}, spelled: true}
	}
	for _, p := range m.patterns {
		if base.facts = p.match(grid.Plain(base.header)); base.facts != nil && key != "" {
			return meaning{p.entry, columnsOf(p.entry, base), !p.bare, base.facts[0].field.Kind == schema.KindWorkload}
		}
	}
	return meaning{}
}

// choicesOf returns the entries of a list, or the one entry.
func choicesOf(entry *tree.Node) []*tree.Node {
	if entry.Kind() == tree.Array {
		return entry.Items()
	}
	return []*tree.Node{entry}
}

// columnsOf reads an entry of `columns`, for the column at base.
func columnsOf(entry *tree.Node, base column) (columns []*column) {
	choices := choicesOf(entry)
	for _, choice := range choices {
		c := base
		if len(choices) > 1 || choice.Get("where") != nil {
			c.choices = choices
		}
		c.entry, c.facts = choice, slices.Concat(c.facts, statedFacts(choice))
		c.name, c.unit, c.stat = c.option("name"), c.option("unit"), cmp.Or(format.StatName(c.option("stat")), c.option("stat"))
		if len(c.facts) > 0 || choice.Get("workload") != nil {
			parts := lo.Map(c.facts, func(f fact, _ int) string { return f.field.Name + "=" + f.text })
			slices.Sort(parts)
			c.run = strings.Join(parts, "\n") + "\n"
		}
		names := []string{cmp.Or(choice.Text(), c.option("field"))}
		if text := c.option("pattern"); text != "" {
			if c.pattern = compile(text); c.pattern != nil {
				names = c.pattern.names
			}
		}
		for capture, name := range names {
			own := c.named(name)
			if own.capture = capture; own.field == "setting" {
				own.name = cmp.Or(own.name, grid.Fold(c.header), "column_"+strconv.Itoa(c.index+1))
			}
			if name != "ignore" {
				columns = append(columns, &own)
			}
		}
	}
	return columns
}

// isHeader finds a header by a metric's column. A line with a figure of its own is
// a row, even if a cell of it names a metric.
func (m *mapping) isHeader(t *grid.Table) bool {
	if m.ignored || t.Markdown() && !t.Ruled && slices.ContainsFunc(m.patterns, func(p *pattern) bool { return p.bare }) {
		return false
	}
	spelled, measured := t.Ruled && len(m.patterns) > 0, false
	for i, key := range t.Keys {
		own := m.meaning(t, i)
		if isNumbered(key) && !own.spelled && !own.counts && (len(m.entries) == 0 || own.columns != nil) {
			return false
		}
		spelled, measured = spelled || own.spelled, measured || slices.ContainsFunc(own.columns, isMetric)
	}
	return spelled && measured
}
