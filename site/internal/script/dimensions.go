package script

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// A dimension is what a reader can make the rows or columns of a table.
type dimension struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// OfWorkload marks the workload and its parts. RanksDown marks a dimension whose
	// values are no rivals: as columns, they make each column a contest.
	OfWorkload bool `json:"ofWorkload"`
	RanksDown  bool `json:"ranksDown"`
	// Names has the values in order. Unknown is the index of the unrecorded one, or -1.
	Names   []string `json:"names"`
	Unknown int      `json:"unknown"`
	// Codes has an index of Names for each run.
	Codes []int `json:"codes"`
}

// pivotData is what Explore needs, besides its columns, to make a table of results.
type pivotData struct {
	Dimensions []dimension `json:"dimensions"`
	// Rest numbers what no dimension has of each run's workload.
	Rest []int `json:"rest"`
	// Failures gives the cause of each failed result, by its run.
	Failures map[int]string `json:"failures"`
	// Crashes lists, for each failed result that did not state its workload, a run
	// of every workload that it may stand for.
	Crashes map[int][]int `json:"crashes"`
}

func (d *Data) pivot() pivotData {
	p := pivotData{Dimensions: []dimension{}, Failures: map[int]string{}, Crashes: map[int][]int{}}
	parts := lo.Map(schema.WorkloadFields(), func(f schema.Field, _ int) compare.Dimension { return compare.Dimension{Field: f} })
	for _, dim := range slices.Concat(compare.SetupDimensions(d.runs), compare.By(compare.WorkloadName), parts) {
		if own := d.dimension(dim); len(own.Names) > 1 || own.Unknown < 0 {
			p.Dimensions = append(p.Dimensions, own)
		}
	}
	var rests dictionary[compare.Workload]
	p.Rest = lo.Map(d.runs, func(r *schema.Run, _ int) int {
		w := d.resultOf[r].Workload
		return rests.code(compare.Workload{Ramp: w.Ramp, Requests: w.Requests, Cache: w.Cache, Scope: w.Scope})
	})
	failed, ran := lo.FilterReject(d.results, func(r *compare.Result, _ int) bool { return r.Failed() })
	ran = lo.UniqBy(ran, func(r *compare.Result) compare.Workload { return r.Workload })
	for _, r := range failed {
		i := d.index[r.Run]
		if p.Failures[i] = display(show.Failure(r), maxName); r.Workload.Scope != "" {
			p.Crashes[i] = lo.FilterMap(ran, func(other *compare.Result, _ int) (int, bool) {
				return d.index[other.Run], r.MayStandFor(other.Workload)
			})
		}
	}
	return p
}

func (d *Data) dimension(dim compare.Dimension) dimension {
	own := dimension{
		Name: dim.Name, Label: display(dim.Label, maxName), OfWorkload: dim.Kind == schema.KindWorkload, Unknown: -1, Names: []string{},
		RanksDown: (&compare.Table{Query: compare.Query{Columns: []compare.Dimension{dim}}}).RanksDown(),
	}
	codes := map[string]int{}
	for i, r := range dim.Values(d.results) {
		if codes[dim.Key(r)] = i; dim.Text(r) == "" {
			own.Unknown = i
		}
		own.Names = append(own.Names, display(show.DimensionValue(dim, dim.Text(r)), maxName))
	}
	own.Codes = lo.Map(d.runs, func(r *schema.Run, _ int) int { return codes[dim.Key(d.resultOf[r].Run)] })
	return own
}
