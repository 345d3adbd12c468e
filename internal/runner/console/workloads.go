package console

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
)

// Workloads says what would be measured.
func Workloads(workloads []record.Workload) string {
	return Lines(lo.Map(workloads, func(w record.Workload, _ int) string { return runner.Key(&w) + ": " + describe(&w) })...)
}

func describe(w *record.Workload) string {
	var parts []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(w.Rate == 0, "%s", plain.Count(w.Concurrency, "user"))
	add(w.Rate > 0, "%g requests a second", w.Rate)
	add(w.Suite() == "", "%d tokens in, %d out", w.InputTokens, w.OutputTokens)
	add(w.Suite() != "", "the suite's prompts, at most %d tokens out", w.OutputTokens)
	add(w.Depth > 0, "after %d cached", w.Depth)
	add(w.WarmCache, "warm cache")
	add(w.Facts > 0, "%s in each prompt", plain.Count(w.Facts, "hidden fact"))
	warmup := fmt.Sprintf("%d to warm up", w.Warmup)
	if w.WarmupLimitS > 0 {
		warmup = fmt.Sprintf("warming up at that load until steady or for %g s", w.WarmupLimitS)
	}
	return fmt.Sprintf("%s; %s of %s after %s; %s API",
		strings.Join(parts, ", "), plain.Count(w.Repeats, "round"), plain.Count(w.Requests, "request"), warmup, w.API)
}
