package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// A fact is the value that a title, a header or the map gives a field.
type fact struct {
	field schema.Field
	text  string
	// stated is the map's node, and nil for text of the file's own.
	stated *tree.Node
}

// A pattern takes values from a header, a title, a key or a cell, as "tg {output_tokens}" does.
type pattern struct {
	regexp *regexp.Regexp
	names  []string
	// bare marks a pattern without words of its own, which fits almost any text.
	bare  bool
	entry *tree.Node
}

var placeholder = regexp.MustCompile(`\{([\w.]+)\}`)

// Bounds on a pattern, and on the text that it is tried on.
const maxPlaceholders, maxPatternBytes, maxMatchedBytes = 16, 500, 2000

// compile returns nil for a pattern that passes a limit.
func compile(text string) *pattern {
	places := placeholder.FindAllStringSubmatchIndex(text, maxPlaceholders+1)
	if len(places) > maxPlaceholders || len(text) > maxPatternBytes {
		return nil
	}
	p := &pattern{bare: strings.Trim(placeholder.ReplaceAllString(text, ""), " *") == ""}
	expression, from := "", 0
	for _, at := range places {
		name := text[at[2]:at[3]]
		expression, from = expression+literal(text[from:at[0]])+captureOf(name), at[1]
		p.names = append(p.names, name)
	}
	// Neither a number nor a mark needs a space to set it apart.
	loose := strings.NewReplacer(`\s+(\d`, `\s*(\d`, `k?)\s+`, `k?)\s*`, `\s+/\s+`, `\s*/\s*`)
	var err error
	if p.regexp, err = regexp.Compile(`(?i)^` + loose.Replace(expression+literal(text[from:])) + `$`); err != nil {
		return nil
	}
	return p
}

// newPattern returns the pattern of a header or a title. It is nil for a text without
// placeholders, or with one that names no field.
func newPattern(text string, entry *tree.Node) *pattern {
	if !placeholder.MatchString(text) {
		return nil
	}
	p := compile(text)
	if p == nil || slices.ContainsFunc(p.names, func(name string) bool { _, ok := schema.LookupField(name); return !ok }) {
		return nil
	}
	p.entry = entry
	return p
}

func literal(text string) string {
	return strings.NewReplacer(`\*`, `.*?`, " ", `\s+`).Replace(regexp.QuoteMeta(text))
}

func captureOf(name string) string {
	switch {
	case slices.Contains(countFields, name):
		return `(\d{1,9}k?)`
	case name == schema.FieldRate:
		return `(\d{1,9}(?:\.\d+)?)`
	case name == schema.FieldModel:
		return `(.+)` // Its name has spaces, and those that follow it seldom do.
	case column{}.named(name).metric:
		return `([~≈-]?\d.*?|\D+?)` // A figure with its unit, or a word such as OOM in its place.
	}
	return `(.+?)`
}

// captures returns the text of each placeholder, or nil if the pattern does not fit.
func (p *pattern) captures(text string) []string {
	if p == nil || len(text) > maxMatchedBytes {
		return nil
	}
	m := p.regexp.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	for i := range m {
		m[i] = strings.TrimSpace(m[i])
	}
	return m[1:]
}

// match returns the facts in a header or a title, or nil.
func (p *pattern) match(text string) (facts []fact) {
	for i, text := range p.captures(text) {
		field, _ := schema.LookupField(p.names[i])
		facts = append(facts, fact{field: field, text: text})
	}
	return facts
}

// statedFacts returns the facts, settings and workload of an entry of the map.
func statedFacts(entry *tree.Node) (facts []fact) {
	add := func(field schema.Field, n *tree.Node) {
		if n != nil {
			facts = append(facts, fact{field, format.SettingText(n), n})
		}
	}
	for _, field := range schema.FactFields() {
		add(field, entry.Get(field.Name))
	}
	for _, field := range schema.WorkloadFields() {
		add(field, entry.Get("workload").Get(field.Name))
	}
	for _, n := range entry.Get("settings").Items() {
		add(schema.SettingField(n.Key()), n)
	}
	return facts
}

// expandCounts multiplies out the k of captured counts. It returns a count that
// stays open, if k is 0.
func expandCounts(facts []fact, k int) (open string) {
	for i, f := range facts {
		digits, found := strings.CutSuffix(strings.ToLower(f.text), "k")
		if n, err := strconv.Atoi(digits); found && err == nil && f.field.Kind == schema.KindWorkload {
			if k == 0 {
				return f.text
			}
			facts[i].text = strconv.Itoa(n * k)
		}
	}
	return ""
}

// spelling returns what a draft has for a field so far.
func spelling(d *format.Draft, field schema.Field) string {
	if f := field.Fact(d.Run); f != nil {
		return f.Spelling
	}
	return field.Text(d.Run)
}

// apply gives a draft the fact. In a stated one, {model} stands for the model so far.
func (f fact) apply(d *format.Draft) {
	text, whole := f.text, true
	if f.stated != nil {
		text = placeholder.ReplaceAllStringFunc(text, func(name string) string {
			field, ok := schema.LookupField(strings.Trim(name, "{}"))
			if !ok {
				return name
			}
			whole = whole && spelling(d, field) != ""
			return spelling(d, field)
		})
	}
	switch {
	case !whole:
		return
	case f.field.Kind == schema.KindDate:
		d.Date = format.Date(text)
	case f.field.Kind == schema.KindSetup:
		*f.field.Fact(d.Run) = schema.Fact{Spelling: text}
	case f.field.Set(d.Run, text, schema.Statement{}) != nil: // Such as 0 users, which stays unknown.
		return
	}
	if f.stated != nil && d.ColumnWorkload.Get(f.field.Name) == nil {
		if d.ColumnWorkload == nil {
			d.ColumnWorkload = tree.NewObject(f.stated.Line())
		}
		d.ColumnWorkload.Put(f.field.Name, tree.NewString(text, f.stated.Line()))
		d.Workload.Stated = d.Workload.Stated || f.field.Kind == schema.KindWorkload
	}
}
