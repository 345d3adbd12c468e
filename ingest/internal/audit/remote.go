package audit

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// cloudHardware is the machine of every model in Ollama's cloud.
const cloudHardware = "Ollama Cloud"

// localMetrics are read from the machine that a benchmark ran on.
var localMetrics = []string{schema.Power, schema.Energy, schema.Temperature, schema.GPUMemory, schema.HostMemory}

// remote takes a run whose server only passed its requests on away from that
// server's machine. Only its own sidecar can name another host.
func remote(findings []schema.Finding, d *format.Draft) []schema.Finding {
	if !d.HardwareStated && (names.IsCloudModel(d.Model.Spelling) || names.IsCloudModel(d.Model.Value)) {
		d.Remote = format.OllamaCloud
	}
	if d.Remote == format.NotRemote {
		return findings
	}
	d.Expect = nil // A server that passes requests on does not time them.
	if d.Remote == format.OtherHost && d.Hardware.From == schema.FromSidecar {
		return findings
	}
	local := d.Hardware.Value
	for _, field := range schema.SetupFields() {
		if slices.Contains([]string{schema.FieldHardware, schema.FieldAccelerator, schema.FieldBackend}, field.Name) {
			*field.Fact(d.Run) = schema.Fact{}
			d.SetSource(schema.Statement{Field: field.Name, From: schema.FromFile})
		}
	}
	if d.Devices = nil; d.Bandwidth != nil {
		d.Bandwidth = &schema.Bandwidth{Missing: "the hardware on which the model ran"}
	}
	d.Set(schema.SettingGPUCount, "", schema.FromFile)
	place := "on another host"
	if d.Remote == format.OllamaCloud {
		place, d.Hardware = "in Ollama's cloud", schema.Fact{Value: cloudHardware, Spelling: cloudHardware}
	}
	d.Notes = append(d.Notes, "The model ran "+place+", and not on the machine that sent the requests.")
	fields := taint(d.Run, schema.RuleMissingIdentity, present(d.Run, localMetrics))
	if (local == "" || local == cloudHardware) && len(fields) == 0 {
		return findings
	}
	f := newFinding(d.Run, schema.RuleMissingIdentity, schema.Note, "the model ran "+place+", so it is not credited to "+cmp.Or(local, "this machine"),
		"Measure a local model to learn about that machine.")
	f.Fields = append([]string{schema.FieldHardware}, fields...)
	return append(findings, f)
}
