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

// remote removes the local machine's facts from a run whose model ran elsewhere, and
// reports that. Only the run's own sidecar can name the other host.
func remote(rep *report, d *format.Draft) {
	if !d.HardwareStated && (names.IsCloudModel(d.Model.Spelling) || names.IsCloudModel(d.Model.Value)) {
		d.Remote = format.OllamaCloud
	}
	if d.Remote == format.NotRemote {
		return
	}
	d.Expect = nil // A server that passes requests on does not time them.
	if d.Remote == format.OtherHost && d.Hardware.From == schema.FromSidecar {
		return
	}
	local := d.Hardware.Value
	d.Hardware, d.Accelerator, d.Backend = schema.Fact{}, schema.Fact{}, schema.Fact{}
	for _, field := range []string{schema.FieldHardware, schema.FieldAccelerator, schema.FieldBackend} {
		d.SetSource(schema.Statement{Field: field, From: schema.FromFile})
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
		return
	}
	rep.add(d.Run, schema.RuleMissingIdentity, schema.Note,
		"the model ran "+place+", so it is not credited to "+cmp.Or(local, "this machine"),
		"Measure a local model to learn about that machine.", slices.Insert(fields, 0, schema.FieldHardware)...)
}
