package telemetry

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/text"
)

// A sensor is what a column of samples measures.
type sensor int

const (
	power sensor = iota
	temperature
	gpuMemory
	hostMemory
	utilisation
	powerLimit
	sensors
)

// ranges has each sensor's unit, and a reading that no machine reaches: a rack's
// power, the heat that destroys a chip, and a hundred times the memory of a server.
var ranges = [sensors]struct {
	unit  string
	limit float64
}{
	power: {"W", 200_000}, temperature: {"°C", 200}, gpuMemory: {"GiB", 1e6}, hostMemory: {"GiB", 1e6}, utilisation: {"%", 1e5},
	powerLimit: {"W", 200_000},
}

// summed reports whether the readings of several GPUs add up. Of others, the highest counts.
func (s sensor) summed() bool { return s == power || s == gpuMemory }

func (s sensor) isMemory() bool { return s == gpuMemory || s == hostMemory }

// memoryUnits holds the GiB in each unit. Tools that say MB or GB of memory count in powers of two.
var memoryUnits = map[string]float64{
	"gib": 1, "gb": 1, "mib": 0x1p-10, "mb": 0x1p-10, "kib": 0x1p-20, "kb": 0x1p-20, "b": 0x1p-30, "bytes": 0x1p-30,
}

// scaleOf returns the factor from a unit to the sensor's, or 0 if it does not convert.
func (s sensor) scaleOf(spelling string) float64 {
	if s.isMemory() {
		return memoryUnits[strings.ToLower(spelling)]
	}
	if unit, known := format.ParseUnit(spelling, ranges[s].unit); known {
		return unit.Convert(1)
	}
	return 0
}

// A column holds one sensor's readings, which scale converts to W, °C, GiB or %.
type column struct {
	index  int
	sensor sensor
	scale  float64
	// unit is the latest that a cell gave, which then decides the scale.
	unit string
}

// A header is the layout of a log's rows.
type header struct {
	line string
	// separator is a space where any run of spaces separates cells, and a brace for JSON lines.
	separator byte
	table     *grid.Table
	names     []string
	columns   []column
	// clock and gpu are the indexes of the time and of the GPU's id, or -1.
	clock, gpu int
	// tick is the seconds in one unit of a numeric clock.
	tick float64
	// capacity is the index of amd-smi's vram_total, or -1.
	capacity int
}

// amdNames spells out the names of amd-smi's commands monitor and metric.
var amdNames = map[string]string{
	"gfx": "gpu_util", "gfx_activity": "gpu_util", "vram_used": "vram_used_mib", "used_vram": "vram_used_mib",
	"hotspot": "hotspot_temperature", "max_power": "power_limit",
}

// The patterns fit folded headers.
var (
	clockKey = regexp.MustCompile(`^(t|ts|time|timestamp|time_stamp|datetime|date_time|elapsed|elapsed_time|epoch|unix|unix_time|` +
		`seconds?|secs?|uptime)(_(s|sec|secs|seconds|ms|utc|iso|unix))?$`)
	gpuKey = regexp.MustCompile(`^(index|gpu|gpu_(id|index|idx|uuid|bus_id)|uuid|pci_bus_id|device|device_id|card)$`)
	// resultKey marks a table of results that has a column of power, too.
	resultKey = regexp.MustCompile(`(^|_)(model|quant|engine|hardware|tps|t_s|tok|toks|tokens?|ttft|tpot|itl|latency|` +
		`decode|prefill|(pp|tg)\d+)(_|$)|^(throughput|speed)`)
	// smiKey is a name that only nvidia-smi uses, which marks samples that have no clock.
	smiKey = regexp.MustCompile(`^(power\.draw|temperature\.gpu|utilization\.gpu|memory\.used|gtemp)`)
	// limitKey is the limit on one GPU's power that is in force.
	limitKey = regexp.MustCompile(`^(enforced_|gpu\d*_)?power_(limit|cap)(_w|_watts)?$`)
	// hwmonKey is a file of Linux's hwmon, which counts in microwatts and in thousandths of a degree.
	hwmonKey = regexp.MustCompile(`(^|_)(power|temp)\d+_(average|input)$`)
	// inGB matches a card's memory as newer releases of amd-smi write it. Older ones write MB under the same name.
	inGB   = regexp.MustCompile(`^\d{1,3}([.,]\d)?$`)
	digits = regexp.MustCompile(`\d+`)
)

// sensorWords are the cheap test that nearly every line but a header fails.
var sensorWords = []string{"power", "pwr", "watt", "temp", "util", "mem", "vram"}

// longestHeader bounds the line that starts a log, and longestSample one that is JSON.
const longestHeader, longestSample = 16 << 10, 4 << 10

// parseHeader returns the layout that a line announces, or nil if it is no header of samples.
// That of JSON lines is the first of them, a flat object.
func parseHeader(line string) *header {
	if len(line) > longestHeader || !slices.ContainsFunc(sensorWords, func(word string) bool { return text.Contains(line, word) }) {
		return nil
	}
	h := &header{line: line, separator: ' ', clock: -1, gpu: -1, capacity: -1, tick: 1}
	var members map[string]json.RawMessage
	if line = strings.TrimLeft(line, "#\ufeff "); !strings.ContainsAny(line, "{}") {
		if i := strings.IndexAny(line, ",;\t|"); i >= 0 {
			h.separator, h.table = line[i], grid.NewTable(line[i], nil)
		}
		h.names = h.split(line, nil)
		h.table = grid.NewTable(h.separator, h.names)
	} else if len(line) <= longestSample && strings.Count(line, "{") == 1 && json.Unmarshal([]byte(h.line), &members) == nil {
		h.line, h.separator, h.names = "", '{', slices.Sorted(maps.Keys(members))
	}
	return h.withColumns()
}

func (h *header) isJSON() bool { return h.separator == '{' }

// split returns the cells of a line, in place of those that it is given. A JSON line has them in the order
// of the first line's, and has none if it is no object or has far more members.
func (h *header) split(line string, cells []string) []string {
	if h.separator == ' ' {
		return strings.Fields(line)
	} else if !h.isJSON() {
		return h.table.Split(line, cells)
	}
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(line), &members) != nil || len(members) > 2*len(h.names) {
		return nil
	}
	return lo.Map(h.names, func(name string, _ int) string { return strings.Trim(string(members[name]), `"`) })
}

// settleTick recognises a clock that counts days, as a spreadsheet saves dates, by the first lines of
// the log. Read as seconds, they would all have been written within one.
func (h *header) settleTick(lines string) {
	var times []float64
	for line := range strings.Lines(lines) {
		cell := grid.Row{Cells: h.split(strings.TrimSpace(line), nil)}.Cell(h.clock)
		if n, err := grid.Parse(cell); err == nil && strings.HasSuffix(line, "\n") {
			times = append(times, n.Value)
		}
		if len(times) > 0 && !format.MayBeDays(times[0]) || h.clock < 0 || strings.Contains(cell, ":") {
			return
		}
	}
	if len(times) > 1 && h.tick == 1 && slices.Max(times)-slices.Min(times) < 1 {
		h.tick = format.Day
	}
}

// withColumns finds the meaning of each name, and returns nil if they are not those of samples.
func (h *header) withColumns() *header {
	smi := slices.ContainsFunc(h.names, smiKey.MatchString)
	keys := lo.Map(h.names, func(name string, _ int) string { return grid.Fold(name) })
	if !smi && !slices.ContainsFunc(keys, clockKey.MatchString) {
		return nil
	}
	amd := slices.Contains(keys, "gpu") && lo.Some(keys, []string{"gfx", "gfx_activity", "vram_total", "total_vram"})
	if amd {
		h.capacity = slices.Index(keys, "vram_total")
	}
	for i, key := range keys {
		switch {
		case resultKey.MatchString(key):
			return nil
		case h.clock < 0 && clockKey.MatchString(key):
			if h.clock = i; strings.HasSuffix(key, "_ms") {
				h.tick = 1e-3
			}
		case h.gpu < 0 && gpuKey.MatchString(key):
			h.gpu = i
		case amd:
			h.addColumn(i, cmp.Or(amdNames[key], key))
		default:
			h.addColumn(i, key)
		}
	}
	// A request's record has a time and a temperature too, which is that of its sampling.
	if !slices.ContainsFunc(h.columns, func(c column) bool { return c.sensor != powerLimit && (c.sensor != temperature || !h.isJSON()) }) {
		return nil
	}
	return h
}

// addColumn keeps a sensor's first column, and those that differ from it only in a
// GPU's number. Others, such as power.draw.instant after power.draw, measure the same again.
func (h *header) addColumn(index int, key string) {
	c, ok := columnOf(key)
	if !ok {
		return
	}
	first := slices.IndexFunc(h.columns, func(other column) bool { return other.sensor == c.sensor })
	if first < 0 || digits.ReplaceAllString(grid.Fold(h.names[h.columns[first].index]), "") == digits.ReplaceAllString(key, "") {
		c.index = index
		h.columns = append(h.columns, c)
	}
}

func columnOf(key string) (column, bool) {
	words := strings.Split(digits.ReplaceAllString(key, ""), "_")
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	host, memory := has("cpu", "host", "system", "sys", "ram", "wall"), has("mem", "memory", "vram", "ram", "fb")
	// in returns the column in the unit that its words name, or else at a usual scale.
	in := func(s sensor, scale, hwmonScale float64) column {
		if hwmonKey.MatchString(key) {
			scale = hwmonScale
		}
		for _, word := range words {
			scale = cmp.Or(s.scaleOf(word), scale)
		}
		return column{sensor: s, scale: scale}
	}
	switch {
	case limitKey.MatchString(key):
		return column{sensor: powerLimit, scale: 1}, true
	case has("limit", "cap", "max", "min", "free", "reserved", "state", "clock", "clocks", "mhz", "throttle", "reasons", "tlimit",
		"management", "swap"):
	case has("temp", "temperature", "gtemp"):
		return in(temperature, 1, 1e-3), !host && !memory && !has("f", "ambient")
	case has("power", "pwr", "watts", "watt"):
		return in(power, 1, 1e-6), !host && !memory
	case memory:
		c := in(gpuMemory, 0, 0)
		if has("fb") || has("memory") && has("used") { // nvidia-smi's unit is MiB.
			c.scale = cmp.Or(c.scale, memoryUnits["mib"])
		}
		if host {
			c.sensor = hostMemory
		}
		return c, c.scale > 0 && !has("pct", "percent", "util", "utilization") && (has("used") || !has("total"))
	case has("util", "utilization", "utilisation", "busy", "use", "usage") || key == "sm":
		return column{sensor: utilisation, scale: 1}, !host && !has("encoder", "decoder")
	}
	return column{}, false
}

// namesOf returns the headers of a sensor's columns.
func (h *header) namesOf(s sensor) (names []string) {
	for _, c := range h.columns {
		if c.sensor == s {
			names = append(names, h.names[c.index])
		}
	}
	return names
}
