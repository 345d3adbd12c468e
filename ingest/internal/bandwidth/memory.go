package bandwidth

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchbook/benchbook/internal/catalog"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

const (
	// allLayers is the least value of gpu_layers that stands for all of any model.
	allLayers = 99
	// Cards with at least this memory and bandwidth usually come several to a server.
	serverCardGB, serverCardGBs = 40, 1500

	howToState = "; state bandwidth_gb_s under machines: in benchbook.yaml"
)

// placement is what a run says about where its weights lay.
type placement struct {
	// cards is how many devices work on a token at once, and sets how many such groups
	// hold weights: other copies of the model, or other stages of a pipeline. Cards is
	// 0 where it is not recorded.
	cards, sets int
	// inTurn marks a split by layers, in which one device works at a time.
	inTurn, partial bool
}

func placementOf(r *schema.Run) placement {
	p := placement{sets: max(r.SettingCount(schema.SettingDataParallel), 1) * max(r.SettingCount(schema.SettingPipelineParallel), 1)}
	if gpus, recorded := r.GPUsUsed(); recorded {
		p.cards = cmp.Or(r.SettingCount(schema.SettingTensorParallel), max(gpus/p.sets, 1))
	}
	// llama.cpp's benchmarks print the split mode only where it is not their default.
	mode := r.Setting("split_mode")
	p.inTurn = mode == "layer" || mode == "none" || mode == "" && r.Source.Format == "llama-bench"
	layers := r.SettingCount(schema.SettingGPULayers)
	other := func(setting, usual string) bool { return r.Setting(setting) != "" && r.Setting(setting) != usual }
	p.partial = layers > 0 && layers < allLayers || r.Setting(schema.SettingGPULayers) == "0" || other("cpu_moe_layers", "0") ||
		other(flags.TensorOverrides, "none") || other(flags.CPUOffload, "0") || other(record.SettingGPUOffload, "100")
	return p
}

// memory is the bandwidth that serves one request.
type memory struct {
	// atMost allows for devices that may have helped.
	gbPerS, atMost            float64
	recorded, stated, highest bool
	basis                     string
}

// memory finds the bandwidth for weights of that many bytes, or of 0 if unknown.
func (e *Estimator) memory(r *schema.Run, p placement, bytes float64) (m memory, missing string) {
	machine := e.machines[r.Hardware.Value]
	switch {
	case r.SpansMachines():
		return m, "the bandwidth of a run that spans machines"
	case machine.BandwidthGBs > 0:
		return memory{gbPerS: machine.BandwidthGBs, recorded: !p.partial, stated: true,
			basis: "as benchbook.yaml states for the machine"}, ""
	case r.Accelerator.Value == schema.NoAccelerator:
		return m, "the bandwidth of the system's memory" + howToState
	case p.partial:
		return m, "the bandwidth for a model that may lie partly in the system's memory" + howToState
	}
	cards, counted, missing := e.cards(r, p)
	if missing != "" {
		return m, missing
	}
	slowest := slices.MinFunc(cards, func(a, b *catalog.DeviceMatch) int { return cmp.Compare(a.BandwidthGBs, b.BandwidthGBs) })
	alike := true
	for _, card := range cards {
		m.gbPerS, m.highest, alike = m.gbPerS+card.BandwidthGBs, m.highest || card.Highest, alike && card.Name == slowest.Name
	}
	// Under expert parallelism, the other copies' devices hold weights and work too.
	sets := float64(p.sets)
	if room := capacity(cards); room > 0 && bytes > room*sets {
		return memory{}, "where the weights lay, as they are larger than the memory of the devices that are known" + howToState
	}
	m.recorded, m.atMost, m.basis = counted, m.gbPerS*sets, slowest.Name
	switch {
	case len(cards) == 1:
	case p.inTurn && alike:
		m.gbPerS, m.atMost, m.basis = slowest.BandwidthGBs, 0, fmt.Sprintf("one of %d × %s, which work in turn", len(cards), slowest.Name)
	case p.inTurn:
		return memory{}, "how the layers were split among unlike devices" + howToState
	case alike:
		m.basis = fmt.Sprintf("the sum of %d × %s", len(cards), slowest.Name)
	default:
		m.basis = "the sum of " + cmp.Or(r.Accelerator.Value, "the machine's devices")
	}
	if m.highest {
		m.basis += ", the fastest variant that the name allows"
	}
	m.basis += " (source: " + slowest.Source + ")"
	return m, ""
}

// cards returns an entry for each device that works on a token: those that the run
// names, or else its machine's. It reports whether their number is certain.
func (e *Estimator) cards(r *schema.Run, p placement) (cards []*catalog.DeviceMatch, counted bool, missing string) {
	const mostCards = 1024
	devices, name := r.Devices, cmp.Or(r.Accelerator.Value, r.Hardware.Value)
	if len(devices) == 0 || r.Accelerator.Generic {
		if devices = e.machines[r.Hardware.Value].Devices; len(devices) == 0 {
			devices = schema.Devices{{Kind: r.Hardware.Value}}
		}
	}
	for _, d := range devices {
		card := e.device(d.Kind)
		if card == nil && name == "" {
			return nil, false, "the hardware"
		} else if card == nil {
			return nil, false, "the memory bandwidth of " + name + "; state it under devices: or machines: in benchbook.yaml"
		}
		n := d.Count
		if len(devices) == 1 {
			n = cmp.Or(p.cards, n)
		}
		counted = card.Unified || p.cards > 0 || p.inTurn
		if n > mostCards || !counted && (n <= 1 && isServerCard(card) || n == 0 && catalog.Several(d.Kind)) {
			return nil, false, "how many devices served the model; state the setting gpu_count"
		}
		cards = append(cards, slices.Repeat([]*catalog.DeviceMatch{card}, max(n, 1))...)
	}
	return cards, counted, ""
}

func isServerCard(card *catalog.DeviceMatch) bool {
	return memoryGB(card) >= serverCardGB && card.BandwidthGBs >= serverCardGBs
}

// capacity returns the bytes that some devices hold together.
func capacity(cards []*catalog.DeviceMatch) (bytes float64) {
	for _, card := range cards {
		bytes += memoryGB(card) * (1 << 30)
	}
	return bytes
}

// memoryGB returns the memory in a device's name, else the largest that it is sold with, or 0.
func memoryGB(card *catalog.DeviceMatch) float64 {
	return cmp.Or(card.NamedGB, slices.Max(append([]float64{0}, card.MemoryGB...)))
}
