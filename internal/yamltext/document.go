package yamltext

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"
)

// A Document is the text of a YAML map. It is changed line by line, because encoding its nodes
// again would lose its blank lines and indentation. Each change returns a new document.
type Document struct {
	Root *yaml.Node
	// lines keep their ends, and newline is that of the first.
	lines   []string
	newline string
}

var (
	// anyLine matches a line with any of the ends that YAML counts.
	anyLine = regexp.MustCompile(`[^\r\n\x{85}\x{2028}\x{2029}]*(?:\r\n|[\r\n\x{85}\x{2028}\x{2029}])|.+`)
	lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

	errLayout = errors.New("entries cannot be added as it is laid out; write it as a plain block of keys")
)

// Parse reads a document, which may be empty.
func Parse(text string) (*Document, error) {
	d := &Document{Root: new(yaml.Node), lines: anyLine.FindAllString(text, -1), newline: cmp.Or(lineEnd.FindString(text), "\n")}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return nil, err
	}
	if len(doc.Content) > 0 {
		d.Root = doc.Content[0]
	}
	return d, nil
}

func (d *Document) String() string { return strings.Join(d.lines, "") }

// Len counts the lines that have more than a comment.
func (d *Document) Len() int {
	return lo.CountBy(d.lines, func(line string) bool {
		text := strings.TrimSpace(line)
		return text != "" && text[0] != '#'
	})
}

func (d *Document) clone() *Document { return &Document{d.Root, slices.Clone(d.lines), d.newline} }

// Add puts lines of block YAML first under the last of some keys, and creates the keys that are missing.
func (d *Document) Add(keys, lines []string) (*Document, error) {
	if len(lines) == 0 {
		return d, nil
	}
	edited := d.clone()
	if err := edited.add(keys, lines); err != nil {
		return nil, err
	}
	edited, err := Parse(edited.String())
	if err != nil || Member(edited.Root, keys...).Kind == 0 {
		return nil, errLayout
	}
	return edited, nil
}

func (d *Document) add(keys, lines []string) error {
	if len(keys) == 0 {
		d.insert(len(d.lines), lines)
		return nil
	}
	switch key, value := find(d.Root, keys); {
	case key.Kind == 0:
		return d.add(keys[:len(keys)-1], append([]string{keys[len(keys)-1] + ":"}, Indent(lines, 2)...))
	case value.Kind == yaml.AliasNode || value.Anchor != "":
		return errLayout
	case len(value.Content) > 0 && value.Style&yaml.FlowStyle == 0:
		d.insert(key.Line, Indent(lines, value.Column-1))
	case len(value.Content) > 0:
		inside, err := Flow(lines)
		d.edit(value, func(rest string) string { return rest[:1] + inside + ", " + rest[1:] })
		return err
	default:
		if value.Kind != yaml.ScalarNode || value.Value != "" { // An empty value, such as [] or null, gives way to a block.
			d.edit(value, func(rest string) string { return rest[strings.IndexAny(rest+"\n", "#\r\n"):] })
		}
		d.insert(key.Line, Indent(lines, key.Column+1))
	}
	return nil
}

// insert puts lines below the line of that number.
func (d *Document) insert(below int, lines []string) {
	if below > 0 && len(lines) > 0 && !lineEnd.MatchString(d.lines[below-1]) {
		d.lines[below-1] += d.newline
	}
	for i, line := range lines {
		d.lines = slices.Insert(d.lines, below+i, line+d.newline)
	}
}

// edit changes a line from the place of a node on.
func (d *Document) edit(at *yaml.Node, change func(rest string) string) {
	line := []rune(d.lines[at.Line-1])
	d.lines[at.Line-1] = string(line[:at.Column-1]) + change(string(line[at.Column-1:]))
}

// Flow respells lines of block YAML as the inside of brackets, without their comments.
func Flow(lines []string) (string, error) {
	d, err := Parse(strings.Join(lines, "\n"))
	if err != nil {
		return "", err
	}
	text := Spell(d.Root)
	return text[1 : len(text)-1], nil
}

// walk visits the nodes from the last to the first, so that an edit moves none that is still to come.
func walk(n *yaml.Node, visit func(*yaml.Node)) {
	for _, kid := range slices.Backward(n.Content) {
		walk(kid, visit)
	}
	visit(n)
}

// Substitute replaces a name with a value wherever it stands unquoted under the key uses. It removes the
// name's one line under the key definitions, and that key too if it is then empty.
func (d *Document) Substitute(definitions, uses, name string, value *yaml.Node) (*Document, error) {
	edited := d.clone()
	walk(Member(d.Root, uses), func(n *yaml.Node) {
		if n.Kind == yaml.ScalarNode && n.Value == name && n.Style == 0 {
			edited.edit(n, func(rest string) string { return Spell(value) + strings.TrimPrefix(rest, name) })
		}
	})
	if key, _ := find(d.Root, []string{definitions, name}); key.Kind != 0 {
		edited.lines[key.Line-1] = ""
		if heading, all := find(d.Root, []string{definitions}); len(Pairs(all)) == 1 {
			edited.lines[heading.Line-1] = ""
		}
	}
	return Parse(edited.String())
}

// WithComments returns the document with comments at its end, in place of all lines that start with their mark.
func (d *Document) WithComments(mark string, comments []string) *Document {
	edited := d.clone()
	edited.lines = slices.DeleteFunc(edited.lines, func(line string) bool { return strings.HasPrefix(line, mark) })
	edited.insert(len(edited.lines), comments)
	return edited
}
