package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// An edit changes a config.
type edit func(config *yamltext.Document) error

// A rule is an entry of `paths`.
type rule struct {
	match []string
	// states has the rule's facts, keys its map, and metrics the own figures that the map needs.
	states        []value
	keys, metrics []yamltext.Pair
	// weak marks a rule that only fills gaps, and upgrade one that only makes files readable, with whatever is wrong in them.
	weak, upgrade bool
	// gives is what it gives to which file, and ground says why that is right.
	gives  []reading
	ground string
}

// The comments of entries. That of an own figure also marks it as still to be asked about.
const (
	byName, byArithmetic, answered = "by name", "by arithmetic", "as you answered"
	unproved                       = "unproved, so shown under its own header"
)

// lineWidth is the width at which entries are wrapped.
const lineWidth = 140

// comment keeps names from ending the line.
func comment(text string) string { return "  # " + plain.Line(text) }

// factKeys spells values as the keys of a rule.
func factKeys(values ...value) (keys []yamltext.Pair) {
	var settings, workload []yamltext.Pair
	for _, v := range values {
		switch fd := field(v.field); {
		case fd.Kind == schema.KindSetting:
			settings = append(settings, yamltext.Text(fd.Short, v.text))
		case fd.Kind != schema.KindWorkload:
			keys = append(keys, yamltext.Text(v.field, v.text))
		case v.field == schema.FieldDataset:
			workload = append(workload, yamltext.Text(v.field, v.text))
		default:
			workload = append(workload, yamltext.Entry(v.field, yamltext.Literal(v.text)))
		}
	}
	return append(keys, yamltext.Entry("settings", yamltext.Map(settings...)), yamltext.Entry("workload", yamltext.Map(workload...)))
}

func (r rule) node() *yaml.Node {
	match := &yaml.Node{Kind: yaml.SequenceNode}
	for _, pattern := range r.match {
		match.Content = append(match.Content, yamltext.Scalar(pattern))
		lo.LastOrEmpty(match.Content).Style = yaml.DoubleQuotedStyle
	}
	if len(r.match) == 1 {
		match = match.Content[0]
	}
	head := []yamltext.Pair{yamltext.Entry("match", match)}
	if r.weak {
		head = append(head, yamltext.Entry("override", yamltext.Literal("false")))
	}
	return yamltext.Map(slices.Concat(head, factKeys(r.states...), r.keys)...)
}

// comment gives a rule's ground, the count of its files and, if it captures, some of the texts.
func (r rule) comment() string {
	if r.gives == nil {
		return comment(r.ground)
	}
	text := r.ground + ", in " + plain.Count(len(lo.UniqBy(r.gives, func(o reading) *file { return o.file })), "file")
	if first := r.gives[0].field; strings.Contains(r.match[0], "{"+first+"}") {
		text += ": " + examples(lo.FilterMap(r.gives, func(o reading, _ int) (string, bool) { return o.text, o.field == first }))
	}
	return comment(text)
}

func (r rule) lines() []string {
	lines := []string{"- " + yamltext.Spell(r.node())}
	if len(lines[0]) > lineWidth {
		pairs := yamltext.Pairs(r.node())
		lines = yamltext.Indent(lo.FlatMap(pairs, func(p yamltext.Pair, _ int) []string { return yamltext.Wrap(p, lineWidth) }), 2)
		lines[0] = "-" + lines[0][1:]
	}
	lines[0] += r.comment()
	return lines
}

// addRules adds rules, and the own figures that they need. They go before the owner's, which therefore win.
func addRules(rules ...rule) edit {
	return func(config *yamltext.Document) error {
		var metrics, lines []string
		for _, r := range rules {
			lines = append(lines, r.lines()...)
			for _, m := range r.metrics {
				if yamltext.Member(config.Root, "metrics", m.Key).Kind == 0 {
					metrics = append(metrics, yamltext.Inline(m)+comment(unproved))
				}
			}
		}
		if err := config.Add(lo.Uniq(metrics), "metrics"); err != nil {
			return err
		}
		return config.Add(lines, "paths")
	}
}

// addAnswered is addRules for those that rest on the owner's answer.
func addAnswered(rules ...rule) edit {
	for i := range rules {
		rules[i].ground = answered
	}
	return addRules(rules...)
}

// addAliases gives some spellings of a field the names that the owner has answered.
func addAliases(field string, spellings []string, nameOf func(spelling string) string) edit {
	lines := lo.Map(spellings, func(from string, _ int) string {
		return yamltext.Inline(yamltext.Text(from, nameOf(from))) + comment(answered)
	})
	return func(config *yamltext.Document) error { return config.Add(lines, "aliases", field) }
}

// examples lists as many distinct texts as fit a short comment, and counts the rest.
func examples(texts []string) string {
	const width = 50
	texts = lo.Uniq(texts)
	n := min(1, len(texts))
	for n < len(texts) && len(strings.Join(texts[:n+1], ", ")) <= width {
		n++
	}
	if n < len(texts) {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:n], ", "), len(texts)-n)
	}
	return strings.Join(texts, ", ")
}
