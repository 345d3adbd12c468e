package llamalog

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A Use is what a result itself says about devices, beyond its settings, spelled as llama-bench does.
// What it leaves empty is taken from the log and its command.
type Use struct {
	// Backends is what the build can compute on.
	Backends         []string
	CPUInfo, GPUInfo string
	// NoGPUs marks a result that lists the GPUs that were found, and has none. InUse marks one that lists only those at work.
	NoGPUs, InUse bool
	// GPULayers and Devices are the settings of those names. Devices are joined by slashes, and RPCServers by commas.
	GPULayers, Devices, RPCServers string
	// Batch counts the prompt tokens that were processed at once; 0 for decode.
	Batch int
}

const (
	// offloadBatch is the smallest batch whose work llama.cpp sends to a GPU that
	// holds none of the weights.
	offloadBatch = 32
	// countedDigits is the least of a build's number. A shallow clone counts few commits, so only its hash tells its build.
	countedDigits = 4
	// metalOffloadBuild is the first build in which Metal takes such work too.
	metalOffloadBuild = 6441
	// usedRPCBuild is the first build whose llama-bench names the backend RPC only if it
	// has a server. Before, it named every backend that was compiled in.
	usedRPCBuild = 6688
)

// hostBackends compute on the CPU, or name no device of this machine.
var hostBackends = []string{"CPU", "BLAS", "ZenDNN", "AMX", "RPC"}

// withoutOffload lists the backends that work only on weights of their own.
var withoutOffload = []string{"opencl", "kompute", "webgpu", "htp", "openvino", "zdnn"}

var serverAddress = regexp.MustCompile(`[\w.\]-]+:\d{2,5}\b`)

// SetDevices sets the machine, the backend, and what the run used of the machine.
// That need not be what was asked for.
func (l *Log) SetDevices(d *format.Draft, u Use) {
	if u.Backends == nil {
		u.Backends = l.backends()
	}
	u.GPULayers = cmp.Or(u.GPULayers, d.Setting(schema.SettingGPULayers), l.Command.Value("-ngl", "--n-gpu-layers", "--gpu-layers"))
	u.Devices = cmp.Or(u.Devices, l.Command.Value("-dev", "--device"))
	u.RPCServers = cmp.Or(u.RPCServers, strings.Join(l.Command.Values("--rpc", "-rpc"), ","))
	d.Backend.Spelling = strings.Join(u.Backends, ",")
	fill(d, schema.SettingGPULayers, u.GPULayers)
	built := lo.Without(u.Backends, hostBackends...)
	if l.runtime == "ROCm" && slices.Equal(built, []string{"CUDA"}) {
		built[0] = "ROCm" // Early ROCm builds called themselves CUDA.
	}
	gpu := slices.DeleteFunc(slices.Clone(built), func(b string) bool { return l.initFailure(d, u, b) != nil })
	cards := l.cards(gpu)
	if u.GPUInfo != "" {
		cards = dropRepeats(gpuInfo(u.GPUInfo), gpu)
	}
	d.Hardware.Spelling = machineName(processor(u.CPUInfo) + "\n" + lines(discrete(cards, gpu)))

	remote := l.spansMachines(u)
	switch {
	case len(gpu) > 0 && u.Devices != "none" && (u.GPULayers != "0" || l.offloadsPrompt(d, u, gpu)):
		l.setGPU(d, u, gpu, cards)
	case len(gpu) > 0:
		d.Accelerator.Spelling, d.Backend.Value = schema.NoAccelerator, "CPU"
		d.Set("built_with", strings.Join(gpu, ","), schema.FromFile)
	case remote || (u.GPULayers != "0" && slices.Contains(u.Backends, "RPC") && len(built) == 0 && (u.CPUInfo == "" || len(cards) > 0)):
		d.Backend.Value = "RPC" // The work may have run on a remote RPC server.
	case len(built) > 0:
		d.Accelerator.Spelling, d.Backend.Value = schema.NoAccelerator, "CPU"
		d.Set(schema.SettingGPULayers, "", schema.FromFile)
		d.Set("built_with", strings.Join(built, ","), schema.FromFile)
		if u.GPULayers != "0" && u.Devices != "none" {
			l.initFailure(d, u, built[0]).reportFallback(d, built[0])
		}
	case len(u.Backends) > 0:
		d.Accelerator.Spelling = schema.NoAccelerator
		d.Backend.Value = cmp.Or(strings.Join(lo.Without(u.Backends, "RPC", "CPU"), ","), "CPU")
		d.Set(schema.SettingGPULayers, "", schema.FromFile) // Offloading was requested, but there was no GPU.
	}
	if remote {
		setRemote(d, u)
	}
}

// initFailure returns the evidence that a GPU backend did not start, or nil.
func (l *Log) initFailure(d *format.Draft, u Use, backend string) *initFailure {
	if u.NoGPUs && family(backend) == "CUDA" {
		return cmp.Or(l.startups["CUDA"].failure, &initFailure{line: d.Source.Line, text: "gpu_info is empty"})
	}
	if u.GPUInfo != "" && len(l.cards(u.Backends)) == 0 {
		return nil // The result lists a GPU, so the log's line is another start's.
	}
	return l.startups[family(backend)].failure
}

func (l *Log) setGPU(d *format.Draft, u Use, gpu []string, cards []device) {
	if u.Devices == "" || u.Devices == "auto" {
		cards = discrete(cards, gpu)
	} else if named, backends := l.chosen(u.Devices, gpu, cards); !u.InUse {
		cards, gpu = named, backends
	}
	if d.Backend.Value = strings.Join(gpu, ","); !u.InUse {
		cards = withShares(d, cards)
	}
	if u.GPULayers == "0" {
		cards = cards[:min(len(cards), 1)] // The first device that can take the work gets it all.
		d.Notes = append(d.Notes, "With no layers on the GPU, llama.cpp still processes a prompt there. Only its decode is the CPU's.")
	}
	d.Accelerator.Spelling = listName(lines(cards))
	if len(cards) > 0 && d.Backend.Value == "Vulkan" {
		d.Set(schema.SettingVulkanDriver, cards[0].driver, schema.FromFile)
	}
}

// offloadsPrompt reports whether a GPU that holds no layers still did the work.
func (l *Log) offloadsPrompt(d *format.Draft, u Use, gpu []string) bool {
	prevented := d.Setting("no_op_offload") == "on" || l.Command.Value("-nopo", "--no-op-offload") == "1"
	return !prevented && u.Batch >= offloadBatch && slices.ContainsFunc(gpu, func(backend string) bool {
		if backend == "Metal" {
			return len(l.Build) < countedDigits || format.Number(l.Build) >= metalOffloadBuild
		}
		return !slices.Contains(withoutOffload, strings.ToLower(backend))
	})
}

// spansMachines reports whether RPC servers held a part of the model. The backend's
// name counts only where neither a command nor a list of devices could show them.
func (l *Log) spansMachines(u Use) bool {
	if chosen := u.Devices; chosen != "" && chosen != "auto" {
		return strings.Contains(chosen, "RPC")
	}
	return u.GPULayers != "0" && (l.remote || u.RPCServers != "" || serverAddress.MatchString(u.GPUInfo) ||
		(slices.Contains(u.Backends, "RPC") && format.Number(l.Build) >= usedRPCBuild && u.CPUInfo == "" && l.Command == nil))
}

// setRemote keeps a run over several machines apart from those of the one that
// started it. The servers' devices are unknown, and their names are not kept.
func setRemote(d *format.Draft, u Use) {
	d.Set("rpc", "on", schema.FromFile)
	addresses := serverAddress.FindAllString(cmp.Or(u.RPCServers, u.GPUInfo), maxDevices)
	if n := len(slices.Compact(addresses)); n > 0 {
		d.Set("rpc_servers", strconv.Itoa(n), schema.FromFile)
	}
	if d.Hardware.Spelling != "" {
		_, d.Hardware.Generic = names.Hardware(d.Hardware.Spelling)
		d.Hardware.Spelling += " + RPC"
		d.Hardware.Value = d.Hardware.Spelling
	}
	if d.Accelerator.Spelling != "" || d.Backend.Value == "RPC" { // A local GPU without a name leaves it unknown.
		d.Accelerator.Spelling = strings.TrimPrefix(d.Accelerator.Spelling+" + RPC devices", " + ")
	}
	d.Notes = append(d.Notes, "The run spans machines: RPC servers held a part of the model, and the file does not say on what devices.")
}
