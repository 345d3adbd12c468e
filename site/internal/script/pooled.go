package script

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// Data is the ranked runs of an archive, in the order of every list that the scripts
// read, with their results.
type Data struct {
	runs     []*schema.Run
	results  []*compare.Result
	index    map[*schema.Run]int
	resultOf map[*schema.Run]*compare.Result
	// pooled holds the runs whose figures enter their result's.
	pooled map[*schema.Run]bool
}

// New indexes ranked runs, none of which is another's other form, and their results.
func New(runs []*schema.Run, results []*compare.Result) *Data {
	d := &Data{runs: runs, results: results, index: make(map[*schema.Run]int, len(runs)), pooled: map[*schema.Run]bool{}}
	d.resultOf = compare.ByRun(d.results)
	for i, r := range runs {
		d.index[r] = i
	}
	for _, result := range d.results {
		for _, r := range result.Runs {
			d.pooled[r] = true
		}
	}
	return d
}

// listing is the status under which Explore lists a run. Of the runs that count, only
// the one that stands for its result is "complete".
func (d *Data) listing(r *schema.Run) string {
	switch {
	case !r.Counts() || d.resultOf[r].Run == r:
		return cmp.Or(compare.Standing(r), string(schema.Complete))
	case d.pooled[r]:
		return "repeat"
	}
	return "before a change"
}

// values returns a figure or nil for each run: its result's if it stands for one, and
// otherwise its own.
func (d *Data) values(m compare.Measure) []*compare.Value {
	values := make([]*compare.Value, len(d.runs))
	for _, b := range compare.Leaderboards(d.results, m) {
		for _, p := range b.Ranked {
			values[d.index[p.Result.Run]] = p.Value
		}
		for _, v := range b.Apart {
			values[d.index[v.Result.Run]] = v
		}
	}
	for i, r := range d.runs {
		if d.resultOf[r].Run == r {
			continue
		}
		if figure := m.Of(r); figure != nil {
			values[i] = compare.Alone(compare.Entry{Run: r, Metric: figure})
		}
	}
	return values
}

// kindOrder returns a function that numbers the kinds of figures as the engine orders them.
func kindOrder(values []*compare.Value) func(*compare.Value) int {
	var kinds []compare.Entry
	for _, v := range values {
		if v == nil {
			continue
		}
		if i, found := slices.BinarySearchFunc(kinds, v.Entry, compare.OrderKinds); !found {
			kinds = slices.Insert(kinds, i, v.Entry)
		}
	}
	return func(v *compare.Value) int {
		i, _ := slices.BinarySearchFunc(kinds, v.Entry, compare.OrderKinds)
		return i
	}
}
