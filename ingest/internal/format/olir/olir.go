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

var expected = []string{
	schema.DecodeTPS, schema.TTFT, schema.E2E, schema.TotalOutputTPS,
	"date", schema.SettingContext, schema.SettingKVType, schema.SettingGPUCount,
}

func readSetup(d *format.Draft, record *tree.Node) {
	d.Label = record.Get("scenario", "id").Text()
	d.Hardware = format.Spelled(record.Get("system", "hardware"))
	d.Model = format.Spelled(record.Get("model", "publisher_repo"))
	d.Quant = format.Spelled(record.Get("model", "weights_dtype"))
	d.Engine = format.Spelled(record.Get("engine", "name"))
	d.EngineVersion = format.Spelled(record.Get("engine", "version"))
	d.Date = format.Date(record.First("measured_at", "record_date").Text())
	d.Supersedes = record.Get("history", "supersedes").Texts()
	d.Expect = expected

	settings := record.Get("settings")
	d.SetFrom(schema.SettingContext, settings.First("context_tokens", "configured_context_tokens"))
	d.SetFrom(schema.SettingKVType, settings.Get("kv_dtype"))
	d.SetFrom(schema.SettingGPUCount, settings.Get("gpu_count"))
	d.SetFrom("thinking", settings.Get("thinking"))
	d.SetFrom(schema.SettingSpeculation, settings.Get("speculative_decoding"))
	for _, s := range names.ReadRuntime(settings.Get("speculative_decoding").Text()).Settings {
		d.Set(s.Name, s.Value, schema.FromFile)
	}

	for _, detail := range [][2]string{
		{"Recipe", "/engine/recipe"}, {"Model variant", "/model/variant"}, {"Model revision", "/model/publisher_revision"},
		{"Weights format", "/model/weights_format"}, {"Driver", "/system/driver"}, {"OS", "/system/os"},
		{"Harness", "/reproduce/harness/name"}, {"Harness version", "/reproduce/harness/version"},
		{"Fixture SHA-256", "/reproduce/fixture_sha256"}, {"Standard", "/standard"}, {"Setup id", "/setup_id"},
	} {
		d.Detail(detail[0], record.At(detail[1]))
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
