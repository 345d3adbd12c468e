package grid

import (
	"regexp"
	"slices"
	"strings"
)

// A Label is a line such as "**Hardware:** Desk", which says something about the tables below it.
type Label struct {
	Name, Value string
	Line        int
	// Bold marks a name in bold, which prose seldom starts with.
	Bold bool

	section *section
}

// maxLabels bounds the labels that hold for one table.
const maxLabels = 50

var labelled = regexp.MustCompile(`^(?:[-*+>] +)?(\*\*|__)?([\pL][\pL\d /()_-]{0,39}?)(?:\*\*|__)? ?:(?:\*\*|__)? +(\S.*)$`)

// readLabels takes the labels of a line, which may have several between pipes.
func (o *Outline) readLabels(line string, number int) {
	if line[0] == '|' || !strings.Contains(line, ":") {
		return
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(line, " · ", " | "), " | ") {
		m := labelled.FindStringSubmatch(strings.TrimSpace(part))
		if m == nil {
			continue
		}
		label := Label{m[2], Plain(m[3]), number, m[1] != "", o.current}
		key := Fold(label.Name)
		if o.labelCounts[key]++; o.labelCounts[key] == 1 && len(o.firstLabels) < maxLabels {
			o.firstLabels = append(o.firstLabels, label)
		}
		others := slices.DeleteFunc(slices.Clone(o.current.labels), func(l Label) bool { return strings.EqualFold(l.Name, label.Name) })
		o.current.labels = append(others[max(0, len(others)-maxLabels):], label)
	}
}

// markTable records the labels that hold for a table whose header is on a line.
func (o *Outline) markTable(line int) {
	o.scopes[line] = o.current.labels
	for s := o.current; s != nil; s = s.parent {
		s.hasTable = true
	}
}

// Labels returns the labels that hold for the Markdown table whose header is on a line: the latest of each
// name in its section and in those around it. One in a section without tables, such as "Setup", holds for
// all tables below it if the document has that name only once.
func (o *Outline) Labels(line int) []Label {
	labels := slices.Clone(o.scopes[line])
	for _, l := range o.firstLabels {
		if l.Line < line && !l.section.hasTable && o.labelCounts[Fold(l.Name)] == 1 {
			labels = append(labels, l)
		}
	}
	return labels
}
