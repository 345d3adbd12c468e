package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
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
	// maxRoundTokens bounds the prompts of one round, which are all written first.
	maxRoundTokens = 1 << 28
)

// SetWarmup takes what the user stated of the warm-up; nil stands for what they did not.
func (l *Load) SetWarmup(requests *int, limit *time.Duration) error {
	switch {
	case requests != nil && limit != nil:
		return errors.New("give the warm-up a number of requests or a time, not both")
	case requests != nil:
		l.Warmup = *requests
	case limit == nil:
		l.WarmupTime = DefaultWarmupTime
	case *limit <= 0:
		return errors.New("the warm-up time must be above zero; a warm-up of 0 requests sends none")
	default:
		l.WarmupTime = *limit
	}
	return nil
}

// Workloads checks the load, and returns its combinations.
func (l Load) Workloads() ([]record.Workload, error) {
	if err := errors.Join(l.checkRanges(), l.checkCombination()); err != nil {
		return nil, err
	}
	l.fillDefaults()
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
	for i := range all {
		w := &all[i]
		if w.Requests = l.requests(w); int64(w.Requests+w.Warmup)*int64(w.InputTokens+w.Depth) > maxRoundTokens {
			return nil, fmt.Errorf("the prompts of %s come to over %d tokens a round; use fewer requests and more repeats",
				Key(w), maxRoundTokens)
		}
	}
	return all, CheckSize(all, 1)
}

// CheckSize refuses work whose record the archive would refuse, before it is done.
func CheckSize(workloads []record.Workload, arms int) error {
	const perRequest, perRun, spare = 24, 200, 1_000_000
	values := 0.0
	for i := range workloads {
		w := &workloads[i]
		values += float64(arms) * (perRun + float64(w.Planned())*float64(w.OutputTokens+perRequest))
	}
	if values > limits.Values-spare {
		return fmt.Errorf("the record would hold about %.0f timings, and an archive reads %d to a file; split the work over several commands",
			values, limits.Values-spare)
	}
	return nil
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
	l.API, l.Repeats = cmp.Or(l.API, record.Chat), max(l.Repeats, 1)
	if len(l.InputTokens) == 0 && l.Suite == nil {
		l.InputTokens = []int{gaps.DefaultInputTokens}
	}
	if len(l.OutputTokens) == 0 {
		if l.OutputTokens = []int{gaps.DefaultOutputTokens}; l.Suite != nil {
			l.OutputTokens = []int{suiteTokens}
		}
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

func (l *Load) checkRanges() error {
	within := func(name string, low, high int, values ...int) error {
		for _, v := range values {
			if v < low || v > high {
				return fmt.Errorf("%s is %d; it must be from %d to %d", name, v, low, high)
			}
		}
		return nil
	}
	for _, rate := range l.Rates {
		if valid := rate >= 0.001 && rate <= 10_000; !valid {
			return fmt.Errorf("the rate is %g; it must be from 0.001 to 10000 requests a second", rate)
		}
	}
	if t := l.Temperature; t != nil && !(*t >= 0 && *t <= 100) {
		return fmt.Errorf("the temperature is %g; it must be from 0 to 100", *t)
	}
	return cmp.Or(
		within("the input length", 1, maxTokens, l.InputTokens...),
		within("the output length", 1, maxTokens, l.OutputTokens...),
		within("the depth", 0, maxTokens, l.Depths...),
		within("the concurrency", 1, maxConcurrency, l.Concurrency...),
		within("the number of requests", 0, maxRequests, l.Requests),
		within("the warm-up", 0, maxRequests, l.Warmup),
		within("the number of repeats", 0, maxRepeats, l.Repeats),
		within("the number of facts", 0, prompt.MaxFacts, l.Facts),
	)
}

func (l *Load) checkCombination() error {
	deep := slices.ContainsFunc(l.Depths, func(d int) bool { return d > 0 })
	switch {
	case l.API != "" && l.API != record.Chat && l.API != record.Completions:
		return fmt.Errorf("the API is %q; use chat or completions", l.API)
	case len(l.Concurrency) > 0 && len(l.Rates) > 0:
		return errors.New("give a concurrency or a rate, not both: at a fixed rate nothing caps the requests in flight")
	case l.Suite != nil && (len(l.InputTokens) > 0 || deep || l.Requests > 0 || l.Facts > 0 || l.WarmCache):
		return errors.New("a suite decides the prompts and their number, so it takes no input length, depth, requests, facts or warm cache")
	case l.Suite != nil && len(l.Concurrency) > 0 && slices.Max(l.Concurrency) > len(l.Suite.Cases):
		return fmt.Errorf("a suite of %s cannot keep %d users busy", plain.Count(len(l.Suite.Cases), "prompt"), slices.Max(l.Concurrency))
	case l.WarmCache && deep:
		return errors.New("a warm cache holds the whole prompt, so it takes no depth")
	case l.Facts > 0 && slices.Min(lo.CoalesceSliceOrEmpty(l.InputTokens, []int{gaps.DefaultInputTokens})) < l.Facts*tokensPerFact:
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
