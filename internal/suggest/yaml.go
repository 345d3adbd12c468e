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

// keyOf returns the key of a rule under which a value stands.
func keyOf(v value) string {
	switch fd, isField := schema.LookupField(v.field); {
	case isField && fd.Kind == schema.KindSetting:
		return "settings"
	case isField && fd.Kind == schema.KindWorkload:
		return "workload"
	}
	return v.field
}

// factLines spells values as the keys of a rule.
func factLines(values []value) []string {
	return lo.Map(lo.PartitionBy(values, keyOf), func(group []value, _ int) string {
		key := keyOf(group[0])
		if key == group[0].field {
			return key + ": " + scalar(group[0].text)
		}
		return key + ": {" + strings.Join(lo.Map(group, func(v value, _ int) string {
			text := scalar(v.text)
			if x, err := strconv.ParseFloat(v.text, 64); err == nil && key == "workload" {
				text = strconv.FormatFloat(x, 'f', -1, 64)
			}
			return strings.TrimPrefix(v.field, schema.SettingPrefix) + ": " + text
		}), ", ") + "}"
	})
}

// comment keeps names from ending the line.
func comment(text string) string { return "# " + plain.Line(text) }

func (r rule) lines() []string {
	match, evidence := "match: "+strconv.Quote(r.match), "  "+comment(strings.Join(append([]string{r.evidence}, r.notes...), "; "))
	if len(r.facts) > 0 {
		return []string{"- {" + match + ", " + strings.Join(factLines(r.facts), ", ") + "}" + evidence}
	}
	return append([]string{"- " + match + evidence}, indent(r.block, 2)...)
}

func (q question) lines() []string {
	return lo.Map(append([]string{q.text}, q.details...), func(line string, _ int) string { return comment(line) })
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
	if len(s.rules) > 0 {
		list = append(list, section{keys: []string{"paths"}, lines: lo.FlatMap(s.rules, func(r rule, _ int) []string { return r.lines() })})
	}
	for _, aliases := range lo.PartitionBy(s.aliases, func(a alias) string { return a.field }) {
		entries := lo.Map(aliases, func(a alias, _ int) string { return scalar(a.from) + ": " + scalar(a.to) })
		evidence := lo.Uniq(lo.Map(aliases, func(a alias, _ int) string { return a.evidence }))
		list = append(list, section{[]string{"aliases", aliases[0].field}, entries, wrapFlow(aliases[0].field, entries, strings.Join(evidence, "; "))})
	}
	if len(s.ignored) > 0 {
		list = append(list, section{keys: []string{"ignore"}, lines: lo.Map(s.ignored, func(i ignorePattern, _ int) string {
			return "- " + strconv.Quote(i.pattern) + "  " + comment(i.evidence)
		})})
	}
	return list
}

// wrapFlow spells a map of aliases in braces, several to a line.
func wrapFlow(key string, entries []string, evidence string) []string {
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
	lines[len(lines)-1] += "}  " + comment(evidence)
	return lines
}

// without drops what the config already has.
func (s *Suggestion) without(c *Config) *Suggestion {
	s.rules = slices.DeleteFunc(s.rules, c.hasRule)
	s.aliases = slices.DeleteFunc(s.aliases, func(a alias) bool {
		_, from := c.find("aliases", a.field, a.from)
		_, to := c.find("aliases", a.field, a.to)
		return from != nil || to != nil
	})
	return s
}
