// Package yamltext writes the YAML of configs and sidecars: it builds and spells nodes, and
// adds to a document without changing its layout.
package yamltext

import (
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"
)

// A Pair is a key of a map with its value.
type Pair struct {
	Key   string
	Value *yaml.Node
}

// Entry returns a pair.
func Entry(key string, value *yaml.Node) Pair { return Pair{key, value} }

// Text returns a pair whose value is a string.
func Text(key, text string) Pair { return Pair{key, Scalar(text)} }

// Scalar returns a string, which is quoted where it could be read as anything else.
func Scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\ufffd")}
}

// Literal returns a number or a switch.
func Literal(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// Map returns a map of the pairs, without those whose value is empty.
func Map(pairs ...Pair) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode}
	for _, p := range pairs {
		if p.Value.Value != "" || len(p.Value.Content) > 0 {
			n.Content = append(n.Content, Scalar(p.Key), p.Value)
		}
	}
	return n
}

// Pairs returns the pairs of a map, and none for any other node.
func Pairs(n *yaml.Node) (pairs []Pair) {
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		pairs = append(pairs, Pair{n.Content[i].Value, n.Content[i+1]})
	}
	return pairs
}

// Member returns the value that some keys lead to. It is a zero node if there is none.
func Member(n *yaml.Node, keys ...string) *yaml.Node {
	_, value := find(n, keys)
	return value
}

// find returns the last of some keys and its value. Both are zero nodes if there is none.
func find(n *yaml.Node, keys []string) (key, value *yaml.Node) {
	for _, name := range keys {
		i := slices.IndexFunc(Pairs(n), func(p Pair) bool { return p.Key == name })
		if i < 0 {
			return new(yaml.Node), new(yaml.Node)
		}
		key, n = n.Content[2*i], n.Content[2*i+1]
	}
	return key, n
}

func withoutComments(n *yaml.Node) *yaml.Node {
	bare := &yaml.Node{Kind: n.Kind, Style: n.Style &^ (yaml.LiteralStyle | yaml.FoldedStyle), Tag: n.Tag, Value: n.Value, Alias: n.Alias}
	for _, kid := range n.Content {
		bare.Content = append(bare.Content, withoutComments(kid))
	}
	return bare
}

// Spell spells a value on one line, without its comments.
func Spell(value *yaml.Node) string {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{withoutComments(value)}}
	text, _ := yaml.Marshal(list) // UTF-8 always encodes.
	return string(text[1 : len(text)-2])
}

// Inside spells a map or a list without its brackets.
func Inside(value *yaml.Node) string {
	text := Spell(value)
	return text[1 : len(text)-1]
}

// Inline spells pairs as the inside of braces.
func Inline(pairs ...Pair) string { return Inside(Map(pairs...)) }

// Wrap spells a pair in lines of about a width.
func Wrap(p Pair, width int) []string {
	whole := Inline(p)
	if len(whole) <= width || len(p.Value.Content) == 0 {
		return []string{whole}
	}
	items := lo.Map(p.Value.Content, func(n *yaml.Node, _ int) string { return Spell(n) })
	start, end := ": [", "]"
	if p.Value.Kind == yaml.MappingNode {
		start, end = ": {", "}"
		items = lo.Map(Pairs(p.Value), func(entry Pair, _ int) string { return Inline(entry) })
	}
	lines := []string{p.Key + start + items[0]}
	for _, item := range items[1:] {
		if last := &lines[len(lines)-1]; len(*last)+len(item) < width {
			*last += ", " + item
		} else {
			*last += ","
			lines = append(lines, "  "+item)
		}
	}
	lines[len(lines)-1] += end
	return lines
}

// Indent returns the lines with spaces before each.
func Indent(lines []string, by int) []string {
	return lo.Map(lines, func(line string, _ int) string { return strings.Repeat(" ", by) + line })
}
