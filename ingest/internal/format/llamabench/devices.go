package llamabench

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

var (
	// hostBackends compute on the CPU, or name no device of this machine.
	hostBackends = []string{"CPU", "BLAS", "ZenDNN", "AMX", "RPC"}
	// libraries are BLAS libraries, which cpu_info lists among the processors.
	libraries = []string{"MKL", "OpenBLAS", "Accelerate", "BLAS", "BLIS", "NVPL", "CPU", "ZenDNN", "AMX"}

	listed      = regexp.MustCompile(`(?:\([^()]*\)|[^,/()])+`)
	deviceIndex = regexp.MustCompile(`^([A-Za-z]+)(\d{1,3})$`)

	backendName = names.Memo(names.Backend)
	gpuInfo     = names.Memo(splitGPUs)
	machineName = names.Memo(func(lines string) string {
		parts := strings.Split(lines, "\n")
		return names.Machine(parts[0], parts[1:])
	})
	listName = names.Memo(func(lines string) string { return names.List(strings.Split(lines, "\n")) })
)

// readDevices sets the machine, the backend, and what the test used of the machine.
func readDevices(d *format.Draft, t test) {
	row := t.row
	built := backends(row)
	gpu := slices.DeleteFunc(slices.Clone(built), func(b string) bool { return slices.Contains(hostBackends, b) })
	cards := t.log.cards(gpu)
	if info := row.Get("gpu_info").Text(); info != "" {
		cards = dropRepeats(gpuInfo(info), gpu)
	}
	if t.log != nil && t.log.runtime == "ROCm" && slices.Equal(gpu, []string{"CUDA"}) {
		gpu[0] = "ROCm" // Early ROCm builds called themselves CUDA.
	}
	d.Hardware.Spelling = machineName(processor(row.Get("cpu_info").Text()) + "\n" + lines(discrete(cards, gpu)))
	d.Backend.Spelling = strings.Join(built, ",")

	switch chosen := row.Get("devices").Text(); {
	case len(gpu) > 0 && (row.Get("n_gpu_layers").Num() == 0 || chosen == "none"):
		d.Accelerator.Spelling, d.Backend.Value = schema.NoAccelerator, "CPU"
		d.Set("built_with", strings.Join(gpu, ","), schema.FromFile) // A GPU build speeds up prefill even with no layers offloaded.
	case len(gpu) > 0:
		d.Backend.Value = strings.Join(gpu, ",")
		if named := chosenBackend(chosen); slices.Contains(gpu, named) {
			d.Backend.Value = named
			if own := t.log.cards([]string{named}); own != nil {
				cards, gpu = own, []string{named}
			}
		}
		d.Accelerator.Spelling = listName(lines(used(row, cards, gpu)))
	case row.Get("n_gpu_layers").Num() != 0 && slices.Contains(built, "RPC") && (t.markdown || len(cards) > 0):
		d.Backend.Value = "RPC" // The work may have run on a remote RPC server.
	case len(built) > 0:
		d.Accelerator.Spelling = schema.NoAccelerator
		d.Backend.Value = cmp.Or(strings.Join(slices.DeleteFunc(built, func(b string) bool { return b == "RPC" || b == "CPU" }), ","), "CPU")
		d.Set(schema.SettingGPULayers, "", schema.FromFile) // Offloading was requested, but there was no GPU.
	}
}

// backends returns what the build can compute on. Builds of 2023 and 2024 have
// a flag for each.
func backends(row *tree.Node) (built []string) {
	for name := range strings.FieldsFuncSeq(row.Get("backends").Text(), func(r rune) bool { return r == ',' || r == '+' }) {
		if name = backendName(name); name != "" && len(built) < 16 && !slices.Contains(built, name) {
			built = append(built, name)
		}
	}
	if built != nil || row.Get("cuda") == nil {
		return built
	}
	for _, flag := range []string{"cuda", "vulkan", "kompute", "metal", "sycl", "opencl", "blas"} {
		if onOff(row.Get(flag)) == "on" {
			return []string{backendName(flag)}
		}
	}
	return []string{"CPU"}
}

func processor(info string) string {
	for part := range strings.SplitSeq(info, ", ") {
		if part = strings.TrimSpace(part); !slices.Contains(libraries, part) {
			return strings.ReplaceAll(part, "\n", " ")
		}
	}
	return ""
}

func splitGPUs(info string) (cards []device) {
	for _, spelling := range listed.FindAllString(info, maxDevices) {
		if name, generic := names.Accelerator(spelling); name != "" && !strings.ContainsAny(name, ":[") { // An address is an RPC server.
			cards = append(cards, device{name, generic || strings.Contains(name, "HD Graphics")})
		}
	}
	return cards
}

// dropRepeats drops the second mention of each card in a build with two GPU backends.
func dropRepeats(cards []device, gpu []string) []device {
	if len(gpu) < 2 {
		return cards
	}
	seen := map[string]int{}
	return slices.DeleteFunc(slices.Clone(cards), func(d device) bool {
		seen[d.name]++
		return seen[d.name]%2 == 0
	})
}

// discrete drops the integrated GPU that Vulkan lists beside a card, and leaves idle.
func discrete(cards []device, gpu []string) []device {
	rest := slices.DeleteFunc(slices.Clone(cards), func(d device) bool { return d.integrated })
	if len(rest) == 0 || !slices.Contains(gpu, "Vulkan") {
		return cards
	}
	return rest
}

// chosenBackend returns the backend of a choice such as "CUDA0/CUDA1".
func chosenBackend(chosen string) (backend string) {
	for name := range strings.SplitSeq(chosen, "/") {
		m := deviceIndex.FindStringSubmatch(name)
		if m == nil || (backend != "" && backend != backendName(m[1])) {
			return ""
		}
		backend = backendName(m[1])
	}
	return backend
}

// used returns the cards that the settings give work to, or nil if they name one
// that cannot be told.
func used(row *tree.Node, cards []device, gpu []string) []device {
	if chosen := row.Get("devices").Text(); chosen != "" && chosen != "auto" {
		var named []device
		alike := !slices.ContainsFunc(cards, func(d device) bool { return d.name != cards[0].name })
		for name := range strings.SplitSeq(chosen, "/") {
			m := deviceIndex.FindStringSubmatch(name)
			if m == nil || !slices.Contains(gpu, backendName(m[1])) || (len(gpu) > 1 && !alike) {
				return nil
			}
			i, _ := strconv.Atoi(m[2])
			if i >= len(cards) || len(named) == maxDevices {
				return nil
			}
			named = append(named, cards[i])
		}
		cards = named
	} else {
		cards = discrete(cards, gpu)
	}
	if main := row.Get("main_gpu").Count(); row.Get("split_mode").Text() == "none" && main < len(cards) {
		return cards[main : main+1]
	}
	var shared []device
	for i, share := range strings.Split(row.Get("tensor_split").Text(), "/") {
		if i < len(cards) && strings.Trim(share, "0., ") != "" {
			shared = append(shared, cards[i])
		}
	}
	if shared == nil {
		return cards
	}
	return shared
}

func lines(cards []device) string {
	list := make([]string, len(cards))
	for i, d := range cards {
		list[i] = d.name
	}
	return strings.Join(list, "\n")
}
