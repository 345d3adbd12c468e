package suggest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/layout/pathmatch"
)

// A Config is the text of benchbook.yaml. Merge adds lines to it, and keeps the
// comments and the layout of all others.
type Config struct {
	lines []string
	crlf  bool
	root  *yaml.Node
	// mapped has the patterns of the rules that map tables.
	mapped []*pathmatch.Pattern
}

// ParseConfig reads the text of benchbook.yaml, which may be empty.
func ParseConfig(text string) (*Config, error) {
	c := &Config{crlf: strings.Contains(text, "\r\n"), root: new(yaml.Node)}
	if text = strings.ReplaceAll(text, "\r\n", "\n"); text != "" {
		c.lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return nil, fmt.Errorf("%s: %w", layout.Config, err)
	}
	if len(doc.Content) > 0 {
		c.root = doc.Content[0]
	}
	for _, rule := range c.rules() {
		if p, err := pathmatch.Compile(member(rule, "match").Value); err == nil && member(rule, "columns").Kind+member(rule, "tables").Kind != 0 {
			c.mapped = append(c.mapped, p)
		}
	}
	return c, nil
}

// String returns the config's text.
func (c *Config) String() string {
	newline := lo.Ternary(c.crlf, "\r\n", "\n")
	return strings.Join(append(slices.Clone(c.lines), ""), newline)
}

func entry(n *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == name {
			return n.Content[i], n.Content[i+1]
		}
	}
	return nil, nil
}

// member returns a key's value, or an empty node.
func member(n *yaml.Node, name string) *yaml.Node {
	_, value := entry(n, name)
	return lo.CoalesceOrEmpty(value, new(yaml.Node))
}

func (c *Config) find(keys ...string) (key, value *yaml.Node) {
	value = c.root
	for _, name := range keys {
		key, value = entry(value, name)
	}
	return key, value
}

func (c *Config) rules() []*yaml.Node { return member(c.root, "paths").Content }

// maps reports whether a rule maps the tables of a file.
func (c *Config) maps(id string) bool {
	return slices.ContainsFunc(c.mapped, func(p *pathmatch.Pattern) bool {
		_, ok := p.Match(id)
		return ok
	})
}

// hasRule reports whether a rule has the same pattern and keys, whatever their values.
func (c *Config) hasRule(r rule) bool {
	return slices.ContainsFunc(c.rules(), func(own *yaml.Node) bool {
		return member(own, "match").Value == r.match && lo.EveryBy(r.facts, func(v value) bool { return member(own, keyOf(v)).Kind != 0 })
	})
}

// Merge returns the config with a suggestion's entries, and its questions as
// comments. New rules go before the owner's, which therefore win.
func (c *Config) Merge(s *Suggestion) (*Config, error) {
	merged := &Config{lines: slices.Clone(c.lines), crlf: c.crlf, root: c.root}
	for _, sec := range s.sections() {
		if err := merged.add(sec); err != nil {
			return nil, err
		}
		var err error
		if merged, err = ParseConfig(merged.String()); err != nil {
			return nil, errLayout
		}
		if _, added := merged.find(sec.keys...); added == nil {
			return nil, errLayout
		}
	}
	for _, q := range s.questions {
		if lines := q.lines(); !slices.Contains(merged.lines, lines[0]) {
			merged.lines = append(merged.lines, lines...)
		}
	}
	return merged, nil
}

var errLayout = errors.New("entries cannot be merged into " + layout.Config + " as it is laid out; copy them from `benchbook suggest`")

// add puts a section's entries first under its key, and creates the keys that are missing.
func (c *Config) add(sec section) error {
	lines := sec.lines
	for depth := len(sec.keys); depth > 0; depth-- {
		if key, value := c.find(sec.keys[:depth]...); key != nil {
			return c.insert(key, value, lines)
		}
		if lines = append([]string{sec.keys[depth-1] + ":"}, indent(lines, 2)...); depth == len(sec.keys) && sec.compact != nil {
			lines = sec.compact
		}
	}
	c.lines = append(c.lines, lines...)
	return nil
}

func (c *Config) insert(key, value *yaml.Node, lines []string) error {
	if value.Kind == yaml.AliasNode || value.Anchor != "" || value.Line > len(c.lines) && value.Value != "" {
		return errLayout
	}
	if len(value.Content) > 0 && value.Style&yaml.FlowStyle == 0 {
		c.lines = slices.Insert(c.lines, key.Line, indent(lines, value.Column-1)...)
		return nil
	}
	if value.Kind != yaml.ScalarNode || value.Value != "" {
		line := []rune(c.lines[value.Line-1])
		before, rest := string(line[:value.Column-1]), string(line[value.Column-1:])
		if len(value.Content) > 0 {
			entries, err := flow(lines)
			c.lines[value.Line-1] = before + rest[:1] + entries + ", " + rest[1:]
			return err
		}
		// An empty value, such as [] or null, gives way to a block.
		_, remark, commented := strings.Cut(rest, "#")
		c.lines[value.Line-1] = strings.TrimRight(before, " ") + lo.Ternary(commented, " #"+remark, "")
	}
	c.lines = slices.Insert(c.lines, key.Line, indent(lines, key.Column+1)...)
	return nil
}

// flow respells block YAML as the inside of brackets.
func flow(lines []string) (string, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &doc); err != nil {
		return "", err
	}
	var strip func(n *yaml.Node)
	strip = func(n *yaml.Node) {
		n.HeadComment, n.LineComment, n.FootComment = "", "", ""
		for _, kid := range n.Content {
			strip(kid)
		}
	}
	strip(&doc)
	doc.Content[0].Style = yaml.FlowStyle
	text, err := yaml.Marshal(doc.Content[0])
	if err != nil {
		return "", err
	}
	return string(text[1 : len(text)-2]), nil
}
