package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// A Proposal is the `columns` and `tables` that a file seems to need.
type Proposal struct {
	Columns []Entry
	Tables  []Override
	// Questions are about the speeds and times that are left unmapped.
	Questions []string
}

// An Entry maps the columns with one header, which may be a pattern.
type Entry struct {
	Header, Field, Stat string
	// Workload is the inside of a YAML map, such as "input_tokens: 0".
	Workload string
	Fill     bool
}

// An Override is one entry of `tables`.
type Override struct {
	Under, Heading string
	// Model completes the names in the table, as "Llama 3 {model}" does.
	Model   string
	Columns []Entry
	Ignore  bool
}

// Lines returns the proposal as the lines of a YAML map, without its questions.
func (p Proposal) Lines() (lines []string) {
	if flow := "columns: " + flowMap(p.Columns); len(flow) > 120 {
		lines = append(lines, "columns:")
		for _, e := range p.Columns {
			lines = append(lines, "  "+e.String())
		}
	} else if len(p.Columns) > 0 {
		lines = append(lines, flow)
	}
	if len(p.Tables) > 0 {
		lines = append(lines, "tables:")
	}
	for _, t := range p.Tables {
		lines = append(lines, "  - "+t.String())
	}
	return lines
}

func flowMap(entries []Entry) string {
	return "{" + strings.Join(lo.Map(entries, func(e Entry, _ int) string { return e.String() }), ", ") + "}"
}

var (
	bareText = regexp.MustCompile(`^[A-Za-z][\w ./()-]*[\w)]$`)
	keyword  = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off)$`)
)

// quoted returns a text as a YAML scalar.
func quoted(text string) string {
	if bareText.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// String returns the entry as a key and value of YAML.
func (e Entry) String() string {
	options := lo.Compact([]string{lo.Ternary(e.Stat != "", "stat: "+e.Stat, ""), lo.Ternary(e.Fill, "fill: true", ""),
		lo.Ternary(e.Workload != "", "workload: {"+e.Workload+"}", "")})
	if len(options) == 0 {
		return quoted(e.Header) + ": " + e.Field
	}
	return quoted(e.Header) + ": {field: " + e.Field + ", " + strings.Join(options, ", ") + "}"
}

// meaning is equal for entries that would fill the same field of a run.
func (e Entry) meaning() string { return e.Field + "\n" + e.Stat + "\n" + e.Workload }

// String returns the entry as a map on one line of YAML.
func (t Override) String() string {
	var parts []string
	for _, key := range [][2]string{{"under", t.Under}, {"heading", t.Heading}, {"model", t.Model}} {
		if key[1] != "" {
			parts = append(parts, key[0]+": "+quoted(key[1]))
		}
	}
	if len(t.Columns) > 0 {
		parts = append(parts, "columns: "+flowMap(t.Columns))
	}
	if t.Ignore {
		parts = append(parts, "ignore: true")
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (t Override) sameMap(o Override) bool {
	return t.Heading == o.Heading && t.Model == o.Model && t.Ignore == o.Ignore && slices.Equal(t.Columns, o.Columns)
}

func (t Override) empty() bool { return t.sameMap(Override{}) }
