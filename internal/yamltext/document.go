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
// again would lose its blank lines and indentation. After a change that failed, it is of no use.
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
	d := new(Document)
	return d, d.parse(text)
}

func (d *Document) parse(text string) error {
	var doc yaml.Node
	err := yaml.Unmarshal([]byte(text), &doc)
	*d = Document{lo.FirstOr(doc.Content, new(yaml.Node)), anyLine.FindAllString(text, -1), cmp.Or(lineEnd.FindString(text), "\n")}
	return err
}

func (d *Document) String() string { return strings.Join(d.lines, "") }

// Len counts the lines that have more than a comment.
func (d *Document) Len() int {
	return lo.CountBy(d.lines, func(line string) bool {
		text := strings.TrimSpace(line)
		return text != "" && text[0] != '#'
	})
}

// Clone returns a document that can be changed apart from this one.
func (d *Document) Clone() *Document { return &Document{d.Root, slices.Clone(d.lines), d.newline} }

// Add puts lines of block YAML first under the last of some keys, and creates the keys that are missing.
func (d *Document) Add(lines []string, keys ...string) error {
	if len(lines) > 0 && (!d.add(lines, keys) || d.parse(d.String()) != nil || Member(d.Root, keys...).Kind == 0) {
		return errLayout
	}
	return nil
}

// add changes the text alone, and reports whether it could.
func (d *Document) add(lines, keys []string) bool {
	switch key, value := find(d.Root, keys); {
	case len(keys) == 0:
		d.insert(len(d.lines), lines)
	case key.Kind == 0:
		return d.add(append([]string{keys[len(keys)-1] + ":"}, Indent(lines, 2)...), keys[:len(keys)-1])
	case value.Kind == yaml.AliasNode || value.Anchor != "":
		return false
	case len(value.Content) == 0:
		if value.Kind != yaml.ScalarNode || value.Value != "" { // An empty value, such as [] or null, gives way to a block.
			d.edit(value, func(rest string) string { return rest[strings.IndexAny(rest+"\n", "#\r\n"):] })
		}
		d.insert(key.Line, Indent(lines, key.Column+1))
	case value.Style&yaml.FlowStyle == 0:
		d.insert(key.Line, Indent(lines, value.Column-1))
	default:
		block, err := Parse(strings.Join(lines, "\n"))
		d.edit(value, func(rest string) string { return rest[:1] + Inside(block.Root) + ", " + rest[1:] })
		return err == nil
	}
	return true
}

// insert puts lines below the line of that number.
func (d *Document) insert(below int, lines []string) {
	if below > 0 && len(lines) > 0 && !lineEnd.MatchString(d.lines[below-1]) {
		d.lines[below-1] += d.newline
	}
	d.lines = slices.Insert(d.lines, below, lo.Map(lines, func(line string, _ int) string { return line + d.newline })...)
}

// edit changes a line from the place of a node on.
func (d *Document) edit(at *yaml.Node, change func(rest string) string) {
	line := []rune(d.lines[at.Line-1])
	d.lines[at.Line-1] = string(line[:at.Column-1]) + change(string(line[at.Column-1:]))
}

// Substitute replaces a name with a value wherever it stands unquoted under the key uses. It removes the
// name's one line under the key definitions, and that key too if it is then empty.
func (d *Document) Substitute(definitions, uses, name string, value *yaml.Node) error {
	d.replace(Member(d.Root, uses), name, Spell(value))
	if key, _ := find(d.Root, []string{definitions, name}); key.Kind != 0 {
		d.lines[key.Line-1] = ""
		if heading, all := find(d.Root, []string{definitions}); len(Pairs(all)) == 1 {
			d.lines[heading.Line-1] = ""
		}
	}
	return d.parse(d.String())
}

// replace goes from the last node to the first, so that an edit moves none that is still to come.
func (d *Document) replace(n *yaml.Node, name, text string) {
	for _, kid := range slices.Backward(n.Content) {
		d.replace(kid, name, text)
	}
	if n.Kind == yaml.ScalarNode && n.Value == name && n.Style == 0 {
		d.edit(n, func(rest string) string { return text + strings.TrimPrefix(rest, name) })
	}
}

// WithComments returns the text with comments at its end, in place of all lines that start with their mark.
func (d *Document) WithComments(mark string, comments []string) string {
	edited := d.Clone()
	edited.lines = slices.DeleteFunc(edited.lines, func(line string) bool { return strings.HasPrefix(line, mark) })
	edited.insert(len(edited.lines), comments)
	return edited.String()
}
