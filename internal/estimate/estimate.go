// Package estimate says what a model would give on a machine that has not run it, from the
// results that there are. An estimate is never a run: nothing here ranks or changes one.
package estimate

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// A Method is how an estimate was made.
type Method string

// The methods, in the order in which they are tried.
const (
	// Ratios scales the model's figure on another machine by the ratio of the two machines on other models.
	Ratios Method = "ratios"
	// Size scales the machine's figures for other models by what each reads or computes for a token.
	Size Method = "size"
	// Bandwidth scales the decode rates of other machines by their physical limits.
	Bandwidth Method = "bandwidth"
)

var methods = []Method{Ratios, Size, Bandwidth}

// Fit says whether a model's weights fit in a machine's memory.
type Fit string

// The values of Fit.
const (
	Fits       Fit = "yes"
	TooLarge   Fit = "no"
	FitUnknown Fit = "unknown"
)

// FewestBits and mostBits bound the bits of a weight whose quant is unknown.
const FewestBits, mostBits = 2, 16

// An Estimate is a figure that nobody measured, with its grounds.
type Estimate struct {
	// Setup has the machine and the model. It need be no run of the archive.
	Setup *schema.Run
	Sizes schema.Sizes
	Fit   Fit
	// Scattered marks that a method had cells to use, but that they disagreed too much.
	Scattered bool
	// Method is empty where the weights are too large, or nothing supports a figure. The rest is then unset.
	Method Method
	// The range from Low to High is meant to hold the truth in four cases of five.
	Value, Low, High float64
	// Like is a measured figure of the same metric, workload, statistic and clock.
	Like *compare.Value
	// MedianErrorPct is that of the Trials, in each of which a measured cell was left out and estimated.
	Trials         int
	MedianErrorPct float64
	// Measured is the cell's own figure, if it has one. The estimate is made without it.
	Measured *compare.Value

	grid *grid
	at   *cell
}

// Margin returns the logarithm of the factor by which the range reaches to either side.
func (e Estimate) Margin() float64 { return math.Log(e.High / e.Value) }

// An Estimator makes the estimates of one archive. It is safe for concurrent use.
type Estimator struct {
	results []*compare.Result
	measure func(*schema.Run) schema.Sizes
	// known has the sizes of the results' own runs.
	known func() map[*schema.Run]schema.Sizes
	// machines has what each machine's results show, by its key.
	machines func() map[string]machine

	mu    sync.Mutex
	grids map[compare.Measure]measureGrids
}

// measureGrids has the grids of one measure, the fullest first.
type measureGrids struct {
	all        []*grid
	byWorkload map[compare.Workload][]*grid
}

// machine has the most memory that a machine is known to have, and the largest model that it ran.
type machine struct {
	memory, bytes float64
	parameters    int64
	// ran has the key of each model and quant that it ran.
	ran map[[2]string]bool
}

// New returns an estimator that rests on some of an archive's results.
func New(archive *schema.Archive, results []*compare.Result) *Estimator {
	e := &Estimator{results: results, measure: archive.Sizes, grids: map[compare.Measure]measureGrids{}}
	if e.measure == nil {
		e.measure = func(*schema.Run) schema.Sizes { return schema.Sizes{} }
	}
	e.known = sync.OnceValue(func() map[*schema.Run]schema.Sizes {
		return lo.Associate(results, func(r *compare.Result) (*schema.Run, schema.Sizes) { return r.Run, e.measure(r.Run) })
	})
	e.machines = sync.OnceValue(func() map[string]machine {
		machines := map[string]machine{}
		for _, r := range results {
			m, s := machines[r.Run.Hardware.Key()], e.sizes(r.Run)
			if m.ran == nil {
				m.ran = map[[2]string]bool{}
			}
			if m.memory = max(m.memory, s.MemoryBytes); r.Ranked() {
				m.bytes, m.parameters = max(m.bytes, s.Bytes), max(m.parameters, r.Run.ModelSize.Parameters)
				m.ran[weightsKey(r.Run)] = true
			}
			machines[r.Run.Hardware.Key()] = m
		}
		return machines
	})
	return e
}

func (e *Estimator) sizes(r *schema.Run) schema.Sizes {
	if s, ok := e.known()[r]; ok {
		return s
	}
	return e.measure(r)
}

// Setup returns a run without figures, which has the machine of one run and the weights of another.
func Setup(machine, weights *schema.Run) *schema.Run {
	r := &schema.Run{Setup: machine.Setup, Source: machine.Source}
	r.Model, r.Quant, r.ModelSize = weights.Model, weights.Quant, weights.ModelSize
	return r
}

// begin returns an estimate that has only the sizes of one run's weights, and their fit on another's machine.
func (e *Estimator) begin(machine, weights *schema.Run) Estimate {
	est := Estimate{Sizes: e.sizes(weights), Fit: FitUnknown}
	if machine != weights {
		est.Sizes.MemoryBytes = e.sizes(machine).MemoryBytes
	}
	m, parameters := e.machines()[machine.Hardware.Key()], weights.ModelSize.Parameters
	est.Sizes.MemoryBytes = max(est.Sizes.MemoryBytes, m.memory)
	least, most := est.Sizes.Bytes, est.Sizes.Bytes
	if most == 0 {
		least, most = float64(parameters)*FewestBits/8, float64(parameters)*mostBits/8
	}
	switch {
	case m.ran[weightsKey(weights)]:
		est.Fit = Fits
	case most == 0:
	case most <= max(m.bytes, est.Sizes.MemoryBytes), est.Sizes.Bytes == 0 && parameters <= m.parameters:
		est.Fit = Fits
	case est.Sizes.MemoryBytes > 0 && least > est.Sizes.MemoryBytes:
		est.Fit = TooLarge
	}
	return est
}

var (
	byMachine = []compare.Dimension{compare.ByMachine}
	byWeights = []compare.Dimension{compare.ByModel, compare.ByQuant}
)

func weightsKey(r *schema.Run) [2]string { return [2]string{r.Model.Key(), r.Quant.Key()} }

// gridsOf returns a grid of weights by machines for each workload and kind of figure.
func (e *Estimator) gridsOf(m compare.Measure) measureGrids {
	e.mu.Lock()
	defer e.mu.Unlock()
	if _, ok := e.grids[m]; !ok {
		var grids []*grid
		for _, board := range compare.Leaderboards(e.results, m) {
			if g := e.newGrid(board.Ranked, byWeights, byMachine); len(g.cells) > 0 {
				grids = append(grids, g)
			}
		}
		slices.SortStableFunc(grids, func(a, b *grid) int {
			return cmp.Or(len(b.cells)-len(a.cells), a.workload().Compare(b.workload()))
		})
		e.grids[m] = measureGrids{grids, lo.GroupBy(grids, (*grid).workload)}
	}
	return e.grids[m]
}

// Of estimates the best figure of a setup's machine for its model and quant. It takes the
// fullest workload that the first possible method supports.
func (e *Estimator) Of(setup *schema.Run, m compare.Measure) Estimate {
	return e.from(e.gridsOf(m).all, setup)
}

// Expected estimates the figure that a run is known by, from the other cells of its workload.
// It has no Method for a figure that they say nothing about, such as one with speculation.
func (e *Estimator) Expected(r *schema.Run) Estimate { return e.from(e.gridsLike(r), r) }

// On is Expected for a run's test, on the machine of another run.
func (e *Estimator) On(machine, like *schema.Run) Estimate {
	return e.from(e.gridsLike(like), Setup(machine, like))
}

// gridsLike returns the grids of the figure that a run is known by.
func (e *Estimator) gridsLike(r *schema.Run) []*grid {
	own := compare.Entry{Run: r, Metric: compare.Headline(r)}
	if own.Metric == nil || !usable(own) {
		return nil
	}
	grids := e.gridsOf(compare.Measure{Metric: own.Metric.Name}).byWorkload[compare.WorkloadOf(r)]
	return lo.Filter(grids, func(g *grid, _ int) bool { return compare.OrderKinds(g.cells[0].Entry, own) == 0 })
}

func (e *Estimator) from(grids []*grid, setup *schema.Run) Estimate {
	est := e.begin(setup, setup)
	if est.Setup = setup; est.Fit == TooLarge {
		return est
	}
	bare := &compare.Result{Run: setup}
	at := &cell{place: place{compare.KeyOf(byWeights, bare), compare.KeyOf(byMachine, bare)}, sizes: est.Sizes}
	for _, method := range methods {
		for _, g := range grids {
			if g.fill(&est, at, method) {
				return est
			}
		}
	}
	return est
}

// Supports reports a metric that can be estimated: a speed or a time.
func Supports(metric string) bool { return schema.Define(metric).Timed }

// usable reports a figure that says how fast a known machine runs a known model. Speculation
// is left out, as its gain depends on the draft and the text.
func usable(v compare.Entry) bool {
	speculates := v.Run.Speculation() == schema.SpeculationOn && compare.SpeculationAffects(v.Metric.Name)
	return compare.Rankable(v.Run, v.Metric) && Supports(v.Metric.Name) && !speculates && compare.SetupScope(v.Run) == ""
}
