package suggest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var (
	plainScalar = regexp.MustCompile(`^(\pL|\d+ ×)[\pL\d ×._+-]*[\pL\d]$|^[1-9]\d{0,9}$`)
	keyword     = regexp.MustCompile(`(?i)^(null|true|false)$`)
)

// scalar spells text so that YAML reads it back, also within brackets.
func scalar(text string) string {
	if plainScalar.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// factLines spells values as the keys of a rule.
func factLines(values []value) (lines []string) {
	nested := map[string][]string{}
	for _, v := range values {
		switch fd := field(v.field); fd.Kind {
		case schema.KindSetting:
			nested["settings"] = append(nested["settings"], fd.Short+": "+scalar(v.text))
		case schema.KindWorkload:
			text := scalar(v.text)
			if x, err := strconv.ParseFloat(v.text, 64); err == nil {
				text = strconv.FormatFloat(x, 'f', -1, 64)
			}
			nested["workload"] = append(nested["workload"], fd.Name+": "+text)
		default:
			lines = append(lines, fd.Name+": "+scalar(v.text))
		}
	}
	for _, key := range []string{"settings", "workload"} {
		if nested[key] != nil {
			lines = append(lines, key+": {"+strings.Join(nested[key], ", ")+"}")
		}
	}
	return lines
}

// comment keeps names from ending the line.
func comment(text string) string { return "# " + plain.Line(text) }

func (r Rule) lines() []string {
	match, evidence := "match: "+strconv.Quote(r.Match), "  "+comment(r.Evidence)
	if len(r.Facts) > 0 {
		return []string{"- {" + match + ", " + strings.Join(r.Facts, ", ") + "}" + evidence}
	}
	return append([]string{"- " + match + evidence}, indent(r.Block, 2)...)
}

func indent(lines []string, by int) []string {
	return lo.Map(lines, func(line string, _ int) string { return strings.Repeat(" ", by) + line })
}

// A section is the entries to add under one key, as lines of block YAML.
type section struct {
	keys  []string
	lines []string
	// compact is shorter YAML for the whole key, where that is new.
	compact []string
}

func (s *Suggestion) sections() (list []section) {
	if len(s.Rules) > 0 {
		list = append(list, section{keys: []string{"paths"}, lines: lo.FlatMap(s.Rules, func(r Rule, _ int) []string { return r.lines() })})
	}
	for _, aliases := range lo.PartitionBy(s.Aliases, func(a Alias) string { return a.Field }) {
		entries := lo.Map(aliases, func(a Alias, _ int) string { return scalar(a.From) + ": " + scalar(a.To) })
		list = append(list, section{[]string{"aliases", aliases[0].Field}, entries, wrapFlow(aliases[0].Field, entries)})
	}
	if len(s.Ignore) > 0 {
		list = append(list, section{keys: []string{"ignore"}, lines: lo.Map(s.Ignore, func(i Ignore, _ int) string {
			return "- " + strconv.Quote(i.Pattern) + "  " + comment(i.Evidence)
		})})
	}
	return list
}

// wrapFlow spells a map of aliases in braces, several to a line.
func wrapFlow(key string, entries []string) []string {
	const width = 130
	lines := []string{key + ": {" + entries[0]}
	for _, entry := range entries[1:] {
		last := &lines[len(lines)-1]
		if *last += ","; len(*last)+len(entry) < width {
			*last += " " + entry
		} else {
			lines = append(lines, "  "+entry)
		}
	}
	lines[len(lines)-1] += "}  " + comment("spellings that differ from these names in case, punctuation or by abbreviation")
	return lines
}

// without drops what the config already has.
func (s *Suggestion) without(c *Config) *Suggestion {
	s.Rules = slices.DeleteFunc(s.Rules, c.hasRule)
	s.Aliases = slices.DeleteFunc(s.Aliases, func(a Alias) bool {
		_, from := c.find("aliases", a.Field, a.From)
		_, to := c.find("aliases", a.Field, a.To)
		return from != nil || to != nil
	})
	return s
}
