package schema

// A Metric is one figure of a run.
type Metric struct {
	// Name is a name from the catalogue, or of an own figure. Define gives the unit of Value.
	Name string
	// Stat is one of the Stat constants, or a percentile such as "p99.9".
	Stat string
	// Case names a part of the run, and is empty for the whole.
	Case  string
	Clock Clock
	// Suite is the set of checks behind a quality figure.
	Suite string
	// Map is set for an own figure. It names the map that read it, by its rule's pattern or
	// its sidecar's path. Only figures of one map are ranked together.
	Map string

	Value float64
	// N counts the samples, or the checks or requests behind a percentage. It
	// is 0 where the source does not say.
	N int
	// Passed is how many of N a percentage counts.
	Passed int
	// Spread holds further statistics of the same samples, in the same unit.
	// Where several metrics describe one set of samples, the leading one has
	// the Spread and the Samples.
	Spread  []Figure
	Samples []float64

	// Pointer and Line locate the figure in its run's file or, if it is set, in File.
	File    string
	Pointer string
	Line    int
	// Formula says how Value follows from what stands there, if it differs: a
	// change of unit or, where Derived is set, a computation.
	Formula string
	Derived bool

	// Repeats marks samples that repeat one workload, so that their spread is
	// noise. A range over different prompts is not, and makes no tie.
	Repeats bool
	// ClockFrom says who stated the clock. Run.SourceOf(FieldClock) has the place.
	ClockFrom Origin

	// Taint is the rule that bars this figure from rankings, if any.
	Taint Rule
	// Cohort and Rank are empty until the runs are ranked. Rank stays 0 for a
	// figure that may not be ranked.
	Cohort string
	Rank   int
}

// A Figure is one statistic within a spread.
type Figure struct {
	Stat  string
	Value float64
}

// Statistics other than percentiles. The 50th percentile is StatMedian.
const (
	StatMedian = "median"
	StatMean   = "mean"
	StatMin    = "min"
	StatMax    = "max"
	StatStdev  = "stdev"
	StatTotal  = "total"
	// StatSingle is one observation, or one figure over the whole run.
	StatSingle = "single"
	// StatUnknown is a figure whose source does not say how it was aggregated.
	StatUnknown = "unknown"
)

// Figure returns a statistic of the metric's samples: its own, or one from its
// spread.
func (m *Metric) Figure(stat string) (float64, bool) {
	if m.Stat == stat {
		return m.Value, true
	}
	for _, f := range m.Spread {
		if f.Stat == stat {
			return f.Value, true
		}
	}
	return 0, false
}

// SameSamples reports whether two figures of one run differ at most in their
// statistic.
func (m *Metric) SameSamples(o *Metric) bool {
	return m.Name == o.Name && m.Case == o.Case && m.Clock == o.Clock && m.Suite == o.Suite
}

// Clock says who timed a figure.
type Clock string

// The clocks. A figure that is not timed, such as memory, has ClockUnknown.
const (
	// ClockClient includes the network, queueing and sampling.
	ClockClient Clock = "client"
	// ClockServer is a server's own report, without network or queue.
	ClockServer Clock = "server"
	// ClockEngine times the model in the tool's own process, without a server.
	ClockEngine  Clock = "engine"
	ClockUnknown Clock = "unknown"
)
