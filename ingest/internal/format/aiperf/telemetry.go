package aiperf

import (
	"cmp"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Later versions put the vendor's name before a reading's.
const (
	utilisation = "nvidia_gpu_utilization/avg amd_gfx_activity/avg gpu_utilization/avg"
	power       = "nvidia_power_usage/avg amd_power/avg gpu_power_usage/avg"
	temperature = "nvidia_temperature/max amd_temperature/max gpu_temperature/max"
)

// readTelemetry names the GPUs that were busy, as an exporter lists idle ones too.
func readTelemetry(d *format.Draft, telemetry *tree.Node) {
	var gpus []*tree.Node
	for _, endpoint := range telemetry.Get("endpoints").Items() {
		gpus = append(gpus, endpoint.Get("gpus").Items()...)
	}
	var cards []string
	watts, hottest, reading := 0.0, 0.0, ""
	for _, gpu := range lo.UniqBy(gpus, func(gpu *tree.Node) string { return cmp.Or(gpu.Get("gpu_uuid").Text(), gpu.Pointer()) }) {
		metrics := gpu.Get("metrics")
		if format.Pick(metrics, utilisation).Num() < 1 {
			continue
		}
		drawn := format.Pick(metrics, power)
		cards, watts, reading = append(cards, gpu.Get("gpu_name").Text()), watts+drawn.Num(), drawn.Parent().Key()
		if degrees := format.Pick(metrics, temperature).Num(); degrees > hottest {
			hottest = degrees
		}
	}
	d.Accelerator.Spelling = names.List(cards)
	d.HardwareFromAccelerator()
	// A GPU's own JSON Pointer contains the exporter's address, which is private.
	if watts > 0 {
		d.Derive(schema.Metric{Name: schema.Power, Stat: schema.StatMean}, watts, "the sum of the busy GPUs' "+reading, telemetry)
	}
	if hottest > 0 {
		d.Derive(schema.Metric{Name: schema.Temperature, Stat: schema.StatMax}, hottest, "the highest temperature of the busy GPUs", telemetry)
	}
}
