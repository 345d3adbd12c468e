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
	unlike         = "The %s was %v in the old run, so the two are not like for like."
)

// remarks collects texts for the user.
type remarks []string

func (d *remarks) add(holds bool, format string, args ...any) {
	if holds {
		*d = append(*d, fmt.Sprintf(format, args...))
	}
}

// keep gives an empty list the old run's value. Any other takes the new run out of the old one's cohort.
func keep[T comparable](d *remarks, name string, list *[]T, old T) {
	d.add(len(lo.Without(*list, old)) > 0, unlike, name, old)
	*list = lo.CoalesceSliceOrEmpty(*list, []T{old})
}

// Repeat completes the load with as much of a text run's workload as a server can be asked for; what the
// load already has wins. The sentences say what is not as it was. The error asks for the lengths that neither tells.
func (l *Load) Repeat(old *schema.Run) ([]string, error) {
	var d remarks
	w, own := &old.Workload, old.Source.Format == record.Name
	if l.Suite != nil {
		name := (&record.Workload{SuiteSHA256: l.Suite.SHA256}).Suite()
		d.add(name != w.Suite, "The suite %q is not the old run's workload, so the two are not ranked together.", name)
		if limit := old.SettingCount(record.SettingMaxTokens); limit > 0 && l.OutputTokens == nil {
			l.OutputTokens = []int{limit}
		}
	} else if err := l.repeatPrompts(old, &d); err != nil {
		return nil, err
	}
	l.repeatLoad(w, &d)
	if own {
		l.API, l.ExtraBody = cmp.Or(l.API, old.Setting(record.SettingAPI)), cmp.Or(l.ExtraBody, old.Setting(record.SettingExtraBody))
	}
	if t, err := strconv.ParseFloat(old.Setting(record.SettingTemperature), 64); err == nil && l.Temperature == nil {
		l.Temperature = &t
	}
	d.add(own && w.Suite != "" && l.Suite == nil, "If you have that suite's file, --suite repeats the run exactly.")
	d.add(!own && old.Setting("thinking") == "off" && l.ExtraBody == "",
		`The old run had thinking off. Many servers take --extra-body '{"chat_template_kwargs":{"enable_thinking":false}}' for that.`)
	if m := cmp.Or(old.Metric(schema.DecodeTPS), old.Metric(schema.PrefillTPS)); m != nil {
		d.add(m.Clock != schema.ClockClient, "The old run was timed on the %s clock, and the new one is timed on the client's.", m.Clock)
	}
	return d, nil
}

// repeatPrompts takes the lengths, the number and the facts of the prompts. Without nominal lengths it takes the measured medians.
func (l *Load) repeatPrompts(old *schema.Run, d *remarks) error {
	w, requests := &old.Workload, gaps.RequestCount(old)
	input, output := gaps.Lengths(old)
	if input != nil {
		keep(d, "input length", &l.InputTokens, cmp.Or(*input, shortestPrompt))
		d.add(*input == 0, "The old test had no prompt; a server needs one, and gets %d tokens.", shortestPrompt)
	}
	if output != nil {
		keep(d, "output length", &l.OutputTokens, cmp.Or(*output, 1))
		d.add(*output == 0, "The old test generated nothing; a server is asked for one token.")
	}
	if len(l.InputTokens) == 0 || len(l.OutputTokens) == 0 {
		return fmt.Errorf("the run %s does not record how long its requests were; give --input-tokens and --output-tokens", old.ID)
	}
	measured := w.Measured || (w.InputTokens == nil && input != nil) || (w.OutputTokens == nil && output != nil)
	d.add(measured && requests != 1, "The old requests varied in length; every new one has their typical length.")
	keep(d, "depth", &l.Depths, lo.FromPtr(w.Depth))
	l.WarmCache = l.WarmCache || w.Cache == schema.CacheWarm
	if requests > 1 || old.Source.Format == record.Name { // One request, as in a tool's log, gives no spread.
		l.Requests = cmp.Or(l.Requests, min(requests, maxRequests))
	}

	scores := lo.Filter(old.Metrics, func(m schema.Metric, _ int) bool { return m.Name == schema.Quality && m.Case == "" })
	for _, m := range lo.UniqBy(scores, func(m schema.Metric) string { return m.Suite }) {
		d.add(m.Suite != record.FactsSuite, "The quality suite %q is not in the archive, so no new score is ranked with its score.", m.Suite)
		if strings.Contains(m.Suite, "hidden-facts") {
			facts := defaultFacts
			if requests > 0 && m.N >= requests {
				facts = m.N / requests
			}
			l.Facts = cmp.Or(l.Facts, min(facts, prompt.MaxFacts, slices.Min(l.InputTokens)/tokensPerFact))
		}
	}
	d.add(w.Suite != "", "The prompts of the suite %q are not in the archive, so generated text stands in for them.", w.Suite)
	d.add(w.Dataset != "",
		"The old prompts came from the dataset %q. Generated text stands in for them, and the two runs are not ranked together.", w.Dataset)
	d.add(w.Cache != "" && w.Cache != schema.CacheWarm,
		"The old run was a step of its tool's own test of the prefix cache, so the two are not ranked together.")
	return nil
}

// repeatLoad takes the users or the rate.
func (l *Load) repeatLoad(w *schema.Workload, d *remarks) {
	rate, users := cmp.Or(lo.FromPtr(w.Rate), w.Ramp.End), lo.FromPtr(w.Concurrency)
	d.add(w.Ramp != schema.Ramp{} && w.Rate == nil,
		"The old run raised its rate as it went; the new one keeps its load fixed, and the two are not ranked together.")
	d.add(rate > 0 && users > 0, "The old run also capped its concurrency at %d; a fixed rate has no cap here.", users)
	d.add(rate <= 0 && users <= 0, "The old run does not state its concurrency; 1 is assumed.")
	switch open := len(l.Concurrency)+len(l.Rates) == 0; {
	case open && rate > 0:
		l.Rates = []float64{rate}
	case open: // An offline benchmark may hand over more requests at once than the runner can hold open.
		l.Concurrency = []int{min(max(users, 1), maxConcurrency)}
	}
	d.add(rate > 0 && !slices.Equal(l.Rates, []float64{rate}), unlike, "rate", rate)
	d.add(rate <= 0 && !slices.Equal(l.Concurrency, []int{max(users, 1)}), unlike, "concurrency", max(users, 1))
}
