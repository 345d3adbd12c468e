package grid

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/text"
)

// An Outline is the text around a document's tables.
type Outline struct {
	// captions holds the lines that may introduce a table. One without text ends the reach of that before it.
	captions  []caption
	current   *section
	footnotes map[string]string
	// scopes holds the labels of each table by its header's line, and firstLabels the first of each name.
	scopes      map[int][]Label
	firstLabels []Label
	labelCounts map[string]int
}

// A Title is a heading or a caption, as plain text.
type Title struct {
	Text string
	Line int
	// Sentence marks a caption that is prose, and no name. Among headings, only a
	// bold one is a name.
	Sentence bool
}

type caption struct {
	Title
	section *section
}

// A section is what a heading covers. The whole document is one of level 0.
type section struct {
	Title
	level  int
	parent *section
	// labels holds the latest of each name, with those of the parents.
	labels   []Label
	hasTable bool
}

var headingLine = regexp.MustCompile(`^(#{1,6}) +(.*?)[ #]*$|^<h([1-6])[^>]*>(.*)</h[1-6]>$`)

// NewOutline reads a document's headings, captions and footnotes.
func NewOutline(content []byte) *Outline {
	o := &Outline{current: new(section), footnotes: map[string]string{}, scopes: map[int][]Label{}, labelCounts: map[string]int{}}
	o.caption(Title{})
	fenced := false
	for lines := text.NewScanner(content); lines.Scan(); {
		line, last := strings.TrimSpace(lines.Line), &o.captions[len(o.captions)-1]
		if IsRule(line) {
			o.markTable(lines.Number - 1)
		} else if line != "" && len(line) <= 2000 && !fenced {
			o.readLabels(line, lines.Number)
		}
		switch {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case line == "" || len(line) > 2000 || fenced:
		case len(line) > 2 && (strings.Trim(line, "=") == "" || strings.Trim(line, "-") == ""):
			if last.Line == lines.Number-1 && last.Text != "" { // It underlines a heading.
				o.captions = o.captions[:len(o.captions)-1]
				o.open(Title{Text: last.Text, Line: last.Line}, 1+strings.IndexByte("=-", line[0]))
			}
		case strings.Contains(line, "<summary") || strings.HasPrefix(line, "</details"):
			o.open(Title{Text: Plain(line), Line: lines.Number}, detailsLevel) // The end of a block has no text.
		case line[0] == '#' || strings.HasPrefix(line, "<h"):
			if m := headingLine.FindStringSubmatch(line); m != nil {
				level, _ := strconv.Atoi(m[3])
				o.open(Title{Text: Plain(m[2] + m[4]), Line: lines.Number}, level+len(m[1]))
			}
		case strings.Contains(line, "|"), strings.Count(strings.TrimRight(line, ",;\t"), ",") > 0 && !strings.Contains(line, ", "):
			if last.Text != "" { // It is a row.
				o.caption(Title{Line: lines.Number})
			}
		default:
			o.readProse(line, lines.Number)
		}
	}
	return o
}

// detailsLevel makes the summary of a <details> block a heading below all others.
const detailsLevel = 7

func (o *Outline) open(title Title, level int) {
	parent := o.current
	for parent.level >= level {
		parent = parent.parent
	}
	o.current = &section{Title: title, level: level, parent: parent, labels: parent.labels}
	o.caption(Title{Line: title.Line})
}

func (o *Outline) caption(title Title) { o.captions = append(o.captions, caption{title, o.current}) }

func (o *Outline) readProse(line string, number int) {
	if at := footnote.FindStringSubmatchIndex(line); at != nil && at[0] == 0 {
		o.footnotes[FootnoteMarks(line)[0]] = Plain(strings.TrimLeft(line[at[1]:], ": "))
		return
	}
	caption := strings.TrimRight(Plain(line), ",;\t ")
	prose := len(caption) > 60 || strings.HasSuffix(caption, ".") || (o.current.level > 0 && !strings.HasPrefix(line, "**"))
	o.caption(Title{caption, number, prose})
}

// Above returns the titles of a table that starts on a line: its caption, if it has
// one, and then its headings from the nearest outward.
func (o *Outline) Above(line int) (titles []Title) {
	above := o.captions[max(0, sort.Search(len(o.captions), func(i int) bool { return o.captions[i].Line >= line })-1)]
	titles = []Title{above.Title}
	for s := above.section; s != nil; s = s.parent {
		titles = append(titles, s.Title)
	}
	return slices.DeleteFunc(titles, func(t Title) bool { return t.Text == "" })
}

// NamesFirst returns some titles in the order in which a heading's pattern is tried on them: the sentences, which may fit by chance, last.
func NamesFirst(titles []Title) []Title {
	sentences, names := lo.FilterReject(titles, func(t Title, _ int) bool { return t.Sentence })
	return append(names, sentences...)
}

// Footnotes returns the text of the footnotes that a row's cells refer to.
func (o *Outline) Footnotes(row Row) (notes []string) {
	for _, cell := range row.Cells {
		for _, mark := range FootnoteMarks(cell) {
			if note := o.footnotes[mark]; note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// Under reports whether one of the titles has these words, in any letter case. Any table is under none.
func Under(titles []Title, words string) bool {
	return words == "" || slices.ContainsFunc(titles, func(t Title) bool {
		return strings.Contains("_"+Fold(t.Text)+"_", "_"+Fold(words)+"_")
	})
}
