package schema

import (
	"math"

	"github.com/samber/lo"
)

// Task is the kind of work that a run asked of its model.
type Task string

// The tasks. Token rates and TTFT apply to TextGeneration only.
const (
	TextGeneration Task = "text-generation"
	Speech         Task = "speech"
	Embedding      Task = "embedding"
	Image          Task = "image"
	Decision       Task = "decision"
	// Scoring predicts a given text, as a test of perplexity does.
	Scoring Task = "scoring"
)

// Workload is what a run asked of its setup.
type Workload struct {
	Task Task
	// Suite names a fixed set of prompts.
	Suite string
	// Dataset names a source of prompts that lengths describe further, such as
	// "sharegpt". It separates workloads, but does not make one known.
	Dataset string
	// InputTokens and OutputTokens are per request. A test that only processes a
	// prompt has 0 output tokens, and one that only generates has 0 input tokens.
	InputTokens, OutputTokens *int
	// Measured marks lengths that are measured averages, not nominal. Cohorts
	// round them.
	Measured bool
	// AskedInput and AskedOutput are the nominal lengths of a run whose replies ended early,
	// so that its lengths are Measured. Otherwise they are 0.
	AskedInput, AskedOutput int
	// Depth is the number of tokens in the context before the timed prompt.
	Depth       *int
	Concurrency *int
	// Rate is the offered load in requests a second; nil if unknown or unlimited.
	Rate *float64
	// Ramp is a rate that changed during the run.
	Ramp Ramp
	// Requests counts the requests of a load test that may record no other load.
	// See Load.
	Requests int
	Cache    Cache
	// Stated marks a workload that a sidecar or folder default added to.
	Stated bool
}

// Cache says how a workload used the prefix cache on purpose. It is empty for
// prompts that were meant to be processed in full.
type Cache string

// The uses of the cache.
const (
	// CacheWarm repeats prompts that the server has seen.
	CacheWarm Cache = "warm"
	// CacheFill processes the context that a later test builds on.
	CacheFill Cache = "fill"
	// CacheContext sends new prompts after a context that is cached.
	CacheContext Cache = "context"
)

// A Ramp is a request rate that rises from Start to End requests a second. Its
// zero value is no ramp.
type Ramp struct {
	// Strategy is the tool's word for the curve, such as "linear".
	Strategy   string
	Start, End float64
}

// A Load is the pressure that a run put on its server. Runs are ranked together
// only under equal loads. Its zero value is a load of which nothing is known.
type Load struct {
	// Users is how many requests ran at once or, beside a rate or a ramp, the most
	// that could.
	Users int
	Rate  float64
	Ramp  Ramp
	// Requests is set only where the rest is unknown. It is all that tells such
	// loads apart.
	Requests int
}

// Load returns the workload's load.
func (w Workload) Load() Load {
	load := Load{Users: lo.FromPtr(w.Concurrency), Rate: lo.FromPtr(w.Rate), Ramp: w.Ramp}
	if load == (Load{}) {
		load.Requests = w.Requests
	}
	return load
}

// IsRoundLength reports a length that somebody is likely to have asked for.
func IsRoundLength(tokens float64) bool {
	return math.Mod(tokens, 50) == 0 || math.Mod(tokens, 64) == 0
}

// RoundLength turns a measured length of at least 1 into that of a workload: the
// power of two within 5%, else two significant digits.
func RoundLength(measured float64) int {
	if power := math.Exp2(math.Round(math.Log2(measured))); math.Abs(measured-power) <= 0.05*power {
		return int(power)
	}
	step := math.Pow10(max(0, int(math.Log10(measured))-1))
	return int(math.Round(measured/step) * step)
}
