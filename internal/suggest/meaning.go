package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// A meaning is what is known of a column.
type meaning struct {
	// field is a fact, a metric or an own figure. A plain column needs no entry for it.
	field, stat string
	plain, fill bool
	// pattern stands for the header in the map, if the header has a fact in it.
	pattern  string
	workload []value
	// own defines the figure, if it is the owner's.
	own *yaml.Node
	// speed marks tokens a second, and proved a meaning that arithmetic gave.
	speed, proved bool
	// provenUnit is the unit of a time.
	provenUnit string
}

// interpret gives a shape's columns their meanings.
func (s *shape) interpret() {
	speeds := s.speeds()
	for _, c := range s.columns {
		if !c.label {
			c.field, c.stat, c.plain = ingest.PlainColumn(c.header)
		}
		if c.speed = slices.Contains(speeds, c); c.speed && !c.plain {
			s.interpretSpeed(c)
		}
	}
	s.joinSeries(speeds)
	s.requests = s.holdsRequests()
	for i, c := range s.columns {
		switch {
		case c.speed || c.plain && schema.Define(c.field).Name != "":
		case c.timeKind() != "":
			s.interpretTime(c)
		case s.requests && c.name.Outcome, c.name.Phase && slices.Contains(c.cells, names.WarmUp):
			c.field = "status"
		case c.name.Power == "power" && c.numeric():
			c.setOwn(c.header, "W", "")
		case c.name.Power != "" && c.numeric():
			c.field, c.stat = c.name.Power, c.name.Stat
		default:
			s.interpretFact(c)
			// Markdown cannot merge cells, so people leave the name out.
			c.fill = i == 0 && c.field != "" && s.file.isDocument() && c.cells[0] != "" && slices.Contains(c.cells, "")
		}
	}
	s.settleRivals()
}

// fewestRequests is the number of rows from which single measurements are taken for the requests of a test, and not for tests.
const fewestRequests = 10

func (s *sheet) holdsRequests() bool {
	summary := func(c *column) bool { return c.name.Stat != "" && c.numeric() || c.name.Total }
	return len(s.latencies()) > 0 && len(s.counts(names.OutputCount)) > 0 && len(s.times(schema.TTFT)) > 0 &&
		!s.file.isDocument() && s.size >= fewestRequests*s.setups() && !slices.ContainsFunc(s.columns, summary)
}

func (s *sheet) interpretSpeed(c *column) {
	c.field, c.stat = s.prove(c), c.name.Stat
	switch test := names.Test.FindStringSubmatch(c.header); {
	case c.field != "":
		c.proved = true
	case test != nil && !s.loaded(c):
		tested, other := schema.FieldOutputTokens, schema.FieldInputTokens
		if c.field = names.Header(test[1]).Speed; c.field == schema.PrefillTPS {
			tested, other = other, tested
		}
		c.pattern, c.workload = test[1]+cmp.Or(test[2], " ")+"{"+tested+"}"+test[4], []value{{other, "0"}, {schema.FieldConcurrency, "1"}}
	case c.name.Speed == "" || s.loaded(c) && schema.Define(c.name.Speed).Scope == schema.PerRequest:
		c.setOwn(c.header, "tok/s", "higher")
	default:
		c.field = c.name.Speed
	}
}

func (c *column) setOwn(title, unit, better string) {
	c.own = yamltext.Map(yamltext.Text("title", title), yamltext.Text("unit", unit), yamltext.Text("better", better))
	c.field, c.stat, c.proved = "", "", false
}

var (
	// loadInHeader and nameInHeader have groups for what stands before a header's own part, that part, and what follows it.
	loadInHeader = regexp.MustCompile(`(?i)^(.*?(?:^|[^a-z])(?:c|bs|batch|concurrency)[ =_]*)(\d+)(.*)$`)
	nameInHeader = regexp.MustCompile(`(?i)^()(.+?)( *\(?\b(?:t/s|tok/s|tokens/s|tps)\)?)?$`)
)

// joinSeries makes one figure of the unproved speeds whose headers differ only in a load, or in a name such as a quant.
func (s *sheet) joinSeries(speeds []*column) {
	for _, split := range []*regexp.Regexp{loadInHeader, nameInHeader} {
		open := lo.Filter(speeds, func(c *column, _ int) bool { return c.own != nil && c.pattern == "" && split.MatchString(c.header) })
		for _, series := range lo.PartitionBy(open, func(c *column) string { return split.ReplaceAllString(c.header, "$1*$3") }) {
			parts := lo.Map(series, func(c *column, _ int) string { return split.ReplaceAllString(c.header, "$2") })
			name, title := names.FieldOf(parts), split.ReplaceAllString(series[0].header, "Speed$3")
			if split == loadInHeader {
				name, title = schema.FieldConcurrency, split.ReplaceAllString(series[0].header, "${1}N$3")
			}
			for _, c := range series {
				if name != "" && !strings.ContainsAny(c.header, "{}*") && (s.rows == "" && s.file.isDocument() || len(series) > 1) {
					c.pattern = split.ReplaceAllString(c.header, "${1}{"+name+"}$3")
					c.setOwn(title, "tok/s", "higher")
				}
			}
		}
	}
}

func (s *shape) interpretTime(c *column) {
	// A latency that a formula divided one request's tokens by is that of a request.
	hasTotal := slices.ContainsFunc(s.columns, func(o *column) bool { return o.name.Total })
	ofRequest := c.provenUnit != "" && c.name.Base == "latency" && !hasTotal
	switch kind := c.timeKind(); {
	case kind == names.WholeTime && (s.requests || ofRequest):
		c.field, c.stat = schema.E2E, c.name.Stat
	case kind != names.WholeTime && (len(c.units()) == 1 || s.requests):
		c.field, c.stat = kind, c.name.Stat
	case kind == schema.TTFT:
		c.setOwn(c.header, "", "lower")
	}
}

// interpretFact maps a column of names or lengths. One that is read already stays as it is.
func (s *shape) interpretFact(c *column) {
	name, texts := c.fact(), c.texts()
	// The owner's own name for each row tells them apart better than any other column.
	own := name == "" && c.name.Vague && len(texts) > 1 && !secret.PrivateKey(c.header) && lo.EveryBy(texts, secret.PlainName)
	// A later column does not take the place of one that could not be its field.
	demoted := func(o *column) bool { return c.name.Fact != "" && o.name.Fact == c.name.Fact && o.field == "setting" }
	switch {
	case c.plain && s.file.runs != nil, slices.ContainsFunc(s.columns, demoted):
	case own && c.name.Key == "name" && len(s.members) > 1 && len(texts) == s.members[0].size:
		// Names that each file repeats may be of tests or of setups. As tests they are never ranked against each other.
		c.field = schema.FieldSuite
	case own, name != "" && c.merges(name):
		c.field, c.plain = "setting", false
	case name != "":
		c.field, c.plain = name, c.plain && name == c.field
	}
}

// fact returns the field that a column's header names, or else, under a vague header, that all its cells are known names of.
func (c *column) fact() string {
	texts, name := c.texts(), c.name.Fact
	counts := name != "" && field(name).Kind == schema.KindWorkload && name != schema.FieldSuite
	switch {
	case len(texts) == 0, name != "" && name != schema.FieldDate && counts != c.numeric():
		return ""
	case !c.name.Vague || c.numeric():
		return name
	}
	return cmp.Or(names.FieldOf(texts), name)
}

// merges reports whether two cells would get one name as a field, as "vLLM FP16" and "vLLM AWQ" do. Two publishers' copies of a model may.
func (c *column) merges(name string) bool {
	spellings := lo.UniqBy(c.texts(), letters)
	merged := lo.UniqBy(spellings, func(text string) string { return value{name, text}.normalised().text })
	return name != schema.FieldModel && len(merged) < len(spellings)
}

// settleRivals leaves each field to one column: a plain one, or the first. Speeds that claim the same metric prove nothing.
func (s *sheet) settleRivals() {
	claimants := lo.Filter(s.columns, func(c *column, _ int) bool { return c.field != "" && c.field != "setting" && c.pattern == "" })
	for _, rivals := range lo.PartitionBy(claimants, func(c *column) string { return c.field + "." + c.stat }) {
		for i, c := range rivals {
			switch {
			case c.plain || len(rivals) == 1:
			case c.speed:
				c.setOwn(c.header, "tok/s", "higher")
			case i > 0 || slices.ContainsFunc(rivals, func(o *column) bool { return o.plain }):
				c.field = ""
			}
		}
	}
}

// entry returns a column's entry in the map. Its value is empty if it needs none.
func (m meaning) entry(header string) yamltext.Pair {
	if m.field == "" || m.plain && !m.fill {
		return yamltext.Text(header, "")
	}
	keys := []yamltext.Pair{yamltext.Text("field", strings.TrimSuffix(m.field+"."+m.stat, "."))}
	if m.provenUnit != names.Header(header).Unit && m.own == nil {
		keys = append(keys, yamltext.Text("unit", m.provenUnit))
	}
	if m.fill {
		keys = append(keys, yamltext.Entry("fill", yamltext.Literal("true")))
	}
	entry := yamltext.Map(append(keys, factKeys(m.workload...)...)...)
	if len(yamltext.Pairs(entry)) == 1 {
		entry = keys[0].Value
	}
	return yamltext.Entry(cmp.Or(m.pattern, header), entry)
}
