package estimate

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

const (
	// coverage is the share of the trials that a range holds. It is above the promised 80%,
	// as the cells of one machine err together.
	coverage = 0.85
	// leastMargin is the 2% within which measured figures tie.
	leastMargin = 0.02
	// widestFactor is how far a range may reach to either side. A wider one answers nothing.
	widestFactor = 4
	// FewTrials is the number below which trials alone cannot be trusted with a range.
	FewTrials = 10
	// manyCells is the size above which one cell hardly moves a range, so that all share their trials.
	manyCells = 20
	// mostTrials bounds the work in a large grid.
	mostTrials = 150
	// mostBasis is the number of runs from which an estimate names no further vote.
	mostBasis = 10
)

// limits has the least that each method is doubted. The doubt remains where all votes agree.
// The factor is the narrowest range after few trials: about the 90th percentile of the
// method's errors in docs/estimate.md.
var limits = map[Method]struct{ doubt, factor float64 }{Ratios: {0.02, 1.25}, Size: {0.3, 1.75}, Bandwidth: {0.3, 1.5}}

// A grid is like figures in rows and columns, with the best of each cell.
type grid struct {
	cells []voter
	at    map[place]*cell
	// rows and columns hold copies, so that the search for rectangles reads memory in order.
	rows, columns map[compare.Key][]voter
	// trials has the outcome of each trialKey.
	trials sync.Map
}

// A place is the keys of a row and of a column.
type place struct{ row, column compare.Key }

// A cell has no Value while it is being estimated.
type cell struct {
	place
	sizes schema.Sizes
	*compare.Value
}

// A voter is a measured cell, with what each vote needs of it.
type voter struct {
	*cell
	// log is the figure's logarithm. All arithmetic is on these, so that errors are ratios.
	log      float64
	rowIndex int
	kind     compare.Key
}

// newGrid takes figures with the best first.
func (e *Estimator) newGrid(values []*compare.Value, rows, columns []compare.Dimension) *grid {
	g := &grid{at: map[place]*cell{}, rows: map[compare.Key][]voter{}, columns: map[compare.Key][]voter{}}
	for _, v := range values {
		if p := (place{compare.KeyOf(rows, v.Result), compare.KeyOf(columns, v.Result)}); g.at[p] == nil && usable(v.Entry) {
			sizes := e.sizes(v.Run)
			c := voter{&cell{p, sizes, v}, math.Log(v.Metric.Value), len(g.rows), compare.KeyFor(sizes.Kind)}
			if row := g.rows[p.row]; row != nil {
				c.rowIndex = row[0].rowIndex
			}
			g.cells, g.at[p] = append(g.cells, c), c.cell
			g.rows[p.row], g.columns[p.column] = append(g.rows[p.row], c), append(g.columns[p.column], c)
		}
	}
	return g
}

func (g *grid) workload() compare.Workload { return g.cells[0].Result.Workload }

// A ballot is the memory of votes and of the cells that make them. It is reused, as it would be a sixth of all that a site allocates.
type ballot struct {
	votes []vote
	byRow []*voter
}

var ballots = sync.Pool{New: func() any { return new(ballot) }}

// fill completes an estimate for a cell, and reports whether the method could.
func (g *grid) fill(est *Estimate, at *cell, method Method) bool {
	own := g.at[at.place]
	scratch := ballots.Get().(*ballot)
	defer ballots.Put(scratch)
	votes := g.votes(method, at, nil, scratch)
	if len(votes) == 0 {
		return false
	}
	centre, doubt := tally(votes, method)
	t := g.trialsOf(method, own)
	margin := max(leastMargin, min(t.scale*doubt, max(t.worst, doubt)))
	if t.count < FewTrials {
		margin = max(margin, math.Log(limits[method].factor))
	}
	if margin > math.Log(widestFactor) {
		est.Scattered = true
		return false
	}
	est.Method, est.Trials, est.MedianErrorPct = method, t.count, t.medianErrorPct
	est.Value, est.Low, est.High = math.Exp(centre), math.Exp(centre-margin), math.Exp(centre+margin)
	if own != nil {
		est.Measured = own.Value
	}
	est.Like, est.grid, est.at = g.cells[0].Value, g, at
	return true
}

// Basis returns the results that weigh most in an estimate, heaviest first.
func (e Estimate) Basis() (values []*compare.Value) {
	if e.Method == "" {
		return nil
	}
	votes := e.grid.votes(e.Method, e.at, nil, new(ballot))
	slices.SortStableFunc(votes, func(a, b vote) int { return cmp.Compare(a.distance, b.distance) })
	for i := 0; i < len(votes) && len(values) < mostBasis; i++ {
		for _, c := range votes[i].from {
			if c != nil && !slices.Contains(values, c.Value) {
				values = append(values, c.Value)
			}
		}
	}
	return values
}

// trials says how a method fares when each measured cell is left out in turn.
type trials struct {
	count          int
	medianErrorPct float64
	// scale turns an estimate's doubt into a margin that holds the truth in most trials.
	scale float64
	// worst is the largest error, beyond which trials give no ground for a margin.
	worst float64
}

type trialKey struct {
	method  Method
	without *cell
}

// trialsOf tries a method on the grid without one cell, which must not widen its own range.
func (g *grid) trialsOf(method Method, without *cell) trials {
	if len(g.cells) > manyCells {
		without = nil
	}
	known, ok := g.trials.Load(trialKey{method, without})
	if !ok {
		known, _ = g.trials.LoadOrStore(trialKey{method, without}, sync.OnceValue(func() trials { return g.try(method, without) }))
	}
	return known.(func() trials)()
}

func (g *grid) try(method Method, without *cell) trials {
	var errors, scaled []float64
	scratch, worst := new(ballot), 0.0
	cells := lo.Reject(g.cells, func(c voter, _ int) bool { return c.cell == without })
	for some := range slices.Chunk(cells, 1+len(g.cells)/mostTrials) {
		c := some[0]
		if votes := g.votes(method, c.cell, without, scratch); len(votes) > 0 {
			centre, doubt := tally(votes, method)
			errors = append(errors, 100*math.Abs(math.Exp(centre-c.log)-1))
			scaled = append(scaled, math.Abs(centre-c.log)/doubt)
			worst = max(worst, math.Abs(centre-c.log))
		}
	}
	n := len(scaled)
	if n == 0 {
		return trials{scale: 1}
	}
	// This is the rank of a conformal prediction interval.
	rank := min(n, int(math.Ceil(coverage*float64(n+1))))
	slices.Sort(scaled)
	return trials{n, statistics.Of(errors, schema.StatMedian), scaled[rank-1], worst}
}
