package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strconv"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/host"
	"github.com/benchbook/benchbook/schema"
)

const elsewhere = "the server is on another machine"

// describe puts together the setup. What the user states overrides the server's
// answers, and those override its command line.
func (s *Session) describe(ctx context.Context) {
	stated, setup := &s.target.Stated, &s.setup
	setup.Engine = cmp.Or(stated.Engine, s.server.Engine)
	setup.EngineVersion = cmp.Or(stated.EngineVersion, s.server.Version)
	setup.Quant = cmp.Or(stated.Quant, s.server.Quant, names.QuantIn(setup.Weights), names.QuantIn(ModelName(s.server.RequestModel)))
	setup.Hardware, setup.Accelerator = stated.Hardware, stated.Accelerator
	setup.ServerCommand = s.redactor.ServerCommand(s.target.Command)

	setup.Settings = host.Settings(s.target.Command)
	if s.process != nil {
		maps.Copy(setup.Settings, host.Settings(s.process.Args))
	}
	maps.Copy(setup.Settings, s.server.Settings)
	maps.Copy(setup.Settings, stated.Settings)
	if s.noGPUs = elsewhere; s.local {
		s.describeMachine(ctx)
	}
	accelerator, _ := names.Accelerator(setup.Accelerator)
	if n, counted := names.Cards(accelerator); counted && setup.Settings[schema.SettingGPUCount] == "" {
		setup.Settings[schema.SettingGPUCount] = strconv.Itoa(n)
	}
	s.redactor.Setup(setup)
}

func (s *Session) describeMachine(ctx context.Context) {
	setup := &s.setup
	var err error
	if setup.Machine, s.gpus, err = LocalMachine(ctx); err != nil {
		s.noGPUs = err.Error()
	} else {
		s.noGPUs = s.gpus.Tool() + " does not report it"
	}
	setup.Hardware = cmp.Or(setup.Hardware, HardwareName(setup.Machine))

	stated, _ := names.Accelerator(setup.Accelerator)
	onCPU := setup.Settings[schema.SettingGPULayers] == "0" || setup.Settings[host.SettingDevice] == "none"
	switch {
	case stated == schema.NoAccelerator || (stated == "" && onCPU):
		setup.Accelerator, s.gpus, s.noGPUs = schema.NoAccelerator, nil, "the server runs on the CPU"
	case s.gpus != nil:
		if !s.gpus.Narrow(ctx, s.process) {
			s.notes = append(s.notes, "Which GPUs the server used could not be told, so power, memory and temperature cover all that are installed.")
		}
		setup.Accelerator = cmp.Or(setup.Accelerator, host.Names(s.gpus.Used()))
	}
}

// LocalMachine describes this machine. The error says why it has no GPUs.
func LocalMachine(ctx context.Context) (*record.Machine, *host.GPUs, error) {
	machine := host.Describe(ctx)
	gpus, err := host.FindGPUs(ctx)
	if err == nil {
		machine.GPUs = gpus.Installed()
	}
	return machine, gpus, err
}

// HardwareName names a machine by its parts, such as "Ryzen 9 · 2 × RTX 3090".
// A virtual machine can hide its processor's model, and is then told by its size.
func HardwareName(m *record.Machine) string {
	name := cmp.Or(m.CPU, "CPU")
	if _, generic := names.Hardware(name); generic {
		name += fmt.Sprintf(" · %s · %.0f GiB", plain.Count(m.Threads, "thread"), m.MemoryGiB)
	}
	if len(m.GPUs) > 0 {
		name += " · " + host.Names(m.GPUs)
	}
	return name
}

// explain records why each figure or fact that the run lacks is absent.
func (s *Session) explain(run *record.Run) {
	run.Missing = map[string]string{}
	has := map[string]bool{
		"engine": run.Setup.Engine != "", "engine_version": run.Setup.EngineVersion != "", "quant": run.Setup.Quant != "",
	}
	for name := range run.Setup.Settings {
		has[name] = true
	}
	metrics := run.Metrics()
	for i := range metrics {
		has[metrics[i].Name] = true
	}
	because := func(reason string, fields ...string) {
		for _, field := range fields {
			if !has[field] && run.Missing[field] == "" {
				run.Missing[field] = reason
			}
		}
	}

	const untold = "the server does not report it"
	because("the server is not one that benchbook recognises; --engine names it", "engine")
	because(untold+"; --engine-version states it", "engine_version")
	because(untold+"; --quant states it", "quant")
	for _, name := range []string{schema.SettingContext, schema.SettingSlots, schema.SettingKVType} {
		because(untold+"; --setting "+name+"=VALUE states it", name)
	}
	because(s.noGPUs+"; --accelerator states it", schema.SettingGPUCount)
	because(s.noGPUs, schema.Power, schema.GPUMemory, schema.Temperature)
	if !s.local {
		because(elsewhere, schema.HostMemory)
	}
	because(cmp.Or(s.noGauges, untold), schema.QueueDepth)
	if run.Status() == schema.Failed {
		return
	}
	if !has[schema.OutputTokens] {
		because("the server sent no usage, and chunks are not tokens", schema.OutputTokens, schema.DecodeTPS, schema.TotalOutputTPS, schema.Energy)
	}
	because(s.noGPUs, schema.Energy)
	because("each reply came as a single chunk", schema.DecodeTPS)
	because("the server sends no timings of its own, and time to first token is more than prefill", schema.PrefillTPS)
	because(untold, schema.CachedTokens)
	because("the server drafted no tokens, or does not count them", schema.DraftAcceptance)
}
