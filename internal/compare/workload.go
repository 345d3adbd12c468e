package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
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
	Ramp schema.Ramp
	// Requests is set only where the load is otherwise unknown.
	Requests int
	Cache    schema.Cache
	// Scope is the study or file to which an unknown workload is confined.
	Scope string
}

// WorkloadOf returns the workload of a run. A named suite, a dataset that decides
// the lengths, or both lengths make it known.
// A run that states no depth started from an empty context.
func WorkloadOf(r *schema.Run) Workload {
	s := &r.Workload
	w := Workload{
		Task: s.Task, Suite: s.Suite, Dataset: s.Dataset,
		Input: lo.FromPtrOr(s.InputTokens, Unknown), Output: lo.FromPtrOr(s.OutputTokens, Unknown),
		Depth: lo.FromPtrOr(s.Depth, 0), Concurrency: lo.FromPtrOr(s.Concurrency, Unknown), Rate: lo.FromPtrOr(s.Rate, 0),
		Ramp: s.Ramp, Requests: s.Load().Requests, Cache: s.Cache,
	}
	decided := false
	switch {
	case !s.Measured:
	case w.Suite != "":
		// The suite fixes the prompts; their lengths vary with the model.
		w.Input, w.Output = Unknown, Unknown
	case asked(r):
		w.Input, w.Output = s.AskedInput, s.AskedOutput
	case decidesLengths(w.Dataset):
		decided = true
		if !chosen(r, schema.InputTokens, w.Input) {
			w.Input = Unknown
		}
		if !chosen(r, schema.OutputTokens, w.Output) {
			w.Output = Unknown
		}
	default:
		w.Input = cmp.Or(r.SweepInput, measuredLength(r, schema.InputTokens, w.Input))
		w.Output = cmp.Or(r.SweepOutput, measuredLength(r, schema.OutputTokens, w.Output))
	}
	if w.Suite == "" && !decided && (w.Input == Unknown || w.Output == Unknown) {
		w.Scope = scopeOf(r)
	}
	return w
}

// asked reports requests that asked for their lengths, whatever the averages were.
func asked(r *schema.Run) bool { return r.Workload.AskedInput > 0 && r.Workload.AskedOutput > 0 }

// openDatasets starts the names that leave the lengths open: generators, which take
// them as arguments, and the words that tools use for any file.
var openDatasets = []string{"random", "synthetic", "sonnet", "generated", "prefix", "custom", "hf", "file"}

func decidesLengths(dataset string) bool {
	dataset = strings.ToLower(dataset)
	return dataset != "" && !slices.ContainsFunc(openDatasets, func(open string) bool { return strings.HasPrefix(dataset, open) })
}

// exact reports whether a length of a measured workload was stated, or is round and the very
// average that was measured. The name is that of both the field and the metric.
func exact(r *schema.Run, name string, length int) bool {
	m := r.Metric(name)
	return m != nil && m.Value == float64(length) && rounded(length) == length || r.SourceOf(name).From != schema.FromFile
}

// chosen reports a length that somebody asked for, and no dataset gave by chance.
func chosen(r *schema.Run, name string, length int) bool {
	return !r.Workload.Measured || asked(r) || r.SourceOf(name).From != schema.FromFile || exact(r, name, length) && schema.IsRoundLength(float64(length))
}

func measuredLength(r *schema.Run, name string, length int) int {
	if exact(r, name, length) {
		return length
	}
	return rounded(length)
}

// rounded rounds a measured length, unless it is a round number already.
func rounded(length int) int {
	head := length
	for head >= 100 && head%10 == 0 {
		head /= 10
	}
	if head < 100 || schema.IsRoundLength(float64(length)) {
		return length
	}
	return schema.RoundLength(float64(length))
}

func scopeOf(r *schema.Run) string {
	if r.Study != "" {
		return r.Study
	}
	return r.FileID()
}

// Key is a short name for the workload that is the same in every build.
func (w Workload) Key() string {
	parts := []string{string(w.Task), w.Suite, w.Prompts(), strconv.Itoa(w.Input), strconv.Itoa(w.Output),
		strconv.Itoa(w.Depth), strconv.Itoa(w.Concurrency), strconv.FormatFloat(w.Rate, 'g', -1, 64), w.Scope}
	// These are added only where they are needed, so that published keys stay.
	if w.Ramp != (schema.Ramp{}) || w.Requests > 0 && w.Dataset != "" {
		parts = append(parts, fmt.Sprintf("%s %g %g %d", w.Ramp.Strategy, w.Ramp.Start, w.Ramp.End, w.Requests))
	}
	return digest(parts...)
}

var cacheLabels = map[schema.Cache]string{schema.CacheWarm: "warm cache", schema.CacheFill: "context load", schema.CacheContext: "cached context"}

// Prompts describes the dataset with the use of the cache or, without a dataset, an
// unknown load. It is the export's `dataset` and part of Key, so rewording it
// would change published values and URLs.
func (w Workload) Prompts() string {
	switch {
	case w.Dataset == "" && w.Requests > 0:
		return plain.Count(w.Requests, "request") + " at an unknown load"
	case w.Dataset == "" || w.Cache == "":
		return w.Dataset + cacheLabels[w.Cache]
	}
	return w.Dataset + " · " + cacheLabels[w.Cache]
}

// String describes the workload, such as "frozen24", "pp512 · depth 4096" or
// "512 in · 256 out · 8 users".
func (w Workload) String() string { return w.Describe() }

// Describe is String for the workload of some runs. It marks a length with ≈
// where that of any run was rounded.
func (w Workload) Describe(runs ...*schema.Run) string {
	inMark, outMark := Rounded(runs...)
	parts := make([]string, 0, 6)
	add := func(ok bool, text string) {
		if ok {
			parts = append(parts, text)
		}
	}
	add(w.Task != schema.TextGeneration && w.Task != "", string(w.Task))
	add(w.Suite != "", w.Suite)
	add(w.Prompts() != "", w.Prompts())
	switch in, out := inMark+strconv.Itoa(w.Input), outMark+strconv.Itoa(w.Output); {
	case w.Input > 0 && w.Output == 0:
		add(true, "pp"+in)
	case w.Input == 0 && w.Output > 0:
		add(true, "tg"+out)
	default:
		add(w.Input != Unknown, in+" in")
		add(w.Output != Unknown, out+" out")
	}
	add(w.Depth > 0, "depth "+strconv.Itoa(w.Depth))
	add(w.Concurrency == 1 && !w.SinglePhase(), "1 user")
	add(w.Concurrency > 1, strconv.Itoa(w.Concurrency)+" users")
	add(w.Rate > 0, strconv.FormatFloat(w.Rate, 'g', -1, 64)+" req/s")
	if r := w.Ramp; r != (schema.Ramp{}) {
		add(r.End <= 0, r.Strategy+" ramp")
		add(r.End > 0, fmt.Sprintf("%s ramp %g–%g req/s", r.Strategy, r.Start, r.End))
	}
	add(w.Requests > 0 && w.Dataset != "", "unknown load, "+plain.Count(w.Requests, "request"))
	add(w.Scope != "", "unstated workload of "+w.Scope)
	return strings.Join(parts, " · ")
}

// SinglePhase reports a test that only processes a prompt, or only generates.
func (w Workload) SinglePhase() bool {
	return w.Input > 0 && w.Output == 0 || w.Input == 0 && w.Output > 0
}

// LoadTest reports a workload of several users, a rate or a ramp.
func (w Workload) LoadTest() bool {
	return underLoad(schema.Load{Users: w.Concurrency, Rate: w.Rate, Ramp: w.Ramp, Requests: w.Requests})
}

func underLoad(l schema.Load) bool {
	return l.Users > 1 || l.Rate > 0 || l.Ramp != schema.Ramp{} || l.Requests > 1
}

// Compare orders workloads from light to heavy, and those of unstated lengths last.
func (w Workload) Compare(o Workload) int {
	if w == o {
		return 0
	}
	if c := cmp.Or(names.Compare(w.Scope, o.Scope), names.Compare(w.Suite, o.Suite), names.Compare(w.Dataset, o.Dataset),
		cmp.Compare(w.Cache, o.Cache), w.Depth-o.Depth, w.Input-o.Input, w.Output-o.Output, w.Concurrency-o.Concurrency,
		cmp.Compare(w.Rate, o.Rate), w.Requests-o.Requests); c != 0 {
		return c
	}
	return strings.Compare(w.Key(), o.Key())
}

// Rounded returns ≈ for each length that is a rounded average in any of some runs, and otherwise "".
func Rounded(runs ...*schema.Run) (input, output string) {
	for _, r := range runs {
		if !r.Workload.Measured || asked(r) {
			continue
		}
		w := WorkloadOf(r)
		if !exact(r, schema.InputTokens, w.Input) {
			input = "≈"
		}
		if !exact(r, schema.OutputTokens, w.Output) {
			output = "≈"
		}
	}
	return input, output
}
