package table

import (
	"regexp"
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

// A pattern takes facts from a header or a title, as "tg {output_tokens}" does.
type pattern struct {
	regexp *regexp.Regexp
	fields []schema.Field
	// bare marks a pattern without words of its own, which fits almost any text.
	bare  bool
	entry *tree.Node
}

var placeholder = regexp.MustCompile(`\{([\w.]+)\}`)

// newPattern returns nil for a text without placeholders, or with one that names no field.
func newPattern(text string, entry *tree.Node) *pattern {
	places := placeholder.FindAllStringSubmatchIndex(text, 16)
	if places == nil || len(text) > 500 {
		return nil
	}
	p := &pattern{entry: entry, bare: strings.Trim(placeholder.ReplaceAllString(text, ""), " *") == ""}
	expression, from := "", 0
	for _, at := range places {
		field, ok := schema.LookupField(text[at[2]:at[3]])
		if !ok {
			return nil
		}
		expression, from = expression+literal(text[from:at[0]])+capture(field), at[1]
		p.fields = append(p.fields, field)
	}
	// A number needs no space to set it apart.
	expression = strings.NewReplacer(`\s+(\d`, `\s*(\d`, `k?)\s+`, `k?)\s*`).Replace(expression + literal(text[from:]))
	var err error
	if p.regexp, err = regexp.Compile(`(?i)^` + expression + `$`); err != nil {
		return nil
	}
	return p
}

func literal(text string) string {
	return strings.NewReplacer(`\*`, `.*?`, " ", `\s+`).Replace(regexp.QuoteMeta(text))
}

func capture(field schema.Field) string {
	switch field.Name {
	case schema.FieldInputTokens, schema.FieldOutputTokens, schema.FieldDepth, schema.FieldConcurrency:
		return `(\d{1,9}k?)`
	case schema.FieldRate:
		return `(\d{1,9}(?:\.\d+)?)`
	case schema.FieldModel:
		return `(.+)` // Its name has spaces, and those that follow it seldom do.
	}
	return `(.+?)`
}

// match returns the facts in a text, or nil.
func (p *pattern) match(text string) (facts []fact) {
	if m := p.regexp.FindStringSubmatch(text); m != nil {
		for i, field := range p.fields {
			facts = append(facts, fact{field: field, text: strings.TrimSpace(m[i+1])})
		}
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
func expandCounts(facts []fact, k float64) (open string) {
	for i, f := range facts {
		digits, found := strings.CutSuffix(strings.ToLower(f.text), "k")
		if n, err := strconv.Atoi(digits); found && err == nil && f.field.Kind == schema.KindWorkload {
			if k == 0 {
				return f.text
			}
			facts[i].text = strconv.Itoa(n * int(k))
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
