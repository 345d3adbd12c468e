package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/host"
	"github.com/benchbook/benchbook/schema"
)

// describe puts together the setup. What the user states overrides the server's
// answers, and those override its command line.
func (s *Session) describe(ctx context.Context, w *record.Workload) {
	stated, setup := &s.target.Stated, &s.setup
	setup.Engine, setup.EngineVersion = s.server.Engine, s.server.Version
	setup.Quant = cmp.Or(s.server.Quant, names.QuantIn(setup.Weights), names.QuantIn(flags.WithoutFolders(s.server.RequestModel)))
	for name, fact := range setup.Facts() {
		*fact = cmp.Or(*stated.Facts()[name], *fact)
	}
	setup.ServerCommand = s.redactor.ServerCommand(s.target.Command)

	setup.Settings = map[string]string{}
	for _, command := range s.commands() {
		maps.Copy(setup.Settings, flags.Settings(command))
	}
	maps.Copy(setup.Settings, s.server.Settings)
	s.describeSampling(w)
	maps.Copy(setup.Settings, stated.Settings)
	if s.server.Proxy != "" {
		s.notes = append(s.notes, "Requests went through "+s.server.Proxy+".")
	}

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
	s.redactor.Setup(setup)
}

// commands returns the command lines that are known of the server, the model's own last.
func (s *Session) commands() [][]string {
	return [][]string{s.target.Command, lo.FromPtr(s.process).Args, s.server.ModelArgs}
}

// describeSampling records the fixed values that the server uses for what the
// workload leaves open.
func (s *Session) describeSampling(w *record.Workload) {
	var applied []string
	for _, name := range slices.Sorted(maps.Keys(s.server.Sampling)) {
		if gjson.Get(w.ExtraBody, name).Type != gjson.Number && (name != record.SettingTemperature || w.Temperature == nil) {
			s.setup.Settings[name] = s.server.Sampling[name]
			applied = append(applied, name+" "+s.server.Sampling[name])
		}
	}
	if len(applied) > 0 {
		const text = "%s used %s, as it does when a request gives no value, whatever the model's own parameters are."
		s.notes = append(s.notes, fmt.Sprintf(text, s.server.Engine, strings.Join(applied, " and ")))
	}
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
		if !s.gpus.Narrow(ctx, s.process) {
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
