package host

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"
	"github.com/tidwall/gjson"
)

// A reading is what a tool printed about one GPU, by the titles of its columns or the
// paths of its members, in lower case.
type reading map[string]string

// The keys of each fact and figure: nvidia-smi's, amd-smi's, rocm-smi's, xpu-smi's and
// those of hwmon. Version 2 of xpu-smi has those of nvidia-smi.
var (
	idKeys           = []string{"index", "gpu", "deviceid", "device_id", "card"}
	nameKeys         = []string{"name", "asic/market_name", "card series", "device_name"}
	driverKeys       = []string{"driver_version", "driver/version"}
	architectureKeys = []string{"asic/target_graphics_version", "gfx version"}
	pciKeys          = []string{"bus/bdf", "pci bus"}
	powerKeys        = []string{
		"power.draw", "power/socket_power", "power/average_socket_power",
		"current socket graphics package power (w)", "average graphics package power (w)", "gpu power", "power1_average", "power1_input",
	}
	powerLimitKeys = []string{"power.limit", "power1_cap"}
	// A hotspot comes before an edge.
	temperatureKeys = []string{
		"temperature.gpu", "temperature/hotspot", "temperature/edge",
		"temperature (sensor junction) (c)", "temperature (sensor edge) (c)", "gpu core temperature", "temp2_input", "temp1_input",
	}
	usedKeys     = []string{"memory.used", "mem_usage/used_vram", "vram total used memory (b)", "gpu memory used"}
	amdTotalKeys = []string{"mem_usage/total_vram", "vram total memory (b)"}
	// GTT is system memory that an AMD GPU has mapped. An APU keeps a model there.
	usedGTTKeys  = []string{"mem_usage/used_gtt", "gtt total used memory (b)"}
	totalGTTKeys = []string{"mem_usage/total_gtt", "gtt total memory (b)"}
)

// per has the divisors that give watts, degrees and GiB.
var per = map[string]float64{
	"memory.used": mibPerGiB, "memory.total": mibPerGiB, "gpu memory used": mibPerGiB,
	"mem_usage/used_vram": mibPerGiB, "mem_usage/total_vram": mibPerGiB, "mem_usage/used_gtt": mibPerGiB, "mem_usage/total_gtt": mibPerGiB,
	"vram total used memory (b)": gib, "vram total memory (b)": gib, "gtt total used memory (b)": gib, "gtt total memory (b)": gib,
	"power1_average": 1e6, "power1_input": 1e6, "power1_cap": 1e6, "temp1_input": 1e3, "temp2_input": 1e3,
}

// text returns the first value that is known, or "".
func (r reading) text(keys ...string) string {
	key, _ := lo.Find(keys, func(key string) bool { return r[key] != "" && r[key] != "N/A" })
	return r[key]
}

// number returns the first figure that is known. Any placeholder, such as [N/A] or a
// blank, is unknown, which is nil and not zero.
func (r reading) number(keys ...string) *float64 {
	for _, key := range keys {
		if v, err := strconv.ParseFloat(r[key], 64); err == nil && v >= 0 && v < 1e18 {
			return new(v / cmp.Or(per[key], 1))
		}
	}
	return nil
}

// carveOut reports whether an AMD GPU's own memory is so small that it must be a part of the system's.
func (r reading) carveOut() bool {
	const largestGiB = 2
	total := r.number(amdTotalKeys...)
	return total != nil && *total <= largestGiB
}

func (r reading) usedGiB() *float64 {
	own := r.number(usedKeys...)
	return cmp.Or(add(own, r.number(usedGTTKeys...)), own)
}

// totalGiB is 0 if it is unknown.
func (r reading) totalGiB() float64 {
	total := lo.FromPtr(cmp.Or(r.number("memory.total"), r.number(amdTotalKeys...)))
	if r.carveOut() {
		total += lo.FromPtr(r.number(totalGTTKeys...))
	}
	return rounded(total)
}

// throttled reads NVML's mask of the reasons for a lower clock. Its other bits stand for
// an idle GPU, or for clocks that the user has set.
func (r reading) throttled() (reasons []string) {
	const powerCap, hardware, heat = 0x4, 0x8 | 0x80, 0x20 | 0x40
	digits, isHex := strings.CutPrefix(r["clock_reasons"], "0x")
	mask, err := strconv.ParseUint(digits, 16, 64)
	if !isHex || err != nil {
		return nil
	}
	if mask&powerCap != 0 {
		reasons = append(reasons, "its power limit")
	}
	if mask&heat != 0 {
		reasons = append(reasons, "heat")
	} else if mask&hardware != 0 {
		reasons = append(reasons, "a hardware slowdown")
	}
	return reasons
}

// parseCSV reads the tools' CSV, which has no quoting. Header is for a tool that prints none.
func parseCSV(out, header string) (found []reading) {
	titles := strings.Split(header, ",")
	for line := range strings.Lines(out) {
		if strings.HasPrefix(strings.TrimSpace(line), "Timestamp") {
			titles = strings.Split(strings.ToLower(line), ",")
		} else if cells := strings.Split(line, ","); len(cells) == len(titles) && len(cells) > 1 {
			r := reading{}
			for i, title := range titles {
				key, _, _ := strings.Cut(title, " (") // The unit.
				r[strings.TrimSpace(key)] = strings.TrimSpace(cells[i])
			}
			found = append(found, r)
		}
	}
	return found
}

// parseJSON reads the first JSON value that starts a line, after any banner. It is a list
// of objects, or holds one, or has a member for each card.
func parseJSON(out string) (found []reading) {
	var top gjson.Result
	for line := range strings.Lines(out) {
		if first := strings.TrimSpace(line); strings.HasPrefix(first, "{") || strings.HasPrefix(first, "[") {
			if value, err := jsontext.NewDecoder(strings.NewReader(out)).ReadValue(); err == nil {
				top = gjson.ParseBytes(value)
				break
			}
		}
		out = out[len(line):]
	}
	for _, list := range []gjson.Result{top, top.Get("gpu_data"), top.Get("device_list")} {
		if !list.IsArray() {
			continue
		}
		for i, item := range list.Array() {
			found = append(found, reading{"card": strconv.Itoa(i)}.with("", item))
		}
	}
	members := top.Map()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if strings.HasPrefix(name, "card") {
			found = append(found, reading{"card": name}.with("", members[name]))
		}
	}
	return found
}

// with adds a JSON value under a path. amd-smi writes a figure as {"value": 1, "unit": "W"},
// or bare in older versions, and puts "N/A" in place of any value or object.
func (r reading) with(path string, value gjson.Result) reading {
	for name, member := range value.Map() {
		r.with(strings.TrimPrefix(path+"/"+strings.ToLower(name), "/"), member)
	}
	if !value.IsObject() {
		r[strings.TrimSuffix(path, "/value")] = strings.TrimSpace(value.String())
	}
	return r
}
