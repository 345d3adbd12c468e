// Package snapshot reads a publisher's ledger: an envelope around one row for
// each run.
package snapshot

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "snapshot".
var Reader = &format.Document{Format: "snapshot", Likeness: likeness, Draft: read}

func likeness(root *tree.Node) float64 {
	if root.Get("runs") != nil && format.Likeness(root, "source_sha256", "definitions") == format.Sure {
		return format.Sure
	}
	return format.Likeness(root, "snapshot", "runs")
}

func read(out *format.Output, root *tree.Node) {
	rows := root.Get("runs")
	if !out.ValidEnvelope(root, "", rows) {
		return
	}
	out.Snapshot, out.SnapshotDate = true, root.Get("snapshot").Text()
	out.File.Notes = root.Get("scope").Texts()
	for _, term := range root.Get("definitions").Items() {
		out.File.Definitions = format.AppendDetail(out.File.Definitions, term.Key(), term)
	}
	for _, m := range root.Get("hardware").Items() {
		out.Machines = append(out.Machines, machine(m))
	}
	// A row has dozens of figures and details, and its run keeps a copy without spare capacity.
	var scratch schema.Run
	var groups []summary
	for _, row := range rows.Items() {
		if !out.Valid(row, "/$defs/run") {
			continue
		}
		d, whole := out.Named(row.Get("id").Text(), row), summaryOf(row.Get("summary"), "")
		d.Metrics, d.Details, groups = scratch.Metrics[:0], scratch.Details[:0], groups[:0]
		for _, group := range row.Get("groups").Items() {
			groups = append(groups, summaryOf(group, group.Key()))
		}
		readSetup(d, row)
		readStatus(d, row)
		readMetrics(d, row, &whole, groups)
		recompute(d, row, &whole, groups)
		scratch.Metrics, d.Metrics = d.Metrics, slices.Clone(d.Metrics)
		scratch.Details, d.Details = d.Details, slices.Clone(d.Details)
	}
}

func machine(n *tree.Node) schema.Machine {
	m := schema.Machine{Name: n.Get("name").Text(), Spec: make([]schema.Detail, 0, 6)}
	for _, part := range [][2]string{
		{"CPU", "cpu"}, {"GPUs", "installed_gpus"}, {"Memory", "memory"},
		{"Platform", "platform"}, {"Storage", "storage"}, {"OS", "os"},
	} {
		if value := n.Get(part[1]); readName(value.Text()) != "" {
			m.Spec = format.AppendDetail(m.Spec, part[0], value)
		}
	}
	return m
}

var (
	readRuntime = names.Memo(names.ReadRuntime)
	readModel   = names.Memo(names.Model)
	readName    = names.Memo(names.Clean)

	expected = format.ExpectSetup(schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.E2E)
)

var fields = []format.Field{
	{Name: schema.FieldHardware, At: "hardware"}, {Name: schema.FieldAccelerator, At: "gpu_used"},
	{Name: schema.FieldModel, At: "model model_family"}, {Name: schema.FieldQuant, At: "quant"},
	{Name: "settings.context", At: "context"}, {Name: "settings.slots", At: "slots"},
	{Name: "settings.kv_type", At: "kv"}, {Name: "settings.gpu_count", At: "gpu_count"},
	{Name: schema.FieldDate, At: "date"}, {Name: "GPU placement", At: "placement_basis"},
}

func readSetup(d *format.Draft, row *tree.Node) {
	runtime := readRuntime(row.Get("runtime").Text())
	if runtime.Engine != "" {
		d.Engine = schema.Fact{Value: runtime.Engine, Spelling: row.Get("runtime").Text()}
	} else {
		d.Detail("Runtime", row.Get("runtime")) // The text is kept, but must not be taken for an engine's name.
	}
	d.EngineVersion.Spelling, d.Backend.Spelling = runtime.Version, runtime.Backend
	d.Settings = append(make([]schema.Setting, 0, len(runtime.Settings)+4), runtime.Settings...)
	d.Describe(row, fields...)
	if family := readModel(row.Get("model_family").Text()); family.Name != "" {
		spelled := readModel(d.Model.Spelling)
		d.Model = schema.Fact{Value: family.Name, Spelling: spelled.Spelling, Generic: family.Generic}
		d.Quant.Spelling = cmp.Or(d.Quant.Spelling, spelled.Quant, family.Quant)
	}
	d.Label, d.Declared = row.Get("run").Text(), row.Get("duplicate_of").Text()
	d.Workload.Suite, d.Workload.Task = row.Get("suite").Text(), task(row)
	d.Notes, d.Expect = row.Get("notes").Texts(), expected
}

var (
	taskWords = regexp.MustCompile(`(?i)\b(?:(tts|stt|asr|speech|whisper)|(embed(?:dings?)?|rerank\w*)|(image|diffusion)|(decisions?|classif\w+))\b`)
	tasks     = []schema.Task{schema.Speech, schema.Embedding, schema.Image, schema.Decision}
)

// task tells the kind of work from the first word in a row's names that says
// it. The format has no field for it. A row with token figures generated text.
func task(row *tree.Node) schema.Task {
	if row.First("decode", "prefill", "ttft") != nil {
		return schema.TextGeneration
	}
	match := taskWords.FindStringSubmatch(row.Get("run").Text() + " " + row.Get("model").Text())
	for i, t := range tasks {
		if match != nil && match[i+1] != "" {
			return t
		}
	}
	return schema.TextGeneration
}

var statuses = map[string]schema.Status{
	"complete": schema.Complete, "failed": schema.Failed,
	"partial": schema.Partial, "partial/probe": schema.Partial, "wedged/partial": schema.Partial, "wedged": schema.Partial,
	"smoke": schema.Probe, "diagnostic": schema.Probe, "probe": schema.Probe,
	"reported": schema.Reported, "reported-only": schema.Reported,
}

// readStatus counts a hung run and failed cases as failures, but not a run
// that was kept short on purpose.
func readStatus(d *format.Draft, row *tree.Node) {
	d.StatusText = row.Get("status").Text()
	d.Status = statuses[d.StatusText]
	cases, planned := row.Get("cases").Num(), row.Get("expected").Num()
	failed, success := row.Get("summary", "failed").Num(), row.Get("success").Num()

	switch {
	case failed > 0:
		d.Failures = append(d.Failures, format.Short(failed)+" of "+format.Short(row.Get("summary", "cases").Num())+" cases failed")
	case success < 100:
		d.Failures = append(d.Failures, "only "+format.Short(success)+"% of the cases succeeded")
	case d.Status == schema.Failed:
		d.Failures = append(d.Failures, "the run failed")
	}
	wedged := d.StatusText == "wedged" || d.StatusText == "wedged/partial"
	switch {
	case (wedged || d.Status == schema.Complete) && cases < planned:
		d.Failures = append(d.Failures, "it stopped after "+format.Short(cases)+" of "+format.Short(planned)+" cases")
	case wedged:
		d.Failures = append(d.Failures, "the server wedged")
	}
	switch {
	case success == 0:
		d.Status = schema.Failed
	case d.Status == schema.Complete && len(d.Failures) > 0:
		d.Status = schema.Partial
	}
}
