package script

import (
	"cmp"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// perShard is the number of runs in a shard, which is one file of Compare's data.
const perShard = 250

// A shard has what Compare needs beyond Explore's data: every figure, with its cases.
type shard struct {
	Kinds []kind     `json:"kinds"`
	Runs  []shardRun `json:"runs"`
	// Pooled has each figure of a result once, as its repeats share it.
	Pooled []spread `json:"pooled"`
	values compare.Numbering
}

// A kind is all that a figure shares with the others of its cohort.
type kind struct {
	note
	Name   string       `json:"name"`
	Order  int          `json:"order"`
	Case   string       `json:"case"`
	Suite  string       `json:"suite"`
	Clock  schema.Clock `json:"clock"`
	Cohort string       `json:"cohort"`
	// Checks is equal for figures of the same set of checks.
	Checks string `json:"checks"`
}

type shardRun struct {
	// Figures are an index of Kinds and a value.
	Figures [][2]float64 `json:"figures"`
	// By index of Figures, Own has the spread of the run's figure, and Pooled the index of its result's.
	Own    map[int]spread `json:"own,omitempty"`
	Pooled map[int]int    `json:"pooled,omitempty"`
	// Headline names the metric that the run is known by.
	Headline string `json:"headline"`
}

// writeShard returns the hash of what it wrote, which stands in the file too.
func (d *Data) writeShard(number int, runs []*schema.Run, write func(string, []byte) error) (stamp string, err error) {
	var s shard
	// Most figures repeat a cohort, which spares wording their kind again.
	var kinds compare.Numbering
	for _, r := range runs {
		out := shardRun{Figures: make([][2]float64, 0, len(r.Metrics)), Own: map[int]spread{}, Pooled: map[int]int{}}
		for j := range r.Metrics {
			m := &r.Metrics[j]
			if schema.Define(m.Name).Better == schema.Neutral && m.Map == "" || math.IsNaN(m.Value) || math.IsInf(m.Value, 0) {
				continue
			}
			e := compare.Entry{Run: r, Metric: m}
			code, isNew := kinds.Of(compare.KeyFor([4]string{m.Cohort, compare.Barred(e), string(m.Taint), show.Speculation(e)}))
			if isNew {
				s.Kinds = append(s.Kinds, kindOf(e))
			}
			d.addFigure(&s, &out, code, e)
		}
		if m := compare.Headline(r); m != nil {
			out.Headline = m.Name
		}
		s.Runs = append(s.Runs, out)
	}
	text, err := json.Marshal(&s, jsonOptions)
	if err != nil {
		return "", err
	}
	stamp = fmt.Sprintf("%016x", xxhash.Sum64(text))
	script := pack(fmt.Appendf(nil, "(globalThis.benchbookShards??={})[%d]={stamp:%q,packed:", number, stamp), text)
	return stamp, write(fmt.Sprintf("data/compare-%d.js", number), append(script, '}'))
}

func kindOf(e compare.Entry) kind {
	m := e.Metric
	k := kind{
		note: noteOf(e), Name: m.Name, Order: schema.Position(m.Name), Case: display(m.Case), Suite: display(m.Suite),
		Clock: cmp.Or(m.Clock, schema.ClockUnknown), Cohort: m.Cohort, Checks: cmp.Or(m.Suite, m.Map),
	}
	if k.Text = display(show.Basis(m)); m.Name == schema.Quality {
		// Without a suite, it is confined to its study or file.
		k.Checks = cmp.Or(m.Suite, e.Run.Workload.Suite, e.Run.Study, e.Run.FileID())
	}
	return k
}

func (d *Data) addFigure(s *shard, out *shardRun, kind int, e compare.Entry) {
	if compare.NoiseOf(e).Weight() > 1 {
		out.Own[len(out.Figures)], _ = d.spreadOf(e.Run, compare.Alone(e))
	}
	if result := d.Index.Of(e.Run); len(result.Runs) > 1 && compare.Barred(e) == "" && !result.Outdated(e.Run) {
		if v := result.Like(e); v != nil && v.Repeats > 1 {
			code, isNew := s.values.Of(compare.KeyFor(v))
			if out.Pooled[len(out.Figures)] = code; isNew {
				pooled, _ := d.spreadOf(e.Run, v)
				s.Pooled = append(s.Pooled, pooled)
			}
		}
	}
	out.Figures = append(out.Figures, [2]float64{float64(kind), e.Metric.Value})
}
