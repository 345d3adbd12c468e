package runner

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// A Job is what one command measures on each of its servers.
type Job struct {
	Workloads []record.Workload
	Suite     *prompt.Suite
	Seed      int64
}

// Key names a workload within a record, such as "p512-o128-c4".
func Key(w *record.Workload) string {
	key := cmp.Or(w.Suite(), "p"+strconv.Itoa(w.InputTokens)) + "-o" + strconv.Itoa(w.OutputTokens)
	if w.Depth > 0 {
		key += "-d" + strconv.Itoa(w.Depth)
	}
	if w.Rate > 0 {
		return key + "-r" + strconv.FormatFloat(w.Rate, 'f', -1, 64)
	}
	return key + "-c" + strconv.Itoa(w.Concurrency)
}

// String says what would be measured, with a line for each workload.
func (j *Job) String() string {
	var parts remarks
	for _, w := range j.Workloads {
		parts.add(true, "%s: ", Key(&w))
		parts.add(w.Rate == 0, "%s", plain.Count(w.Concurrency, "user"))
		parts.add(w.Rate > 0, "%g requests a second", w.Rate)
		parts.add(j.Suite == nil, ", %d tokens in, %d out", w.InputTokens, w.OutputTokens)
		parts.add(j.Suite != nil, ", the suite's prompts, at most %d tokens out", w.OutputTokens)
		parts.add(w.Depth > 0, ", after %d cached", w.Depth)
		parts.add(w.WarmCache, ", warm cache")
		parts.add(w.Facts > 0, ", %s in each prompt", plain.Count(w.Facts, "hidden fact"))
		parts.add(true, "; %s of %s after ", plain.Count(w.Repeats, "round"), plain.Count(w.Requests, "request"))
		parts.add(w.WarmupLimitS == 0, "%d to warm up", w.Warmup)
		parts.add(w.WarmupLimitS > 0, "warming up at that load until steady or for %g s", w.WarmupLimitS)
		parts.add(true, "; %s API\n", w.API)
	}
	return strings.Join(parts, "")
}
