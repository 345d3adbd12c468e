package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/prompt"
	"github.com/benchbook/benchbook/schema"
)

const (
	// shortestPrompt stands for "no prompt": it has room for a chat template and a nonce.
	shortestPrompt = 32
	defaultFacts   = 3
)

// remarks collects texts for the user.
type remarks []string

func (d *remarks) add(holds bool, format string, args ...any) {
	if holds {
		*d = append(*d, fmt.Sprintf(format, args...))
	}
}

// Rebuild completes a load with the workload of an archived text run; what the
// load already has wins. The sentences say what is not as it was. The error asks
// for the lengths that neither tells.
func Rebuild(old *schema.Run, load Load) (Load, []string, error) {
	was, d := loadOf(old)
	own := old.Source.Format == record.Name
	if load.Suite != nil {
		name := (&record.Workload{SuiteSHA256: load.Suite.SHA256}).Suite()
		d = nil
		d.add(name != old.Workload.Suite, "The suite %q is not the old run's workload, so the two are not ranked together.", name)
		if limit := old.SettingCount(record.SettingMaxTokens); limit > 0 && load.OutputTokens == nil {
			load.OutputTokens = []int{limit}
		}
	} else if err := load.takePrompts(&was, own); err != nil {
		return load, nil, fmt.Errorf("the run %s does not record how long its requests were; %w", old.ID, err)
	}
	if len(load.Concurrency)+len(load.Rates) == 0 {
		// An offline benchmark may hand over more requests at once than the runner can hold open.
		load.Concurrency, load.Rates = lo.Map(was.Concurrency, func(n, _ int) int { return min(n, maxConcurrency) }), was.Rates
	}
	if own {
		load.API = cmp.Or(load.API, old.Setting(record.SettingAPI))
		load.ExtraBody = cmp.Or(load.ExtraBody, old.Setting(record.SettingExtraBody))
	}
	if t, err := strconv.ParseFloat(old.Setting(record.SettingTemperature), 64); err == nil && load.Temperature == nil {
		load.Temperature = &t
	}
	d.add(own && old.Workload.Suite != "" && load.Suite == nil, "If you have that suite's file, --suite repeats the run exactly.")
	d.add(!own && old.Setting("thinking") == "off" && load.ExtraBody == "",
		`The old run had thinking off. Many servers take --extra-body '{"chat_template_kwargs":{"enable_thinking":false}}' for that.`)

	// What the user has changed takes the new run out of the old one's cohort.
	const unlike = "The %s was %v in the old run, so the two are not like for like."
	changed := func(name string, now, then []int) {
		d.add(load.Suite == nil && then != nil && !lo.Every(then, now), unlike, name, lo.FirstOrEmpty(then))
	}
	changed("input length", load.InputTokens, was.InputTokens)
	changed("output length", load.OutputTokens, was.OutputTokens)
	changed("depth", load.Depths, was.Depths)
	if !lo.Every(was.Concurrency, load.Concurrency) || !lo.Every(was.Rates, load.Rates) {
		d.add(was.Rates == nil, unlike, "concurrency", lo.FirstOrEmpty(was.Concurrency))
		d.add(was.Rates != nil, unlike, "rate", lo.FirstOrEmpty(was.Rates))
	}
	return load, d, nil
}

// takePrompts fills in the lengths and the number of the prompts. Own marks an old run of the runner's.
func (l *Load) takePrompts(was *Load, own bool) error {
	l.InputTokens = lo.CoalesceSliceOrEmpty(l.InputTokens, was.InputTokens)
	l.OutputTokens = lo.CoalesceSliceOrEmpty(l.OutputTokens, was.OutputTokens)
	var lacking remarks
	lacking.add(len(l.InputTokens) == 0, "--input-tokens")
	lacking.add(len(l.OutputTokens) == 0, "--output-tokens")
	if lacking != nil {
		return fmt.Errorf("give %s", strings.Join(lacking, " and "))
	}
	l.Depths, l.WarmCache = lo.CoalesceSliceOrEmpty(l.Depths, was.Depths), l.WarmCache || was.WarmCache
	// One request, as in a tool's log, gives no spread, so the default applies.
	if was.Requests > 1 || own {
		l.Requests = cmp.Or(l.Requests, min(was.Requests, maxRequests))
	}
	l.Facts = cmp.Or(l.Facts, min(was.Facts, prompt.MaxFacts, slices.Min(l.InputTokens)/tokensPerFact))
	return nil
}

// loadOf returns as much of a text run's workload as a server can be asked for, with one
// value in each list that the run tells. Without nominal lengths it takes the measured medians.
func loadOf(run *schema.Run) (l Load, d remarks) {
	w := &run.Workload
	l = Load{Requests: gaps.RequestCount(run), Depths: []int{lo.FromPtr(w.Depth)}, WarmCache: w.Cache == schema.CacheWarm}
	input, output := gaps.Lengths(run)
	if input != nil {
		l.InputTokens = []int{cmp.Or(*input, shortestPrompt)}
		d.add(*input == 0, "The old test had no prompt; a server needs one, and gets %d tokens.", shortestPrompt)
	}
	if output != nil {
		l.OutputTokens = []int{cmp.Or(*output, 1)}
		d.add(*output == 0, "The old test generated nothing; a server is asked for one token.")
	}
	measured := w.Measured || (w.InputTokens == nil && input != nil) || (w.OutputTokens == nil && output != nil)
	d.add(measured && l.Requests != 1, "The old requests varied in length; every new one has their typical length.")

	rate, users := lo.FromPtr(w.Rate), lo.FromPtr(w.Concurrency)
	switch {
	case w.Ramp != schema.Ramp{} && w.Rate == nil:
		rate, users = w.Ramp.End, 1
		d = append(d, "The old run raised its rate as it went; the new one keeps its load fixed, and the two are not ranked together.")
	case rate > 0:
		d.add(w.Concurrency != nil, "The old run also capped its concurrency at %d; a fixed rate has no cap here.", users)
	default:
		d.add(users <= 0, "The old run does not state its concurrency; 1 is assumed.")
	}
	if rate > 0 {
		l.Rates = []float64{rate}
	} else {
		l.Concurrency = []int{max(users, 1)}
	}

	scores := lo.Filter(run.Metrics, func(m schema.Metric, _ int) bool { return m.Name == schema.Quality && m.Case == "" })
	for _, m := range lo.UniqBy(scores, func(m schema.Metric) string { return m.Suite }) {
		if !strings.Contains(m.Suite, "hidden-facts") {
			d = append(d, fmt.Sprintf("The quality suite %q is not in the archive, so its score cannot be repeated.", m.Suite))
			continue
		}
		if l.Facts = defaultFacts; l.Requests > 0 && m.N >= l.Requests {
			l.Facts = m.N / l.Requests
		}
		d.add(m.Suite != record.FactsSuite,
			"The facts of the suite %q are not in the archive. Our own are hidden instead, and the two scores are not ranked together.",
			m.Suite)
	}
	d.add(w.Suite != "", "The prompts of the suite %q are not in the archive, so generated text stands in for them.", w.Suite)
	d.add(w.Dataset != "",
		"The old prompts came from the dataset %q. Generated text stands in for them, and the two runs are not ranked together.", w.Dataset)
	d.add(w.Cache != "" && !l.WarmCache,
		"The old run was a step of its tool's own test of the prefix cache, so the two are not ranked together.")
	if m := cmp.Or(run.Metric(schema.DecodeTPS), run.Metric(schema.PrefillTPS)); m != nil {
		d.add(m.Clock != schema.ClockClient, "The old run was timed on the %s clock, and the new one is timed on the client's.", m.Clock)
	}
	return l, d
}
