package runner

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/prompt"
	"github.com/benchbook/benchbook/internal/secret"
)

// A Load is the workloads that a user asks for: every combination of its lists.
// An empty list and a zero stand for the default, but for the warm-up: without Warmup
// and WarmupTime there is none.
type Load struct {
	API                       string
	InputTokens, OutputTokens []int
	Depths, Concurrency       []int
	Rates                     []float64
	Requests, Warmup, Repeats int
	WarmupTime                time.Duration
	WarmCache                 bool
	Facts                     int
	suiteFile                 string
	Suite                     *prompt.Suite
	Temperature               *float64
	ExtraBody                 string
}

// Defaults, and limits well above real use.
const (
	// Six samples are the fewest that give a median a 95% interval.
	defaultRequests = 6
	suiteTokens     = 1024
	tokensPerFact   = 64

	maxTokens      = 1 << 22
	maxConcurrency = 1 << 14
	maxRequests    = 1 << 17
	maxRepeats     = 1000
	maxWorkloads   = 10_000
	// maxValues leaves room for what a record holds besides its timings.
	maxValues = limits.Values - 1_000_000
	// maxRoundTokens bounds the prompts of one round, which are all written first.
	maxRoundTokens = 1 << 28
)

// Job checks the load, and returns its combinations. It refuses work whose record, on that
// many servers, the archive would refuse.
func (l Load) Job(servers int) (*Job, error) {
	l.fillDefaults()
	if err := errors.Join(l.checkRanges(), l.checkCombination()); err != nil {
		return nil, err
	}
	base := record.Workload{
		API: l.API, Warmup: l.Warmup, WarmupLimitS: l.WarmupTime.Seconds(), Repeats: l.Repeats,
		WarmCache: l.WarmCache, Facts: l.Facts, Temperature: l.Temperature, ExtraBody: l.ExtraBody,
	}
	if l.Suite != nil {
		base.SuiteSHA256 = l.Suite.SHA256
	}
	all := []record.Workload{base}
	all = cross(all, l.InputTokens, func(w *record.Workload, n int) { w.InputTokens = n })
	all = cross(all, l.OutputTokens, func(w *record.Workload, n int) { w.OutputTokens = n })
	all = cross(all, l.Depths, func(w *record.Workload, n int) { w.Depth = n })
	all = cross(all, l.Concurrency, func(w *record.Workload, n int) { w.Concurrency = n })
	all = cross(all, l.Rates, func(w *record.Workload, rate float64) { w.Rate = rate })
	if len(all) > maxWorkloads {
		return nil, fmt.Errorf("the lists make more than %d workloads", maxWorkloads)
	}
	values := 0.0
	for i := range all {
		w := &all[i]
		if w.Requests = l.requests(w); int64(w.Requests+w.Warmup)*int64(w.InputTokens+w.Depth) > maxRoundTokens {
			return nil, fmt.Errorf("the prompts of %s come to over %d tokens a round; use fewer requests and more repeats", Key(w), maxRoundTokens)
		}
		const perRequest, perRun = 24, 200
		values += float64(servers) * (perRun + float64(w.Planned())*float64(w.OutputTokens+perRequest))
	}
	if values > maxValues {
		return nil, fmt.Errorf("the record would hold about %.0f timings, and an archive reads %d to a file; "+
			"split the work over several commands", values, maxValues)
	}
	return &Job{Workloads: all, Suite: l.Suite}, nil
}

// cross multiplies workloads by values. It stops just past maxWorkloads.
func cross[T comparable](all []record.Workload, values []T, set func(*record.Workload, T)) []record.Workload {
	if values = lo.Uniq(values); len(values) == 0 {
		return all
	}
	all = lo.Slice(all, 0, maxWorkloads/len(values)+1)
	return lo.CrossJoinBy2(all, values, func(w record.Workload, v T) record.Workload {
		set(&w, v)
		return w
	})
}

func (l *Load) fillDefaults() {
	l.API, l.Repeats = cmp.Or(l.API, record.Chat), cmp.Or(l.Repeats, 1)
	if l.Suite == nil {
		l.InputTokens = lo.CoalesceSliceOrEmpty(l.InputTokens, []int{gaps.DefaultInputTokens})
		l.OutputTokens = lo.CoalesceSliceOrEmpty(l.OutputTokens, []int{gaps.DefaultOutputTokens})
	} else if len(l.OutputTokens) == 0 {
		l.OutputTokens = []int{suiteTokens}
	}
	if len(l.Concurrency)+len(l.Rates) == 0 {
		l.Concurrency = []int{1}
	}
	if l.Temperature == nil && (l.Suite != nil || l.Facts > 0) {
		l.Temperature = new(0.0)
	}
}

// requests returns the timed requests of a round. Every user gets at least one, or
// the stated concurrency would not be reached.
func (l *Load) requests(w *record.Workload) int {
	switch {
	case l.Suite != nil:
		return len(l.Suite.Cases)
	case l.Requests > 0:
		return max(l.Requests, w.Concurrency)
	case w.Rate > 0:
		const seconds = 10
		return max(defaultRequests, int(w.Rate*seconds))
	}
	return w.Concurrency * max(2, (defaultRequests+w.Concurrency-1)/w.Concurrency)
}

// within checks the range of values. NaN is in none.
func within[T int | float64](name string, low, high T, values ...T) error {
	for _, v := range values {
		if valid := v >= low && v <= high; !valid {
			return fmt.Errorf("the %s is %v; it must be from %v to %v", name, v, low, high)
		}
	}
	return nil
}

func (l *Load) checkRanges() error {
	return cmp.Or(
		within("rate", 0.001, 10_000, l.Rates...),
		within("temperature", 0, 100, lo.FromPtr(l.Temperature)),
		within("input length", 1, maxTokens, l.InputTokens...),
		within("output length", 1, maxTokens, l.OutputTokens...),
		within("depth", 0, maxTokens, l.Depths...),
		within("concurrency", 1, maxConcurrency, l.Concurrency...),
		within("number of requests", 0, maxRequests, l.Requests),
		within("warm-up", 0, maxRequests, l.Warmup),
		within("number of repeats", 1, maxRepeats, l.Repeats),
		within("number of facts", 0, prompt.MaxFacts, l.Facts),
	)
}

func (l *Load) checkCombination() error {
	deep := lo.Max(l.Depths) > 0
	switch {
	case l.API != record.Chat && l.API != record.Completions:
		return fmt.Errorf("the API is %q; use chat or completions", l.API)
	case len(l.Concurrency) > 0 && len(l.Rates) > 0:
		return errors.New("give a concurrency or a rate, not both: at a fixed rate nothing caps the requests in flight")
	case l.Suite != nil && (len(l.InputTokens) > 0 || deep || l.Requests > 0 || l.Facts > 0 || l.WarmCache):
		return errors.New("a suite decides the prompts and their number, so it takes no input length, depth, requests, facts or warm cache")
	case l.Suite != nil && lo.Max(l.Concurrency) > len(l.Suite.Cases):
		return fmt.Errorf("a suite of %s cannot keep %d users busy", plain.Count(len(l.Suite.Cases), "prompt"), lo.Max(l.Concurrency))
	case l.WarmCache && deep:
		return errors.New("a warm cache holds the whole prompt, so it takes no depth")
	case l.Facts > 0 && lo.Min(l.InputTokens) < l.Facts*tokensPerFact:
		return fmt.Errorf("hiding %s needs an input length of at least %d", plain.Count(l.Facts, "fact"), l.Facts*tokensPerFact)
	}
	return checkExtraBody(l.ExtraBody)
}

// checkExtraBody checks what the user adds to each request. It may not change what
// the workload states, and since it is recorded it may hold no credential.
func checkExtraBody(body string) error {
	var members map[string]jsontext.Value
	if body != "" && json.Unmarshal([]byte(body), &members) != nil {
		return errors.New(`the extra body must be a JSON object, such as {"top_k": 20}`)
	}
	for _, name := range []string{"model", "messages", "prompt", "stream", "max_tokens", "max_completion_tokens", "n", "temperature"} {
		if _, set := members[name]; set {
			return fmt.Errorf("the extra body may not set %q, which the workload decides", name)
		}
	}
	if len(secret.Scan([]byte(body))) > 0 {
		return errors.New("the extra body is recorded, so it may hold no credential")
	}
	return nil
}
