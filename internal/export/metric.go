package export

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchbook/benchbook/schema"
)

func (e *encoder) metric(m schema.Metric) {
	e.key("name").text(m.Name)
	e.key("stat").text(m.Stat)
	e.key("case").textOrNull(m.Case)
	e.key("clock").text(string(m.Clock))
	if m.ClockFrom != schema.FromFile {
		e.key("clock_origin").text(m.ClockFrom.String())
	}
	e.key("value").number(m.Value)
	e.key("unit").text(schema.Define(m.Name).Unit)
	e.key("n").count(m.N)
	e.textIfAny("file", m.File)
	e.key("pointer").text(m.Pointer)
	e.key("line").count(m.Line)
	e.key("cohort").textOrNull(m.Cohort)
	e.key("rank").count(m.Rank)
	e.textIfAny("suite", m.Suite)
	if m.N > 0 && (m.Name == schema.Quality || m.Name == schema.Success) {
		e.key("passed").integer(m.Passed)
	}
	e.textIfAny("formula", m.Formula)
	e.textIfAny("taint", string(m.Taint))
	if len(m.Spread) > 0 {
		e.key("spread").object(func() {
			for i, f := range m.Spread {
				if !slices.ContainsFunc(m.Spread[:i], func(earlier schema.Figure) bool { return earlier.Stat == f.Stat }) {
					e.userKey(f.Stat).number(f.Value)
				}
			}
		})
	}
	if len(m.Samples) > 0 {
		values(e.key("samples"), m.Samples, e.number)
	}
}

func (e *encoder) request(r schema.Request) {
	e.key("label").textOrNull(r.Label)
	e.key("failed").boolean(r.Failed)
	optional(e.key("start_s"), r.StartS)
	optional(e.key("ttft_s"), r.TTFTS)
	optional(e.key("e2e_s"), r.E2ES)
	optional(e.key("decode_tps"), r.DecodeTPS)
	optional(e.key("input_tokens"), r.InputTokens)
	optional(e.key("output_tokens"), r.OutputTokens)
	optional(e.key("cached_tokens"), r.CachedTokens)
	if r.ChecksTotal > 0 {
		e.key("checks_passed").integer(r.ChecksPassed)
		e.key("checks_total").integer(r.ChecksTotal)
	}
	e.key("pointer").text(r.Pointer)
}

func (e *encoder) gate(g schema.Gate) {
	e.key("name").text(g.Name).key("met").boolean(g.Met).key("observed").textOrNull(g.Observed).key("pointer").text(g.Pointer)
}

func (e *encoder) telemetry(t *schema.Telemetry) {
	e.key("file").text(t.File)
	e.key("samples").integer(t.Samples)
	e.key("gpus").integer(t.GPUs)
	e.key("seconds").numberOrNull(t.Seconds)
	e.key("runs").integer(t.Runs)
	e.key("caveat").textOrNull(t.Caveat)
}

// Bandwidth returns a run's share of its physical limit as the export has it, or null where that is unknown.
func Bandwidth(r *schema.Run) jsontext.Value { return new(encoder).bandwidth(r).buf }

func (e *encoder) bandwidth(r *schema.Run) *encoder {
	b, share := r.Bandwidth, r.DerivedMetric(schema.BandwidthShare)
	return e.objectOrNull(share != nil, func() {
		e.key("share_pct").number(share.Value)
		e.key("limit_tps").number(b.LimitTPS())
		e.key("gb_per_s").number(b.GBPerS)
		e.key("bytes_per_token").number(b.BytesPerToken)
		e.key("basis").text(b.Basis())
		e.key("at_least").boolean(b.AtLeast)
		e.key("sparse").boolean(b.Sparse)
	})
}
