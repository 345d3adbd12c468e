package format

import (
	"cmp"
	"math"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// Clocked returns the metric of a name. It has the clock only if it is a time or a rate.
func Clocked(name string, clock schema.Clock) schema.Metric {
	if !schema.Define(name).Timed {
		clock = ""
	}
	return schema.Metric{Name: name, Clock: clock}
}

// Add records the number at n as the metric m, and reports whether it did. Stat
// defaults to single, and Clock to unknown.
func (d *Draft) Add(m schema.Metric, n *tree.Node, unit Unit) bool {
	return d.keep(&m, unit.Convert(n.Num()), unit.Formula, n)
}

// Derive records a figure that a formula gives from what stands at n. A value
// that is not finite stands for a formula that lacked an input.
func (d *Draft) Derive(m schema.Metric, value float64, formula string, n *tree.Node) bool {
	m.Derived = true
	return d.keep(&m, value, formula, n)
}

// keep completes and records a metric. It refuses a time or rate of zero or below, which is never a result.
func (d *Draft) keep(m *schema.Metric, value float64, formula string, n *tree.Node) bool {
	d.Feeds(n, m.Name)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
	case value <= 0 && schema.Define(m.Name).Timed:
		if d.Status != schema.Failed {
			d.Contradict(n, n.Pointer()+" gives "+m.Name+" as "+Short(value)+", which is no measurement and is left out", m.Name)
		}
	case len(d.Metrics) == limits.Figures:
		d.From.Exceed("a run", limits.Figures, "figure")
	default:
		m.Value, m.Formula, m.Pointer, m.Line = value, formula, n.Pointer(), n.Line()
		m.Clock, m.Stat = cmp.Or(m.Clock, schema.ClockUnknown), cmp.Or(m.Stat, schema.StatSingle)
		d.Metrics = append(d.Metrics, *m)
		return true
	}
	return false
}

// AddRepeats records the mean of repeats of one test, with their deviation and their list. One
// repeat has a deviation of 0, which means unknown.
func (d *Draft) AddRepeats(m schema.Metric, mean, deviation, samples *tree.Node, unit Unit) bool {
	for _, v := range samples.Floats() {
		m.Samples = append(m.Samples, unit.Convert(v))
	}
	m.Stat, m.Repeats, m.N = schema.StatMean, true, len(m.Samples)
	if deviation.Num() > 0 {
		m.Spread = []schema.Figure{{Stat: schema.StatStdev, Value: unit.Convert(deviation.Num())}}
	}
	return d.Add(m, mean, unit)
}

// DecodeFromTPOT derives the median decode rate from the median time per token,
// which stands at n. Inverting keeps the middle of a set, but
// the median of a few requests of even count is a mean of two, and is left alone.
func (d *Draft) DecodeFromTPOT(n *tree.Node, unit Unit, requests int) {
	if n.Num() > 0 && (requests%2 == 1 || requests >= 10) {
		m := schema.Metric{Name: schema.DecodeTPS, Stat: schema.StatMedian, Clock: schema.ClockClient, N: requests}
		d.Derive(m, 1/unit.Convert(n.Num()), "1 / median seconds per token", n)
	}
}

// fewSteps is the length of a reply up to which its first token is 1% of it or more.
const fewSteps = 100

// StepShare returns the factor that corrects a decode rate which counts n tokens
// over the n − 1 steps after the first. It is 1 where the difference is below 1%,
// so that the figure stays the one that the tool printed.
func StepShare(tokens float64) float64 {
	if tokens >= 1 && tokens <= fewSteps {
		return (tokens - 1) / tokens
	}
	return 1
}

// DecodeOverSteps records a decode rate that a tool counts as n tokens over the
// n − 1 steps after the first. A reply of one token has none.
func (d *Draft) DecodeOverSteps(m schema.Metric, rate, tokens *tree.Node) {
	switch {
	case rate == nil:
	case tokens.Num() <= 1:
		d.Notes = append(d.Notes, NoteOneToken)
	case StepShare(tokens.Num()) == 1:
		d.Add(m, rate, AsIs)
	default:
		share := StepShare(tokens.Num())
		m.Samples = slices.Clone(m.Samples)
		for i := range m.Samples {
			m.Samples[i] *= share
		}
		d.Derive(m, rate.Num()*share, rate.Key()+" × (n − 1) / n, for n = "+tokens.Text()+" tokens", rate)
		d.Notes = append(d.Notes, "The tool states "+Short(rate.Num())+" tok/s. It counts all "+tokens.Text()+
			" tokens, but the first comes with the prompt, so the decode rate here leaves that one out.")
	}
}

// NoteOneToken says why a run has no decode rate.
const NoteOneToken = "The reply ended with its first token, so it has no decode rate."

// ShortPrompt notes a prompt so short that fixed costs decide its prefill rate.
func (d *Draft) ShortPrompt(tokens *tree.Node) {
	if tokens.Num() < 64 && d.Metric(schema.PrefillTPS) != nil {
		d.Notes = append(d.Notes, "Only "+tokens.Text()+" tokens of the prompt were timed, so its prefill rate says little.")
	}
}

// Positive returns a request's time or rate, or nil for a value that is no measurement.
func Positive(v float64) *float64 {
	if v > 0 && !math.IsInf(v, 0) {
		return &v
	}
	return nil
}
