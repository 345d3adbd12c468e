// Package export writes an archive's runs as JSON or CSV. It prints the cohorts
// and ranks that the runs have, so they are ranked first.
package export

import (
	"io"

	"github.com/benchbook/benchbook/internal/urls"
	"github.com/benchbook/benchbook/schema"
)

// flushAt is how much is gathered before it is written.
const flushAt = 256 << 10

// JSON writes the format benchbook-export/1, with one run on each line.
func JSON(w io.Writer, archive *schema.Archive) error {
	t := append(make(text, 0, 2*flushAt), `{"format":"benchbook-export/1","runs":[`...)
	for i, r := range archive.Runs {
		t.line(i)
		t.run(r)
		if len(t) >= flushAt {
			if _, err := w.Write(t); err != nil {
				return err
			}
			t = t[:0]
		}
	}
	t = append(t, "\n],\"studies\":["...)
	for i, s := range archive.Studies {
		t.line(i)
		t.study(s)
	}
	t = append(t, "\n],\"files\":["...)
	for i, f := range archive.Files {
		t.line(i)
		t.file(f)
	}
	t = append(t, "\n],\"machines\":["...)
	for i, m := range archive.Machines {
		t.line(i)
		t.string("name", m.Name)
		t.details("spec", m.Spec)
		t.end('}')
	}
	_, err := w.Write(append(t, "\n]}\n"...))
	return err
}

// line starts the object that is an array's i-th element, on a line of its own.
func (t *text) line(i int) {
	if i > 0 {
		*t = append(*t, ',')
	}
	*t = append(*t, '\n', '{')
}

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
	t.string("url", urls.Run(r.ID, r.Key))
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

func (t *text) study(s *schema.Study) {
	t.string("id", s.ID)
	t.string("url", urls.Study(s.ID))
	t.string("title", s.Title)
	t.known("baseline", s.Baseline)
	t.raw("arms", "[")
	for _, arm := range s.Arms {
		t.raw("", "{")
		t.string("name", arm.Name)
		t.string("file", arm.File)
		t.metrics(arm.Metrics)
		t.gates(arm.Gates)
		t.details("details", arm.Details)
		t.end('}')
	}
	t.end(']')
	t.raw("claims", "[")
	for _, c := range s.Claims {
		t.raw("", "{")
		t.known("run", c.Run)
		t.known("against", c.Against)
		t.string("metric", c.Metric)
		t.string("stat", c.Stat)
		t.float("speedup", c.Speedup)
		if c.Value != 0 {
			t.float("value", c.Value)
			t.float("reference", c.Reference)
		}
		t.bool("headline", c.Headline)
		t.known("note", c.Note)
		t.source(c.Source)
		t.end('}')
	}
	t.end(']')
	t.details("details", s.Details)
	t.strings("notes", s.Notes)
	t.end('}')
}

func (t *text) file(f *schema.File) {
	t.string("file", f.Path)
	t.string("format", f.Format)
	t.int("runs", len(f.Runs))
	t.known("publisher", f.Credit.Publisher)
	t.known("source", f.Credit.Source)
	t.known("licence", f.Credit.Licence)
	t.bool("redacted", f.Redacted)
	t.details("definitions", f.Definitions)
	t.strings("notes", f.Notes)
	t.end('}')
}
