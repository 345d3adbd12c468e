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
	Barred string      `json:"barred"`
	Taint  schema.Rule `json:"taint"`
}

type shardRun struct {
	// Settings are indexes of the shard's name and value pairs.
	Settings []int `json:"s"`
	// Figures are [kind, value], followed by [n, mean, variance] where the
	// noise is known.
	Figures []numbers `json:"f"`
	// Absences is an index of the shard's absences.
	Absences int `json:"x"`
	// Headline names the metric that the run is known by.
	Headline string `json:"h,omitempty"`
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
	known := map[[3]string]int{}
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
			key := [3]string{m.Cohort, compare.Barred(e), string(m.Taint)}
			if _, ok := known[key]; !ok {
				known[key] = kinds.code(kind{
					metric: metricOf(m.Name), Name: m.Name, Order: schema.Position(m.Name), Case: display(m.Case, maxName), Suite: display(m.Suite, maxName),
					Clock: cmp.Or(m.Clock, schema.ClockUnknown), Basis: display(show.Basis(m), maxLine), Cohort: m.Cohort,
					Checks: checksOf(e), Barred: key[1], Taint: m.Taint,
				})
			}
			// The value is exact: rounding it here too could change the digits shown.
			figure := numbers{float64(known[key]), m.Value}
			if n, ok := compare.NoiseOf(e); ok {
				figure = append(figure, n.Weight(), n.Mean(), n.Variance())
			}
			out.Figures = append(out.Figures, figure)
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

// checksOf names a figure's suite. Quality without one is confined to its study or file.
func checksOf(e compare.Entry) string {
	if e.Metric.Name != schema.Quality {
		return e.Metric.Suite
	}
	return cmp.Or(e.Metric.Suite, e.Run.Workload.Suite, e.Run.Study, layout.ID(e.Run.Source.File))
}

func settingNoun(name string) string { return display(schema.SettingField(name).Label, maxName) }
