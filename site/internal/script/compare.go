package script

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// PerShard is the number of runs in one file of Compare's data. Run i of
// Explore's data is in shard i / PerShard.
const PerShard = 250

// A kind is all that a figure shares with the others of its cohort.
type kind struct {
	metric
	Name   string       `json:"name"`
	Order  int          `json:"order"`
	Case   string       `json:"case"`
	Suite  string       `json:"suite"`
	Clock  schema.Clock `json:"clock"`
	Basis  string       `json:"basis"`
	Cohort string       `json:"cohort"`
	// Checks is equal for figures of the same set of checks.
	Checks string `json:"checks"`
	// Barred says why the figure may not be ranked.
	Barred      string      `json:"barred"`
	Taint       schema.Rule `json:"taint"`
	Speculation string      `json:"speculation"`
}

type shardRun struct {
	// Settings are indexes of the shard's name and value pairs.
	Settings []int `json:"s"`
	// Figures are [kind, value], followed by [n, mean, variance, low, high] where the
	// noise is known.
	Figures []numbers `json:"f"`
	// Pooled has the result's figure, by index of Figures, where that has other runs.
	Pooled map[int]pooledFigure `json:"p,omitempty"`
	// Absences is an index of the shard's absences.
	Absences int `json:"x"`
	// Headline names the metric that the run is known by.
	Headline string `json:"h,omitempty"`
}

// A pooledFigure is the median of several repeats.
type pooledFigure struct {
	Value   float64 `json:"value"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Repeats string  `json:"repeats"`
}

// absences says for each metric of the catalogue, by position, why a run would
// have no figure of it.
type absences []string

// stamp is a hash of a shard's runs. It stands in the shard and in Explore's
// data, so that a page never joins the files of two publications.
func (d *Data) stamp(runs []*schema.Run) string {
	hash := sha256.New()
	var record []byte
	add := func(texts ...string) {
		for _, text := range texts {
			record = append(binary.AppendUvarint(record, uint64(len(text))), text...)
		}
	}
	for _, r := range runs {
		record = record[:0]
		add(r.ID, r.Label, r.Arm, compare.Standing(r))
		for _, f := range r.Fields() {
			add(f.Name, f.Text(r))
		}
		for i := range r.Metrics {
			m := &r.Metrics[i]
			add(m.Cohort, string(m.Taint))
			record = binary.BigEndian.AppendUint64(record, math.Float64bits(m.Value))
		}
		// A result's figures change with repeats that stand in other shards.
		if result := d.resultOf[r]; result.Headline != nil {
			add(result.Run.ID, strconv.Itoa(len(result.Runs)), show.Repeats(result.Headline))
		}
		hash.Write(record)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Shards returns the number of files of Compare's data.
func (d *Data) Shards() int { return (len(d.runs) + PerShard - 1) / PerShard }

// Shard writes what Compare needs, beyond Explore's data, about the runs of one shard.
func (d *Data) Shard(w io.Writer, number int) error {
	runs := d.runs[number*PerShard : min((number+1)*PerShard, len(d.runs))]
	var kinds dictionary[kind]
	var settings dictionary[[2]string]
	var allAbsences []absences
	catalogue := schema.Catalogue()

	// Most figures repeat a cohort, which spares wording their kind again.
	known := map[[4]string]int{}
	pool := d.pooler()
	list := make([]shardRun, len(runs))
	for i, r := range runs {
		out := shardRun{Settings: []int{}, Figures: []numbers{}}
		for _, s := range r.Settings {
			out.Settings = append(out.Settings, settings.code([2]string{settingNoun(s.Name), display(s.Value, maxName)}))
		}
		for j := range r.Metrics {
			e := compare.Entry{Run: r, Metric: &r.Metrics[j]}
			m := e.Metric
			if schema.Define(m.Name).Better == schema.Neutral || math.IsNaN(m.Value) || math.IsInf(m.Value, 0) {
				continue
			}
			key := [4]string{m.Cohort, compare.Barred(e), string(m.Taint), display(show.Speculation(e), maxName)}
			if _, ok := known[key]; !ok {
				known[key] = kinds.code(kind{
					metric: metricOf(m.Name), Name: m.Name, Order: schema.Position(m.Name), Case: display(m.Case, maxName), Suite: display(m.Suite, maxName),
					Clock: cmp.Or(m.Clock, schema.ClockUnknown), Basis: display(show.Basis(m), maxLine), Cohort: m.Cohort,
					Checks: checksOf(e), Barred: key[1], Taint: m.Taint, Speculation: key[3],
				})
			}
			out.add(known[key], e, pool(e))
		}
		if m := compare.Headline(r); m != nil {
			out.Headline = m.Name
		}
		own := lo.Map(catalogue, func(d schema.Definition, _ int) string { return show.Absence(r, d.Name) })
		if out.Absences = slices.IndexFunc(allAbsences, func(a absences) bool { return slices.Equal(a, own) }); out.Absences < 0 {
			out.Absences, allAbsences = len(allAbsences), append(allAbsences, own)
		}
		list[i] = out
	}
	return assign(w, "(globalThis.benchbookShards??={})["+strconv.Itoa(number)+"]", struct {
		Stamp    string      `json:"stamp"`
		Kinds    []kind      `json:"kinds"`
		Settings [][2]string `json:"settings"`
		Absences []absences  `json:"absences"`
		Runs     []shardRun  `json:"runs"`
	}{d.stamp(runs), kinds.values, settings.values, allAbsences, list})
}

// add appends a run's figure, with its result's if that is not nil.
func (out *shardRun) add(kind int, e compare.Entry, v *compare.Value) {
	if v != nil {
		if out.Pooled == nil {
			out.Pooled = map[int]pooledFigure{}
		}
		low, high := v.Interval()
		out.Pooled[len(out.Figures)] = pooledFigure{v.Metric.Value, low, high, show.Repeats(v)}
	}
	// The value is exact: rounding it here too could change the digits shown.
	figure := numbers{float64(kind), e.Metric.Value}
	if n, ok := compare.NoiseOf(e); ok {
		low, high := compare.Alone(e).Interval()
		figure = append(figure, n.Weight(), n.Mean(), n.Variance(), low, high)
	}
	out.Figures = append(out.Figures, figure)
}

// pooler returns a function that gives the result's figure in place of a run's, as
// compare.Pooled does, or nil where the run's stands alone.
func (d *Data) pooler() func(compare.Entry) *compare.Value {
	type key struct {
		result *compare.Result
		cohort string
	}
	values := map[key]*compare.Value{}
	return func(e compare.Entry) *compare.Value {
		k := key{d.resultOf[e.Run], e.Metric.Cohort}
		if len(k.result.Runs) < 2 || !d.pooled[e.Run] || compare.Barred(e) != "" {
			return nil
		}
		if values[k] == nil {
			values[k] = k.result.Like(e)
		}
		return lo.Ternary(values[k].Repeats > 1, values[k], nil)
	}
}

// checksOf names a figure's suite. Quality without one is confined to its study or file.
func checksOf(e compare.Entry) string {
	if e.Metric.Name != schema.Quality {
		return e.Metric.Suite
	}
	return cmp.Or(e.Metric.Suite, e.Run.Workload.Suite, e.Run.Study, layout.ID(e.Run.Source.File))
}

func settingNoun(name string) string { return display(schema.SettingField(name).Label, maxName) }
