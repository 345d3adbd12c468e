package runner

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// defaultWarmupTime is how long a warm-up goes on starting waves. The longest stall
// seen, on an H200 that met 16 users for the first time, took 19 s.
const defaultWarmupTime = time.Minute

// Flags returns the flags that state the load, which are also the keys of a plan's workload.
// TakeFlags must follow once they are set.
func (l *Load) Flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("workload", pflag.ContinueOnError)
	f.SortFlags = false
	f.IntSliceVar(&l.InputTokens, "input-tokens", nil, "`LIST` of prompt lengths, with the chat template, such as 512,4096")
	f.IntSliceVar(&l.OutputTokens, "output-tokens", nil, "`LIST` of reply lengths")
	f.IntSliceVar(&l.Depths, "depth", nil, "`LIST` of how many tokens are in the cache before the prompt")
	f.IntSliceVar(&l.Concurrency, "concurrency", nil, "`LIST` of how many users there are, each sending a request when its last has ended")
	f.Float64SliceVar(&l.Rates, "rate", nil, "`LIST` of requests a second on a fixed schedule, in place of users")
	f.Lookup("rate").DefValue = "" // Keeps "(default [])" out of the help.
	f.IntVar(&l.Requests, "requests", 0, "`N` timed requests in a round, and at least one for each user")
	f.IntVar(&l.Warmup, "warmup", 0, "`N` untimed requests before each round (default: waves at the load until two agree)")
	f.DurationVar(&l.WarmupTime, "warmup-time", defaultWarmupTime, "start no further wave of the warm-up after this long")
	f.IntVar(&l.Repeats, "repeats", 1, "`N` rounds of each workload")
	f.StringVar(&l.API, "api", "", "the `API` to call: chat (the default) or completions")
	f.BoolVar(&l.WarmCache, "warm-cache", false, "repeat prompts that are already cached")
	f.IntVar(&l.Facts, "facts", 0, "hide `N` facts in each prompt, and score their recall")
	f.StringVar(&l.suiteFile, "suite", "", "send the prompts of this JSON-lines `FILE`, and score its checks")
	l.Temperature = f.Float64("temperature", 0, "sample at `T` (default: the server's, which is 1 on Ollama, and 0 when scoring)")
	f.StringVar(&l.ExtraBody, "extra-body", "", "add this `JSON` object's members to every request; null removes one")
	return f
}

// TakeFlags settles what depends on whether a flag was set at all.
func (l *Load) TakeFlags(f *pflag.FlagSet) error {
	if !f.Changed("temperature") {
		l.Temperature = nil
	}
	switch {
	case f.Changed("warmup") && f.Changed("warmup-time"):
		return errors.New("give the warm-up a number of requests or a time, not both")
	case l.WarmupTime <= 0:
		return errors.New("the warm-up time must be above zero; a warm-up of 0 requests sends none")
	case f.Changed("warmup"):
		l.WarmupTime = 0
	}
	return nil
}

// ReadSuite reads the suite, if a flag names one. A relative path starts in dir.
func (l *Load) ReadSuite(dir string) error {
	if l.suiteFile == "" {
		return nil
	}
	if !filepath.IsAbs(l.suiteFile) {
		l.suiteFile = filepath.Join(dir, l.suiteFile)
	}
	data, err := limits.ReadFile(l.suiteFile, limits.FileBytes)
	if err == nil {
		l.Suite, err = prompt.ParseSuite(l.suiteFile, data)
	}
	return err
}
