package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/record"
)

// A gpu is an installed accelerator: its first reading, and the sources of more.
type gpu struct {
	reading
	tool    *tool
	sensors hwmon
}

// GPUs are accelerators that the vendors' tools report, with NVIDIA's first.
type GPUs []gpu

// findGPUs lists the GPUs of every vendor. Of a vendor's tools it takes the first
// that reports power, or else the first that reports a GPU. Its error is the reason
// why there will be no GPU telemetry, and is fit for a record.
func findGPUs(ctx context.Context) (GPUs, error) {
	var tried []string
	byVendor := map[string][]gpu{}
	for i := range tools {
		t := &tools[i]
		if !installed(t.program) || anyHasPower(byVendor[t.vendor]) {
			continue
		}
		tried = append(tried, t.program)
		if found := t.list(ctx); len(byVendor[t.vendor]) == 0 || anyHasPower(found) {
			byVendor[t.vendor] = found
		}
	}
	switch all := slices.Concat(byVendor[nvidia], byVendor[amd], byVendor[intel]); {
	case len(all) > 0:
		return all, nil
	case len(tried) > 0:
		return nil, fmt.Errorf("no GPU was reported by %s", strings.Join(lo.Uniq(tried), " or "))
	}
	return nil, errors.New("none of nvidia-smi, amd-smi, rocm-smi and xpu-smi is installed")
}

func anyHasPower(gpus []gpu) bool {
	return slices.ContainsFunc(gpus, func(g gpu) bool { return g.number(powerKeys...) != nil })
}

// Tool names the programs that read the GPUs.
func (g GPUs) Tool() string {
	programs := lo.Map(g, func(d gpu, _ int) string { return d.tool.program })
	return strings.Join(lo.Uniq(programs), " or ")
}

// Names names the GPUs.
func (g GPUs) Names() string { return tally(lo.Map(g, describeGPU)) }

func describeGPU(g gpu, _ int) record.GPU {
	name := cmp.Or(g.text(nameKeys...), "GPU")
	return record.GPU{Name: name, Driver: g.text(driverKeys...), MemoryGiB: g.totalGiB(), Integrated: g.integrated()}
}

// UsedBy returns the GPUs that the server's processes use, or none if that is unknown. Only
// nvidia-smi tells, and not across containers.
func (g GPUs) UsedBy(ctx context.Context, server Process) GPUs {
	if len(g) == 1 {
		return g
	}
	if server.PID == 0 || g[0].tool.vendor != nvidia {
		return nil
	}
	const columns = "gpu_uuid,pid,used_memory"
	out, ok := output(ctx, g[0].tool.program, "--query-compute-apps="+columns+nvidiaFormat)
	used := map[string]bool{}
	for _, app := range parseCSV(out, columns) {
		if pid, err := strconv.ParseInt(app["pid"], 10, 32); ok && err == nil && server.owns(ctx, int32(pid)) {
			used[app["gpu_uuid"]] = true
		}
	}
	return lo.Filter(g, func(d gpu, _ int) bool { return d.tool == g[0].tool && used[d.reading["uuid"]] })
}

// PowerLimit returns the watts that each GPU may draw, such as "350", or "250/350"
// where they differ. It is "" unless every one of them tells.
func (g GPUs) PowerLimit() string {
	watts := lo.Map(g, func(d gpu, _ int) float64 { return math.Round(lo.FromPtr(d.number(powerLimitKeys...))) })
	if slices.Sort(watts); watts[0] == 0 {
		return ""
	}
	return strings.Join(lo.Map(slices.Compact(watts), func(w float64, _ int) string { return strconv.FormatFloat(w, 'f', 0, 64) }), "/")
}

// Sample adds one reading of the GPUs to a round's telemetry, elapsed after the round
// began. Power and memory are sums, and are left out unless every GPU reported.
func (g GPUs) Sample(ctx context.Context, t *record.Telemetry, elapsed time.Duration) {
	watts, memory, early := new(0.0), new(0.0), false
	byTool := map[*tool][]reading{}
	for _, device := range g {
		if _, read := byTool[device.tool]; !read {
			byTool[device.tool] = device.tool.read(ctx)
		}
		r := lo.Assign(device.of(byTool[device.tool]), device.sensors.read())
		watts, memory = add(watts, r.number(powerKeys...)), add(memory, r.usedGiB())
		early = early || elapsed <= device.tool.powerWindow
		t.GPUTemperatureC, t.Throttled = record.Peak(t.GPUTemperatureC, r.number(temperatureKeys...)), lo.Union(t.Throttled, r.throttled())
	}
	t.GPUMemoryGiB = max(t.GPUMemoryGiB, lo.FromPtr(memory))
	if watts != nil {
		if t.GPUPowerW = append(t.GPUPowerW, *watts); early {
			t.EarlyReadings++
		}
	}
}

func add(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(rounded(*a + *b))
}

// tally returns a list such as "2 × NVIDIA L4 + 1 × NVIDIA T4".
func tally(gpus []record.GPU) string {
	return names.Tally(lo.Map(gpus, func(g record.GPU, _ int) string { return g.Name }))
}
