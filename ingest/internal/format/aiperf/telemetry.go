package aiperf

import (
	"cmp"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Later versions put the vendor's name before a reading's.
var (
	utilisationTags = []string{"nvidia_gpu_utilization", "amd_gfx_activity", "gpu_utilization"}
	powerTags       = []string{"nvidia_power_usage", "amd_power", "gpu_power_usage"}
	temperatureTags = []string{"nvidia_temperature", "amd_temperature", "gpu_temperature"}
)

// readTelemetry names the GPUs that were busy, as an exporter lists idle ones too.
func readTelemetry(d *format.Draft, telemetry *tree.Node) {
	var cards []string
	var busy []*tree.Node
	seen := map[string]bool{}
	for _, endpoint := range telemetry.Get("endpoints").Items() {
		for _, gpu := range endpoint.Get("gpus").Items() {
			id := cmp.Or(gpu.Get("gpu_uuid").Text(), gpu.Pointer())
			if !seen[id] && !(gpu.Get("metrics").First(utilisationTags...).Get("avg").Num() < 1) {
				cards, busy = append(cards, gpu.Get("gpu_name").Text()), append(busy, gpu.Get("metrics"))
			}
			seen[id] = true
		}
	}
	if busy == nil {
		return
	}
	d.Accelerator.Spelling = names.List(cards)
	d.HardwareFromAccelerator()
	watts, hottest := 0.0, 0.0
	for _, metrics := range busy {
		watts += metrics.First(powerTags...).Get("avg").Num()
		if degrees := metrics.First(temperatureTags...).Get("max").Num(); degrees > hottest {
			hottest = degrees
		}
	}
	// A GPU's own JSON Pointer contains the exporter's address, which is private.
	if watts > 0 {
		d.Derive(schema.Metric{Name: schema.Power, Stat: schema.StatMean}, watts, "the sum of the busy GPUs' "+busy[0].First(powerTags...).Key(), telemetry)
	}
	if hottest > 0 {
		d.Derive(schema.Metric{Name: schema.Temperature, Stat: schema.StatMax}, hottest, "the highest temperature of the busy GPUs", telemetry)
	}
}
