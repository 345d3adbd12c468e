package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unique"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var (
	textFields = append(lo.Map(schema.FactFields(), func(f schema.Field, _ int) string { return f.Name }),
		"label", "status", "notes", schema.FieldSuite, schema.FieldDataset)
	countFields = []string{schema.FieldInputTokens, schema.FieldOutputTokens, schema.FieldDepth, schema.FieldConcurrency}
	// knownSettings are settings whose names need no map.
	knownSettings = []string{
		schema.SettingContext, schema.SettingSlots, schema.SettingKVType, schema.SettingGPUCount, schema.SettingGPULayers,
		schema.SettingThreads, schema.SettingBatch, schema.SettingFlashAttn, schema.SettingSpeculation, schema.SettingDraftTokens,
		schema.SettingRepeatPenalty, schema.SettingPrefixCache,
	}
)

// A column says what one column of a table holds.
type column struct {
	// index is -1 for a labelled line above the table, whose value is label.
	index  int
	header string
	label  *tree.Node
	// key is the header of an unknown column, as extras have it.
	key unique.Handle[string]
	// outer marks a value that stands above the rows.
	outer bool
	// entry is what the map says about the column, and nil if that has one of our names. Where it
	// applies to only some rows, choices holds it with the other entries of its list.
	entry   *tree.Node
	choices []*tree.Node
	// pattern takes several values from the cell, of which this is the one at capture.
	pattern *pattern
	capture int
	// field is a fact, a metric, "setting" or "detail". The last two have a name.
	field, name, stat, unit string
	metric                  bool
	// facts make a column a run of its own, and run is equal for the columns of one such run.
	facts []fact
	run   string

	// conversion is that of unit, and skipped describes the first cell that gives no value.
	conversion format.Unit
	skipped    omission
}

// named returns the column with a field as a map names it: a fact, a setting, or a metric with perhaps a statistic.
func (c column) named(name string) column {
	if field, ok := lookUpField(name); ok && field.Kind == schema.KindSetting {
		c.field, c.name = "setting", field.Short
	} else if metric, stat, found := strings.Cut(name, "."); found {
		c.field, c.stat = metric, cmp.Or(format.StatName(stat), stat)
	} else {
		c.field = cmp.Or(field.Name, name)
	}
	c.metric = schema.Define(c.field).Name != "" && !slices.Contains(countFields, c.field)
	return c
}

// lookUpField also finds a known setting by its bare name.
func lookUpField(name string) (schema.Field, bool) {
	if slices.Contains(knownSettings, name) {
		return schema.SettingField(name), true
	}
	return schema.LookupField(name)
}

// option returns a key of the column's entry.
func (c *column) option(key string) string { return c.entry.Get(key).Text() }

func (c *column) isClock() bool { return c.field == fieldStart || c.field == fieldEnd }

func (c *column) numeric() bool { return c.metric || c.target() != "" }

func isMetric(c *column) bool { return c.metric }

// figureOrder orders figures as the catalogue does, whatever the order of their
// columns, and so that a median or else a mean leads.
func figureOrder(metric, stat string) int {
	return 3*schema.Position(metric) - slices.Index([]string{schema.StatMean, schema.StatMedian}, stat)
}

// distance orders two columns that hold one field: the map's comes first, and the row's before one above it.
func (c *column) distance() (distance int) {
	if c.entry == nil {
		distance += 2
	}
	if c.outer {
		distance++
	}
	return distance
}

// identity is equal for two columns that hold the same field.
func (c *column) identity() string {
	if c.field == "notes" || c.field == "detail" || c.choices != nil {
		return fmt.Sprint(c.index, c.header, c.entry.Index(), c.capture)
	}
	return strings.Join([]string{c.field, c.name, c.stat, c.option("case"), c.option("clock"), c.run}, "\n")
}

// target returns the unit that the column's figures are converted to.
func (c *column) target() string {
	return cmp.Or(schema.Define(c.field).Unit, factUnits[c.field])
}

var factUnits = map[string]string{
	schema.FieldDepth: "tokens", schema.FieldRate: "req/s", schema.FieldConcurrency: "requests", fieldStart: "s", fieldEnd: "s",
}

// camelHump finds where a word of avgTotalMs starts. GiB and kW have none.
var camelHump = regexp.MustCompile(`([a-z]{2})([A-Z][a-z])`)

// settleUnit takes a unit from the header, as in ttft_ms or "TTFT (ms)", if none
// was given. It says what is wrong with one that was.
func (c *column) settleUnit() (problem string) {
	if open := expandCounts(c.facts, c.entry.Get("k").Count()); open != "" {
		return fmt.Sprintf("has %q, which could count in 1000s or in 1024s; add k: 1000 or k: 1024 to its entry", open)
	}
	if !c.numeric() {
		return ""
	}
	if _, known := format.ParseUnit(c.unit, c.target()); c.unit != "" && !known {
		return fmt.Sprintf("has the unit %q, which does not convert to %s", plain.Shorten(c.unit, 30), c.target())
	}
	inBrackets := ""
	if at := strings.LastIndexAny(c.header, "(["); at > 0 {
		inBrackets = strings.Trim(c.header[at:], "()[] ")
	}
	for _, word := range append(strings.Split(grid.Fold(camelHump.ReplaceAllString(c.header, "$1 $2")), "_"), inBrackets) {
		// Outside brackets, "min" usually means minimum, not minutes.
		if unit, known := format.ParseUnit(word, c.target()); known && unit != format.AsIs && (word != "min" || inBrackets == word) {
			c.unit = cmp.Or(c.unit, word)
		}
	}
	c.conversion, _ = format.ParseUnit(c.unit, c.target())
	return ""
}

// PlainColumn returns the field and the statistic of a header that needs no map.
func PlainColumn(header string) (field, stat string, ok bool) {
	if c := plainColumn(grid.Fold(header)); c != nil {
		return c.field, c.stat, true
	}
	return "", "", false
}

// plainColumn reads a folded header that is one of our own names, perhaps with a statistic
// or a unit: model, decode_tps_mean, ttft_ms, prefill_tps_tok_s. It is nil for any other.
func plainColumn(key string) *column {
	if slices.Contains(textFields, key) || slices.Contains(countFields, key) || slices.Contains(knownSettings, key) {
		return new(column{}.named(key))
	} else if len(key) > 48 || !strings.Contains(key, "_") {
		return nil
	}
	var c column
	first, rest, _ := strings.Cut(key, "_")
	last := strings.LastIndexByte(key, '_')
	if stat := format.StatName(first); stat != "" && stat != schema.StatTotal {
		c.stat, key = stat, rest
	} else if stat := format.StatName(key[last+1:]); stat != "" && stat != schema.StatTotal {
		c.stat, key = stat, key[:last]
	}
	key = strings.TrimSuffix(key, "_tok_s")
	// Tools disagree on what ITL is, so only our own itl_s is plain.
	if name, ok := strings.CutSuffix(key, "_ms"); ok && slices.Contains([]string{"ttft", "tpot", "e2e"}, name) {
		key = name + "_s"
	}
	if !schema.Builtin(key) || slices.Contains(countFields, key) {
		return nil
	}
	return new(c.named(key))
}

// mayStartPlain reports whether one of our names could start with some folded words.
func mayStartPlain(words string) bool {
	first, _, _ := strings.Cut(words, "_")
	return format.StatName(first) != "" || slices.ContainsFunc(fieldNames, func(name string) bool { return strings.HasPrefix(name, first) })
}
