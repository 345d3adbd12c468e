// Package olir reads OLIR records. One record is one run.
package olir

import (
	"cmp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

const version = "olir/0.1"

// Reader reads the format "olir".
type Reader struct{}

// Name implements format.Reader.
func (Reader) Name() string { return "olir" }

// Detect implements format.Reader.
func (Reader) Detect(in *format.Input) float64 {
	likeness := 0.0
	for _, record := range in.JSON().Rows() {
		if strings.HasPrefix(record.Get("format").Text(), "olir/") {
			return format.Sure
		}
		likeness = max(likeness, 0.9*format.Likeness(record, "setup_id", "outcome", "scenario", "measured_at"))
	}
	return likeness
}

// Read implements format.Reader. A file may hold several records.
func (Reader) Read(in *format.Input, out *format.Output) {
	defer out.ReportJSON(in.JSON())
	for _, record := range in.JSON().Rows() {
		if v := record.Get("format"); v.Kind() == tree.String && v.Text() != version {
			out.ReportVersion(v, version, "Export the record as "+version+", or update benchbook.")
			continue
		}
		if !record.Known() || !out.Valid(record, "") {
			continue
		}
		d := out.Named(record.Get("id").Text(), record)
		d.Global = true
		out.File.Credit.Publisher = cmp.Or(out.File.Credit.Publisher, record.Get("publisher", "name").Text())
		readSetup(d, record)
		readWorkload(d, record)
		readOutcome(d, record)
		readMeasurements(d, record)
	}
}

var fields = []format.Field{
	{Name: schema.FieldHardware, At: "system/hardware"}, {Name: schema.FieldDate, At: "measured_at record_date"},
	{Name: schema.FieldModel, At: "model/publisher_repo"}, {Name: schema.FieldQuant, At: "model/weights_dtype"},
	{Name: schema.FieldEngine, At: "engine/name"}, {Name: schema.FieldEngineVersion, At: "engine/version"},
	{Name: "settings.context", At: "settings/context_tokens settings/configured_context_tokens"},
	{Name: "settings.kv_type", At: "settings/kv_dtype"}, {Name: "settings.gpu_count", At: "settings/gpu_count"},
	{Name: "settings.thinking", At: "settings/thinking"}, {Name: "settings.speculation", At: "settings/speculative_decoding"},
	{Name: "Recipe", At: "engine/recipe"}, {Name: "Model variant", At: "model/variant"},
	{Name: "Model revision", At: "model/publisher_revision"}, {Name: "Weights format", At: "model/weights_format"},
	{Name: "Driver", At: "system/driver"}, {Name: "OS", At: "system/os"},
	{Name: "Harness", At: "reproduce/harness/name"}, {Name: "Harness version", At: "reproduce/harness/version"},
	{Name: "Fixture SHA-256", At: "reproduce/fixture_sha256"}, {Name: "Standard", At: "standard"}, {Name: "Setup id", At: "setup_id"},
}

func readSetup(d *format.Draft, record *tree.Node) {
	d.Describe(record, fields...)
	d.Label, d.Supersedes = record.Get("scenario", "id").Text(), record.Get("history", "supersedes").Texts()
	d.Expect = format.ExpectSetup(schema.DecodeTPS, schema.TTFT, schema.E2E, schema.TotalOutputTPS)
	for _, s := range names.ReadRuntime(record.Get("settings", "speculative_decoding").Text()).Settings {
		d.Set(s.Name, s.Value, schema.FromFile)
	}
	for _, hash := range record.Get("model", "artifact_sha256").Items() {
		d.Detail("Weights SHA-256", hash)
	}
	for _, correction := range record.Get("history", "corrections").Items() {
		d.Detail("Correction", correction)
		d.Detail("Correction", correction.First("reason", "note", "id"))
	}
	d.Notes = record.Get("caveats").Texts()
	if record.Get("setup_complete").Is(false) {
		d.Notes = append(d.Notes, "The publisher marks the description of this setup as incomplete.")
	}
}

func readWorkload(d *format.Draft, record *tree.Node) {
	workload, settings := record.Get("workload"), record.Get("settings")
	input := workload.Get("input_tokens")
	d.Workload.InputTokens = input.IntPtr()
	if median := input.Get("median"); median.Known() {
		d.Workload.InputTokens, d.Workload.Measured = median.IntPtr(), true
	}
	d.Workload.OutputTokens = workload.Get("output_tokens").IntPtr()
	d.Workload.Concurrency = cmp.Or(workload.Get("users").IntPtr(), settings.Get("concurrency").IntPtr())
}

// readOutcome keeps gates beside the status: a run whose requests all completed
// is complete, whatever the publisher's verdict.
func readOutcome(d *format.Draft, record *tree.Node) {
	outcome := record.Get("outcome")
	d.Detail("Publisher's verdict", outcome.Get("status"))
	d.Notes = append(d.Notes, outcome.Get("reasons").Texts()...)
	for _, gate := range outcome.Get("gates").Items() {
		if met := gate.Get("met"); met.Known() {
			d.Gates = append(d.Gates, schema.Gate{
				Name: gate.Get("name").Text(), Observed: gate.Get("observed").Text(),
				Met: met.Is(true), Pointer: gate.Pointer(),
			})
		}
	}
}
