package export

import (
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

type namedFact struct {
	name string
	*schema.Fact
}

func facts(r *schema.Run) [8]namedFact {
	return [...]namedFact{
		{"hardware", &r.Hardware}, {"accelerator", &r.Accelerator}, {"model", &r.Model}, {"quant", &r.Quant},
		{"engine", &r.Engine}, {"engine_version", &r.EngineVersion}, {"backend", &r.Backend}, {"date", &r.Date},
	}
}

func (t *text) run(r *schema.Run) {
	t.string("id", r.ID)
	t.string("url", layout.RunURL(r.ID, r.Key))
	t.known("label", r.Label)
	t.source(r.Source)
	for _, f := range facts(r) {
		t.known(f.name, f.Value)
	}
	t.string("status", string(r.Status))
	t.known("status_text", r.StatusText)
	t.workload(&r.Workload)
	t.raw("settings", "{")
	for _, s := range r.Settings {
		t.string("", s.Name)
		t.end(':')
		t.quote(s.Value)
	}
	t.end('}')
	t.provenance(r)
	t.known("study", r.Study)
	t.known("arm", r.Arm)
	t.known("duplicate_of", r.DuplicateOf)
	t.known("superseded_by", r.SupersededBy)
	t.known("remeasures", r.Remeasures)
	t.metrics(r.Metrics)
	t.requests(r.Requests)
	t.gates(r.Gates)
	t.details("details", r.Details)
	t.strings("notes", r.Notes)
	t.end('}')
}

// provenance writes the original spellings, and which facts are not the file's.
func (t *text) provenance(r *schema.Run) {
	t.raw("spellings", "{")
	for _, f := range facts(r) {
		if f.Spelling != f.Value {
			t.given(f.name, f.Spelling)
		}
	}
	t.end('}')
	t.raw("from_sidecar", "[")
	for _, f := range facts(r) {
		if f.From != schema.FromFile {
			t.string("", f.name)
		}
	}
	for _, s := range r.Settings {
		if s.From != schema.FromFile {
			t.string("", "settings."+s.Name)
		}
	}
	if r.Workload.Stated {
		t.string("", "workload")
	}
	t.end(']')
}

func (t *text) source(s schema.Source) {
	t.raw("source", "{")
	t.string("file", s.File)
	t.string("format", s.Format)
	t.string("pointer", s.Pointer)
	t.count("line", s.Line)
	t.end('}')
}

func (t *text) workload(w *schema.Workload) {
	t.raw("workload", "{")
	t.string("task", string(w.Task))
	t.known("suite", w.Suite)
	t.known("dataset", w.Dataset)
	t.optionalInt("input_tokens", w.InputTokens)
	t.optionalInt("output_tokens", w.OutputTokens)
	t.bool("measured_lengths", w.Measured)
	t.optionalInt("depth", w.Depth)
	t.optionalInt("concurrency", w.Concurrency)
	t.optionalFloat("rate", w.Rate)
	t.end('}')
}

func (t *text) metrics(metrics []schema.Metric) {
	t.raw("metrics", "[")
	for i := range metrics {
		m := &metrics[i]
		t.raw("", "{")
		t.word("name", m.Name)
		t.word("stat", m.Stat)
		t.known("case", m.Case)
		t.word("clock", string(m.Clock))
		t.float("value", m.Value)
		t.word("unit", schema.Define(m.Name).Unit)
		t.count("n", m.N)
		t.string("pointer", m.Pointer)
		t.count("line", m.Line)
		t.known("cohort", m.Cohort)
		t.count("rank", m.Rank)
		t.given("suite", m.Suite)
		if m.N > 0 && (m.Name == schema.Quality || m.Name == schema.Success) {
			t.int("passed", m.Passed)
		}
		t.given("formula", m.Formula)
		t.given("taint", string(m.Taint))
		t.spread(m)
		t.end('}')
	}
	t.end(']')
}

func (t *text) spread(m *schema.Metric) {
	if len(m.Spread) > 0 {
		t.raw("spread", "{")
		for _, f := range m.Spread {
			t.float(f.Stat, f.Value)
		}
		t.end('}')
	}
	if len(m.Samples) > 0 {
		t.raw("samples", "[")
		for _, v := range m.Samples {
			t.float("", v)
		}
		t.end(']')
	}
}

func (t *text) requests(requests []schema.Request) {
	t.raw("requests", "[")
	for i := range requests {
		r := &requests[i]
		t.raw("", "{")
		t.known("label", r.Label)
		t.bool("failed", r.Failed)
		t.optionalFloat("start_s", r.StartS)
		t.optionalFloat("ttft_s", r.TTFTS)
		t.optionalFloat("e2e_s", r.E2ES)
		t.optionalFloat("decode_tps", r.DecodeTPS)
		t.optionalInt("input_tokens", r.InputTokens)
		t.optionalInt("output_tokens", r.OutputTokens)
		t.optionalInt("cached_tokens", r.CachedTokens)
		if r.ChecksTotal > 0 {
			t.int("checks_passed", r.ChecksPassed)
			t.int("checks_total", r.ChecksTotal)
		}
		t.string("pointer", r.Pointer)
		t.end('}')
	}
	t.end(']')
}

func (t *text) gates(gates []schema.Gate) {
	t.raw("gates", "[")
	for _, g := range gates {
		t.raw("", "{")
		t.string("name", g.Name)
		t.bool("met", g.Met)
		t.known("observed", g.Observed)
		t.string("pointer", g.Pointer)
		t.end('}')
	}
	t.end(']')
}

func (t *text) details(name string, details []schema.Detail) {
	t.raw(name, "[")
	for _, d := range details {
		t.raw("", "{")
		t.string("name", d.Name)
		t.string("value", d.Value)
		t.string("pointer", d.Pointer)
		t.end('}')
	}
	t.end(']')
}
