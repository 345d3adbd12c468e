package runner

import (
	"cmp"
	"context"
	"regexp"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/host"
	"github.com/benchbook/benchbook/schema"
)

// describe puts together the setup. What the user states overrides the server's
// answers, and those override its command line.
func (s *Session) describe(ctx context.Context) {
	stated, setup := &s.target.Stated, &s.setup
	setup.Engine, setup.EngineVersion = s.server.Engine, s.server.EngineVersion
	setup.Quant = cmp.Or(s.server.Quant, names.QuantIn(setup.Weights), names.QuantIn(flags.WithoutFolders(s.server.Model)))
	for name, fact := range setup.Facts() {
		*fact = cmp.Or(*stated.Facts()[name], *fact)
	}

	setup.Settings = lo.Assign(
		flags.Settings(s.target.Command), flags.Settings(s.process.Args), flags.Settings(s.server.ModelArgs), s.server.Settings, stated.Settings)

	if s.noGPUs = s.remote; s.remote == "" {
		var err error
		if setup.Machine, s.gpus, err = host.Describe(ctx); err != nil {
			s.noGPUs = err.Error()
		}
		setup.Hardware = cmp.Or(setup.Hardware, host.Name(setup.Machine))
	}
	s.describeAccelerator(ctx)
	accelerator, _ := names.Accelerator(setup.Accelerator)
	if n, counted := names.Cards(accelerator); counted && setup.Settings[schema.SettingGPUCount] == "" {
		setup.Settings[schema.SettingGPUCount] = strconv.Itoa(n)
	}
	s.target.redact(setup)
}

// Unmeasured returns what is known of a server that never answered. Local says that it was to run on this machine.
func (t *Target) Unmeasured(ctx context.Context, local bool) record.Setup {
	setup := t.Stated
	setup.Model, setup.Settings = cmp.Or(setup.Model, flags.WithoutFolders(t.Model)), lo.Assign(flags.Settings(t.Command), setup.Settings)
	if local && !t.Remote {
		setup.Machine, _, _ = host.Describe(ctx)
		setup.Hardware = cmp.Or(setup.Hardware, host.Name(setup.Machine))
	}
	t.redact(&setup)
	return setup
}

// appleChip matches a processor that is also the machine's GPU.
var appleChip = regexp.MustCompile(`^Apple [MA]`)

// describeAccelerator decides what the model runs on, and which GPUs to sample.
func (s *Session) describeAccelerator(ctx context.Context) {
	setup := &s.setup
	stated, _ := names.Accelerator(setup.Accelerator)
	onCPU := setup.Settings[schema.SettingGPULayers] == "0" || setup.Settings[flags.Device] == "none"
	switch {
	case stated == schema.NoAccelerator || (stated == "" && (onCPU || s.server.OnCPU)):
		setup.Accelerator, s.gpus, s.noGPUs = schema.NoAccelerator, nil, "the server runs on the CPU"
	case s.server.OnCPU:
		s.gpus, s.noGPUs = nil, "the server runs on the CPU"
		s.notes = append(s.notes, "The server reports the whole model on the CPU, not on the accelerator that was stated.")
	case s.gpus != nil:
		if used := s.gpus.UsedBy(ctx, s.process); len(used) > 0 {
			s.gpus = used
		} else {
			s.notes = append(s.notes, "Which GPUs the server used could not be told, so power, memory and temperature cover "+
				s.gpus.Names()+".")
		}
		setup.Accelerator = cmp.Or(setup.Accelerator, s.gpus.Names())
		if limit := s.gpus.PowerLimit(); limit != "" && setup.Settings[schema.SettingPowerLimit] == "" {
			setup.Settings[schema.SettingPowerLimit] = limit
		}
		s.noGPUs = s.gpus.Tool() + " does not report it"
	case setup.Machine != nil && appleChip.MatchString(setup.Machine.CPU):
		setup.Accelerator = cmp.Or(setup.Accelerator, names.Tally([]string{setup.Machine.CPU}))
		s.noGPUs = "benchbook does not read the sensors of Apple's chips"
	}
}
