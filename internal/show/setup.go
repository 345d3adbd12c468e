package show

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// DimensionValue writes a value so that it can stand alone, such as "vLLM",
// "expert parallel", "threads 8" or "depth 4096". An empty text is the unknown value.
func DimensionValue(d compare.Dimension, value string) string {
	label := DimensionNoun(d)
	switch {
	case value == "" && d.Kind == schema.KindSetting:
		return label + " " + compare.Unset
	case value == "":
		return "unknown " + label
	case d.Kind == schema.KindSetting && value == "on":
		return label
	case d.Name == schema.FieldConcurrency:
		return value + lo.Ternary(value == "1", " user", " users")
	case d.Name == schema.FieldRate:
		return value + " req/s"
	case d.Kind == schema.KindSetting, d.Name == schema.FieldDepth, d.Name == schema.FieldInputTokens, d.Name == schema.FieldOutputTokens:
		return label + " " + value
	}
	return value
}

// DimensionNoun names a dimension inside a sentence, such as "machine".
func DimensionNoun(d compare.Dimension) string {
	return lo.Ternary(d.Kind == schema.KindSetting, d.Label, strings.ToLower(d.Label))
}

// Head names a row or column of a table in one text.
func Head(dims []compare.Dimension, h compare.Head) string {
	var parts []string
	for i, d := range dims {
		if h.Texts[i] != "" {
			parts = append(parts, DimensionValue(d, h.Texts[i]))
		}
	}
	if len(parts) == 0 && len(dims) > 0 {
		return DimensionValue(dims[0], "")
	}
	return strings.Join(parts, " · ")
}

// Names names each result by the fewest facts that set it apart from the others, such
// as "vLLM · expert parallel". It leaves out the dimensions in known, which the reader
// sees elsewhere. A name is empty where nothing else differs.
func Names(results []*compare.Result, known ...compare.Dimension) []string {
	names := make([]string, len(results))
	groups := newPartition(results)
	for _, d := range known {
		if d.OfSetup() {
			groups.refine(d)
		}
	}
	// A backend tells a reader more than the build that came with it.
	dims := compare.Varying(results)
	named := func(name string) int {
		return slices.IndexFunc(dims, func(d compare.Dimension) bool { return d.Name == name })
	}
	if version, backend := named(schema.FieldEngineVersion), named(schema.FieldBackend); version >= 0 && backend > version {
		dims[version], dims[backend] = dims[backend], dims[version]
	}
	for _, d := range dims {
		split := groups.refine(d)
		always := alwaysNamed(d, split != nil) && !slices.ContainsFunc(known, func(k compare.Dimension) bool { return k.Name == d.Name })
		for i, r := range results {
			if !always && (split == nil || !split[i]) {
				continue
			}
			if value := d.Text(r.Run); value != "" {
				names[i] = Join(" · ", names[i], DimensionValue(d, value))
			}
		}
	}
	return names
}

// alwaysNamed reports a dimension that is worth saying of every result wherever it varies.
// The engine and the backend are, once they set any two apart.
func alwaysNamed(d compare.Dimension, splits bool) bool {
	switch d.Name {
	case schema.FieldHardware, schema.FieldModel, schema.FieldQuant, schema.SettingPrefix + schema.SettingTensorParallel, schema.SettingPrefix + schema.SettingDataParallel:
		return true
	}
	return splits && (d.Name == schema.FieldEngine || d.Name == schema.FieldBackend)
}

// A partition groups the indexes of results that are alike so far. It drops groups of one.
type partition struct {
	results []*compare.Result
	groups  [][]int
}

func newPartition(results []*compare.Result) *partition {
	return &partition{results, [][]int{lo.Range(len(results))}}
}

// refine splits the groups by a dimension. It marks the results whose group was split,
// and returns nil if none was.
func (p *partition) refine(d compare.Dimension) (split []bool) {
	key := func(i int) string { return d.Key(p.results[i].Run) }
	var groups [][]int
	for _, group := range p.groups {
		if len(group) < 2 {
			continue
		}
		if first := key(group[0]); lo.EveryBy(group, func(i int) bool { return key(i) == first }) {
			groups = append(groups, group)
			continue
		}
		if split == nil {
			split = make([]bool, len(p.results))
		}
		for _, i := range group {
			split[i] = true
		}
		groups = append(groups, lo.PartitionBy(group, key)...)
	}
	p.groups = groups
	return split
}

// Name is Names for one of the results. If nothing sets it apart, it is its Title.
func Name(r *compare.Result, among []*compare.Result) string {
	if !slices.Contains(among, r) {
		among = append(slices.Clip(among), r)
	}
	return cmp.Or(Names(among)[slices.Index(among, r)], Title(r.Run))
}

// Common names a run's setup by its main facts, apart from one that is being compared.
func Common(r *schema.Run, except compare.Dimension) string {
	var facts []string
	for _, d := range compare.By(schema.FieldModel, schema.FieldQuant, schema.FieldEngine, schema.FieldBackend, schema.FieldHardware) {
		if d.Name != except.Name {
			facts = append(facts, d.Text(r))
		}
	}
	return cmp.Or(Join(" · ", facts...), "the same setup")
}

// CellName names the result that a cell shows, if the cell covers several.
func CellName(c compare.Cell) string {
	if len(c.Covers) < 2 {
		return ""
	}
	return cmp.Or(Names(c.Covers)[slices.Index(c.Covers, c.Result)], "base setup")
}

// Failure says why a result failed, such as "out of memory".
func Failure(r *compare.Result) string { return cmp.Or(r.Run.Failure.String(), Failed) }
