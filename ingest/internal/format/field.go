package format

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// A Field is an entry of a reader's map. It has the names and the pointers of an owner's map.
type Field struct {
	// Name is a fact, settings.NAME, a metric with perhaps a statistic, or the title of a detail, which
	// has a capital or a space. A field without a name is left to its reader.
	Name string
	// At lists paths, between spaces. The first that has a value holds.
	At string
	// Stats lists paths in whose last key * stands for the name of a statistic. At is then the mean.
	Stats string
	// Labels lists the folded labels or headers under which the tool prints it. In one with a *, that is a statistic.
	Labels string
	// Tail drops a total and the percentiles below the 90th, and Optional a figure that the tool gives as 0 when it has none.
	Tail, Optional bool
	Unit           Unit
}

// Pick returns the first value at some paths, which stand between spaces.
func Pick(object *tree.Node, paths string) (n *tree.Node) {
	for path := range strings.FieldsSeq(paths) {
		if n = cmp.Or(object.Follow(path), n); n.Known() {
			break
		}
	}
	return n
}

// Map gives a run what its result has of some fields. Times and rates take their clock
// from like, and distributions all else too.
func (d *Draft) Map(result *tree.Node, like schema.Metric, fields ...Field) {
	for i := range fields {
		f := &fields[i]
		n := Pick(result, f.At)
		switch name, stat, _ := strings.Cut(f.Name, "."); {
		case f.Stats != "":
			m := like
			m.Name, m.Clock = name, Clocked(name, like.Clock).Clock
			d.mapStats(m, f, result, n)
		case n == nil || name == "":
		case unicode.IsUpper(rune(name[0])) || strings.Contains(name, " "):
			d.Detail(f.Name, n)
		case name+"." == schema.SettingPrefix:
			d.SetFrom(stat, n)
		case name == schema.FieldDate && n.Kind() == tree.Number:
			d.Date = UnixDate(n.Num())
		case name == schema.FieldDate:
			d.Date = Date(n.Text())
		case !schema.Builtin(name):
			fact, _ := schema.LookupField(name)
			*fact.Fact(d.Run) = Spelled(n)
		case !f.Optional || measured(n):
			m := Clocked(name, like.Clock)
			if m.Stat = stat; stat != "" && schema.Define(name).Scope == schema.PerRequest {
				m.N = like.N
			}
			d.Add(m, n, f.Unit)
		}
	}
}

// Describe is Map for fields without a time or a rate.
func (d *Draft) Describe(result *tree.Node, fields ...Field) {
	d.Map(result, schema.Metric{}, fields...)
}

// Labels returns the path at which each label of some fields is put into a printed result.
func Labels(fields ...[]Field) map[string]string {
	paths := map[string]string{}
	for _, f := range slices.Concat(fields...) {
		for label := range strings.FieldsSeq(f.Labels) {
			if paths[label], _, _ = strings.Cut(f.At, " "); strings.Contains(label, "*") {
				paths[label] = f.Stats
			}
		}
	}
	return paths
}

// measured reports whether a value is above 0, or was left out as impossible.
func measured(n *tree.Node) bool { return n.Num() > 0 || n.Discarded() || n.NonFinite() != "" }

func (d *Draft) mapStats(m schema.Metric, f *Field, result, mean *tree.Node) {
	var stats []Stat
	if mean != nil {
		stats = []Stat{{schema.StatMean, mean}}
	}
	for path := range strings.FieldsSeq(f.Stats) {
		object, last := result, strings.LastIndexByte(path, '/')
		if last >= 0 {
			object = result.Follow(path[:last])
		}
		prefix, suffix, _ := strings.Cut(path[last+1:], "*")
		stats = statsBetween(stats, object, prefix, suffix)
	}
	if f.Tail {
		stats = tail(stats)
	}
	if !f.Optional || slices.ContainsFunc(stats, func(s Stat) bool { return measured(s.Node) && s.Name != schema.StatStdev }) {
		d.Distribution(m, stats, f.Unit)
	}
}
