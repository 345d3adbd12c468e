package llamalog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/names"
)

// A device is one GPU that a backend lists, used or not.
type device struct {
	name, driver string
	// idle marks a processor's graphics, which no backend uses beside a card. Only
	// Vulkan also leaves out the others that are integrated.
	idle, integrated bool
}

var (
	// libraries are BLAS libraries, which cpu_info lists among the processors.
	libraries = []string{"MKL", "OpenBLAS", "Accelerate", "BLAS", "BLIS", "NVPL", "CPU", "ZenDNN", "AMX"}

	listed      = regexp.MustCompile(`(?:\([^()]*\)|[^,/()])+`)
	deviceIndex = regexp.MustCompile(`^([A-Za-z]+)(\d{1,3})$`)
	// processorName matches a CPU's name, which AMD's drivers give its graphics.
	processorName  = regexp.MustCompile(`(?i)\bRyzen\b|\bProcessor\b`)
	integratedName = regexp.MustCompile(`HD Graphics|^Radeon (\d{3}M|80\d0S)$`)

	gpuInfo     = names.Memo(splitGPUs)
	machineName = names.Memo(func(lines string) string {
		parts := strings.Split(lines, "\n")
		return names.Machine(parts[0], parts[1:])
	})
	listName = names.Memo(func(lines string) string { return names.List(strings.Split(lines, "\n")) })
)

// driverIn returns the Vulkan driver that a card's name states, for cards that have several.
func driverIn(name string) string {
	for _, d := range [][2]string{{"(radv", "RADV"}, {"(amd open-source", "AMDVLK"}, {"(amd proprietary", "AMD proprietary"}, {"(nvk", "NVK"}} {
		if strings.Contains(strings.ToLower(name), d[0]) {
			return d[1]
		}
	}
	return ""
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
			cards = append(cards, device{name, driverIn(spelling), processorName.MatchString(name), generic || integratedName.MatchString(name)})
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

// discrete drops an integrated GPU that is listed beside a card, and left idle.
func discrete(cards []device, gpu []string) []device {
	rest := slices.DeleteFunc(slices.Clone(cards), func(d device) bool { return d.idle || (d.integrated && slices.Contains(gpu, "Vulkan")) })
	if len(rest) == 0 {
		return cards
	}
	return rest
}

// chosen returns the cards and the backends of a choice such as "CUDA0/CUDA1". There are no cards if one cannot be told.
func (l *Log) chosen(choice string, gpu []string, cards []device) (named []device, backends []string) {
	if len(gpu) > 1 && slices.ContainsFunc(cards, func(d device) bool { return d.name != cards[0].name }) {
		cards = nil // Each backend has an order of its own, which only the log shows.
	}
	ids := slices.DeleteFunc(strings.SplitN(choice, "/", maxDevices), func(id string) bool { return strings.HasPrefix(id, "RPC") })
	for _, id := range ids {
		m := deviceIndex.FindStringSubmatch(id)
		if m == nil || !slices.Contains(gpu, names.Backend(m[1])) {
			return nil, gpu
		}
		backends = append(backends, names.Backend(m[1]))
		own := l.startups[family(names.Backend(m[1]))].cards
		if own == nil {
			own = cards
		}
		if i, _ := strconv.Atoi(m[2]); i < len(own) {
			named = append(named, own[i])
		}
	}
	if len(named) < len(ids) {
		named = nil
	}
	if len(lo.Uniq(backends)) != 1 {
		return named, gpu
	}
	return named, backends[:1]
}

// withShares returns the cards to which a run's settings give a share of the model.
func withShares(d *format.Draft, cards []device) []device {
	if main := d.SettingCount("main_gpu"); d.Setting("split_mode") == "none" && main < len(cards) {
		return cards[main : main+1]
	}
	shares := strings.Split(d.Setting("tensor_split"), "/")
	shared := lo.Filter(cards, func(_ device, i int) bool { return strings.Trim(lo.NthOrEmpty(shares, i), "0., ") != "" })
	if len(shared) > 0 {
		return shared
	}
	return cards
}

func lines(cards []device) string {
	return strings.Join(lo.Map(cards, func(d device, _ int) string { return d.name }), "\n")
}
