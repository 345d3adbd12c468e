package compare

import (
	"math"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// Unknown stands for a length or a concurrency that was not recorded.
const Unknown = -1

// A Workload is what two runs must share to be ranked. It is comparable with ==.
type Workload struct {
	Task                              schema.Task
	Suite, Dataset                    string
	Input, Output, Depth, Concurrency int
	// Rate is 0 where the load was unlimited or unknown.
	Rate float64
	// Scope is the study or file to which an unknown workload is confined.
	Scope string
}

// WorkloadOf returns the workload of a run. A named suite or both lengths make
// it known. A run that states no depth started from an empty context.
func WorkloadOf(r *schema.Run) Workload {
	s := &r.Workload
	w := Workload{
		Task: s.Task, Suite: s.Suite, Dataset: s.Dataset,
		Input: or(s.InputTokens, Unknown), Output: or(s.OutputTokens, Unknown),
		Depth: or(s.Depth, 0), Concurrency: or(s.Concurrency, Unknown), Rate: or(s.Rate, 0),
	}
	if w.Suite != "" && s.Measured {
		// The suite fixes the prompts; their lengths vary with the model.
		w.Input, w.Output = Unknown, Unknown
	} else if s.Measured {
		w.Input, w.Output = settled(w.Input), settled(w.Output)
	}
	if w.Suite == "" && (w.Input == Unknown || w.Output == Unknown) {
		w.Scope = scopeOf(r)
	}
	return w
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

// settled rounds a measured length, unless its reader has.
func settled(length int) int {
	digits := length
	for digits >= 100 && digits%10 == 0 {
		digits /= 10
	}
	if digits < 100 {
		return length
	}
	return RoundLength(float64(length))
}

func or[T any](p *T, otherwise T) T {
	if p == nil {
		return otherwise
	}
	return *p
}

func scopeOf(r *schema.Run) string {
	if r.Study != "" {
		return r.Study
	}
	return layout.ID(r.Source.File)
}

// Key is a short name for the workload that is the same in every build.
func (w Workload) Key() string {
	return digest(string(w.Task), w.Suite, w.Dataset, strconv.Itoa(w.Input), strconv.Itoa(w.Output),
		strconv.Itoa(w.Depth), strconv.Itoa(w.Concurrency), strconv.FormatFloat(w.Rate, 'g', -1, 64), w.Scope)
}

// String describes the workload, such as "frozen24", "pp512 · depth 4096" or
// "512 in · 256 out · 8 users".
func (w Workload) String() string {
	parts := make([]string, 0, 6)
	add := func(ok bool, text string) {
		if ok {
			parts = append(parts, text)
		}
	}
	add(w.Task != schema.TextGeneration && w.Task != "", string(w.Task))
	add(w.Suite != "", w.Suite)
	add(w.Dataset != "", w.Dataset)
	switch in, out := strconv.Itoa(w.Input), strconv.Itoa(w.Output); {
	case w.Input > 0 && w.Output == 0:
		add(true, "pp"+in)
	case w.Input == 0 && w.Output > 0:
		add(true, "tg"+out)
	default:
		add(w.Input != Unknown, in+" in")
		add(w.Output != Unknown, out+" out")
	}
	add(w.Depth > 0, "depth "+strconv.Itoa(w.Depth))
	add(w.Concurrency == 1 && !w.Half(), "1 user")
	add(w.Concurrency > 1, strconv.Itoa(w.Concurrency)+" users")
	add(w.Rate > 0, strconv.FormatFloat(w.Rate, 'g', -1, 64)+" req/s")
	add(w.Scope != "", "unstated workload of "+w.Scope)
	return strings.Join(parts, " · ")
}

// Half reports a test that only processes a prompt, or only generates.
func (w Workload) Half() bool {
	return w.Input > 0 && w.Output == 0 || w.Input == 0 && w.Output > 0
}
