package script

import (
	"io"
	"math"
	"strconv"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// PerShard is the number of runs in one file of Compare's data. Run i of
// Explore's data is in shard i / PerShard.
const PerShard = 250

// A kind is all that a figure shares with the others of its cohort.
type kind struct {
	Name   string       `json:"name"`
	Order  int          `json:"order"`
	Title  string       `json:"title"`
	Unit   string       `json:"unit"`
	Scale  float64      `json:"scale"`
	Better int          `json:"better"`
	Case   string       `json:"case"`
	Suite  string       `json:"suite"`
	Clock  schema.Clock `json:"clock"`
	Basis  string       `json:"basis"`
	Cohort string       `json:"cohort"`
	// Barred says why the figure may not be ranked.
	Barred string `json:"barred"`
}

type shardRun struct {
	// Settings are indexes of the shard's name and value pairs.
	Settings []int `json:"s"`
	// Figures are [kind, value], followed by [n, mean, variance] where the
	// noise is known.
	Figures []numbers `json:"f"`
	// Inapplicable names the metrics that the workload cannot have.
	Inapplicable []string `json:"x,omitempty"`
}

// Shard writes what Compare needs, beyond Explore's data, about some runs.
func Shard(w io.Writer, number int, runs []*schema.Run) error {
	var kinds dictionary[kind]
	var settings dictionary[[2]string]
	catalogue := schema.Catalogue()

	// Most figures repeat a cohort, which spares wording their kind again.
	known := map[[2]string]int{}
	list := make([]shardRun, len(runs))
	for i, r := range runs {
		out := shardRun{Settings: []int{}, Figures: []numbers{}}
		for _, s := range r.Settings {
			out.Settings = append(out.Settings, settings.code([2]string{show.Factor(s.Name), s.Value}))
		}
		for j := range r.Metrics {
			e := compare.Entry{Run: r, Metric: &r.Metrics[j]}
			m, d := e.Metric, schema.Define(e.Metric.Name)
			if d.Better == schema.Neutral || math.IsNaN(m.Value) || math.IsInf(m.Value, 0) {
				continue
			}
			key := [2]string{m.Cohort, compare.Barred(e)}
			if _, ok := known[key]; !ok {
				known[key] = kinds.code(kind{m.Name, schema.Position(m.Name), d.Label, show.Unit(m.Name), show.Scale(m.Name), int(d.Better),
					m.Case, m.Suite, m.Clock, show.Basis(m), m.Cohort, key[1]})
			}
			// Seven digits are more than any page shows.
			figure := numbers{float64(known[key]), show.Round(m.Value, 7)}
			if n, ok := compare.NoiseOf(e); ok {
				figure = append(figure, n.Weight(), n.Mean(), n.Variance())
			}
			out.Figures = append(out.Figures, figure)
		}
		for _, d := range catalogue {
			if !r.Workload.Applies(d.Name) {
				out.Inapplicable = append(out.Inapplicable, d.Name)
			}
		}
		list[i] = out
	}
	return assign(w, "(globalThis.benchbookShards??={})["+strconv.Itoa(number)+"]", struct {
		Kinds    []kind      `json:"kinds"`
		Settings [][2]string `json:"settings"`
		Runs     []shardRun  `json:"runs"`
	}{kinds.values, settings.values, list})
}
