package show

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// DimensionValue writes a value so that it can stand alone, such as "vLLM",
// "expert parallel", "threads 8" or "depth 4096". An empty text is the unknown value.
func DimensionValue(d compare.Dimension, value string) string {
	if value != "" && d.Kind == schema.KindSetup {
		return value
	}
	label := DimensionNoun(d)
	switch {
	case value == "" && d.Kind == schema.KindSetting:
		return label + " " + compare.Unset
	case value == "":
		return "unknown " + label
	case d.Kind == schema.KindSetting && value == "on":
		return label
	case d.Name == schema.FieldConcurrency && value == "1":
		return "1 user"
	case d.Name == schema.FieldConcurrency:
		return value + " users"
	case d.Name == schema.FieldRate:
		return value + " req/s"
	case d.Name == schema.FieldInputTokens:
		return value + " in"
	case d.Name == schema.FieldOutputTokens:
		return value + " out"
	case d.Kind == schema.KindSetting, d.Name == schema.FieldDepth:
		return label + " " + value
	}
	return value
}

// DimensionNoun names a dimension inside a sentence, such as "machine".
func DimensionNoun(d compare.Dimension) string {
	if d.Kind == schema.KindSetting {
		return d.Label
	}
	return strings.ToLower(d.Label)
}

// rivalNoun names one of the rivals inside a sentence, such as "backend" or "setup".
func rivalNoun(dims []compare.Dimension) string {
	if len(dims) != 1 || dims[0].Kind == schema.KindSetting {
		return "setup"
	}
	return DimensionNoun(dims[0])
}

// Question asks which of some rivals is fastest.
func Question(rivals []compare.Dimension, results []*compare.Result) string {
	noun := DimensionNoun(rivals[0])
	switch {
	case rivals[0].In(compare.Parallelism):
		noun = "parallelism"
	case rivals[0].Kind == schema.KindSetting && !worded(rivals[0], results):
		noun += " setting"
	}
	return "Which " + noun + " is fastest?"
}

// worded reports a setting whose recorded values are all names that can stand alone, and no number or switch.
func worded(d compare.Dimension, results []*compare.Result) bool {
	return d.Kind == schema.KindSetting && lo.EveryBy(results, func(r *compare.Result) bool {
		value := d.TextOf(r)
		return value == "" || len(value) > 2 && value != "off" && unicode.IsLetter(rune(value[0]))
	})
}

// A Name is the values by which a row, a column or a result is known.
type Name []NamePart

// A NamePart is the value of one dimension, worded to stand alone.
type NamePart struct {
	compare.Dimension
	Text string
}

// String joins the parts. A quant follows its model after a space.
func (n Name) String() string {
	var b strings.Builder
	for i, part := range n {
		if i > 0 && part.Name == schema.FieldQuant && n[i-1].Name == schema.FieldModel {
			b.WriteString(" ")
		} else if i > 0 {
			b.WriteString(" · ")
		}
		b.WriteString(part.Text)
	}
	return b.String()
}

// NameBy names a result by its known values of some dimensions.
func NameBy(dims []compare.Dimension, r *compare.Result) (name Name) {
	for _, d := range dims {
		name = name.with(d, r)
	}
	return name
}

// with adds a result's value, if it is known. The degrees of parallelism make one part, such as "TP4·DP2".
func (n Name) with(d compare.Dimension, r *compare.Result) Name {
	text := d.TextOf(r)
	switch {
	case d.In(compare.Parallelism) && slices.ContainsFunc(n, func(part NamePart) bool { return part.In(compare.Parallelism) }):
		return n
	case d.In(compare.Parallelism):
		text = parallelism(r.Run)
	case d == compare.ByWorkload:
		text = Workload(r.Workload, r.Run)
	case text != "":
		text = DimensionValue(d, text)
	}
	if text == "" {
		return n
	}
	return append(n, NamePart{d, text})
}

func parallelism(r *schema.Run) string {
	var above, one []string
	for i, short := range []string{"TP", "DP", "PP"} {
		switch degree := compare.Parallelism[i].Text(r); degree {
		case "":
		case "1":
			one = append(one, short+degree)
		default:
			above = append(above, short+degree)
		}
	}
	return cmp.Or(strings.Join(above, "·"), lo.FirstOrEmpty(one))
}

// fewDimensions is how many may vary for a name to give them all.
const fewDimensions = 3

// namesBy names each result by its values of the dimensions that vary among them. Where
// many vary, a version or a setting is named only where it sets a result apart. A name
// is empty if nothing does.
func namesBy(dims []compare.Dimension, results []*compare.Result) []Name {
	dims = lo.Filter(dims, func(d compare.Dimension, _ int) bool { return d.Varies(results) })
	// A main fact tells a reader more than the build or the setting that came with it.
	isMain := func(d compare.Dimension) bool { return d.In(compare.Facts) && d.Follows == "" }
	slices.SortStableFunc(dims, func(a, b compare.Dimension) int { return compare.TrueFirst(isMain(a), isMain(b)) })
	// groups has the indexes of the results that the dimensions so far leave alike.
	named, groups := make([]Name, len(results)), [][]int{lo.Range(len(results))}
	for _, d := range dims {
		always := len(dims) <= fewDimensions && d.Follows == "" && d != compare.ByArm || d.OfWorkload() ||
			d.In(compare.Parallelism) || d.In([]compare.Dimension{compare.ByMachine, compare.ByModel, compare.ByQuant, compare.ByEngine})
		next := make([][]int, 0, len(results))
		for _, group := range groups {
			before := len(next)
			next = compare.AppendGroups(next, group, 1, func(i int) compare.Key { return d.KeyOf(results[i]) })
			for _, part := range next[before:] {
				// The value that three in four share goes without saying.
				if always || len(part) < len(group) && (isMain(d) || 4*len(part) < 3*len(group)) {
					for _, i := range part {
						named[i] = named[i].with(d, results[i])
					}
				}
			}
		}
		groups = next
	}
	return named
}

// Names is namesBy for all that varies among setups, such as "vLLM · expert parallel". It leaves
// out the dimensions in known, which the reader sees elsewhere.
func Names(results []*compare.Result, known ...compare.Dimension) map[*compare.Result]string {
	names := make(map[*compare.Result]string, len(results))
	for _, group := range compare.GroupBy(results, known...) {
		if len(group) > 1 {
			for i, own := range namesBy(compare.Varying(group), group) {
				names[group[i]] = own.String()
			}
		}
	}
	return names
}

// BaseSetup stands for a result whose name is empty, as only the others have something to name.
const BaseSetup = "base setup"

// headNames is namesBy for the heads of a table, or its rivals. No name is empty, unless
// there are no dimensions.
func headNames(dims []compare.Dimension, results []*compare.Result) []Name {
	if len(dims) == 0 {
		return make([]Name, len(results))
	}
	names, bare := namesBy(dims, results), len(dims) == 1 && len(results) > 1 && worded(dims[0], results)
	for i, r := range results {
		if len(results) == 1 {
			names[i] = NameBy(dims, r)
		}
		// The question names a lone setting, so its values need no label, and a switch says how it stands.
		if d := dims[0]; bare && d.TextOf(r) != "" {
			names[i] = Name{{d, d.TextOf(r)}}
		} else if len(dims) == 1 && d.Kind == schema.KindSetting && d.TextOf(r) == "on" {
			names[i] = Name{{d, DimensionNoun(d) + " on"}}
		}
		if len(names[i]) > 0 {
			continue
		}
		d, ok := lo.Find(dims, func(d compare.Dimension) bool { return d.TextOf(r) == "" && d.Varies(results) })
		switch {
		case ok && (len(dims) <= fewDimensions || d.Kind == schema.KindSetup):
			names[i] = Name{{d, DimensionValue(d, "")}}
		case dims[0].OfWorkload():
			names[i] = Name{{dims[0], "one test"}}
		case len(results) == 1:
			names[i] = Name{{dims[0], Title(r.Run)}}
		default:
			names[i] = Name{{compare.ByArm, BaseSetup}}
		}
	}
	return names
}

// Common names a result's setup by its main facts, apart from one that is being compared.
func Common(r *compare.Result, except compare.Dimension) string {
	dims := []compare.Dimension{compare.ByModel, compare.ByQuant, compare.ByEngine, compare.ByBackend, compare.ByMachine}
	return cmp.Or(NameBy(lo.Without(dims, except), r).String(), "the same setup")
}

// Workload describes what is known of the workload of some runs. That may be nothing.
func Workload(w compare.Workload, runs ...*schema.Run) string {
	if w.Scope = ""; w == (compare.Workload{}) {
		return ""
	}
	return w.Describe(runs...)
}

// Failure says why a result failed, such as "out of memory".
func Failure(r *compare.Result) string { return cmp.Or(r.Run.Failure.String(), Failed) }

// someOf lists up to limit names, and counts the others.
func someOf(names []string, limit int) string {
	if len(names) > limit+1 {
		names = append(names[:limit:limit], plain.Count(len(names)-limit, "other"))
	}
	return List(names)
}
