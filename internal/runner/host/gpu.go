package host

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/record"
)

// A reading is one GPU at one moment. A nil figure is unknown, which is not zero.
type reading struct {
	id, uuid, name, driver string
	powerW, temperatureC   *float64
	usedGiB, totalGiB      *float64
}

// A tool is a vendor's program, and the two questions that it is asked.
type tool struct {
	program string
	sample  []string
	parse   func([]byte) []reading
	// names asks for what sample leaves out. It is nil if nothing is.
	names      []string
	parseNames func([]byte) []reading
}

var tools = []tool{
	{program: "nvidia-smi", parse: parseNvidia, sample: []string{
		"--query-gpu=index,uuid,name,driver_version,power.draw,power.limit,memory.used,memory.total,temperature.gpu,utilization.gpu",
		"--format=csv,noheader,nounits",
	}},
	{
		program: "amd-smi", parse: parseAMD, parseNames: parseAMD,
		sample: []string{"metric", "--power", "--mem-usage", "--temperature", "--json"},
		names:  []string{"static", "--json"},
	},
	{
		program: "rocm-smi", parse: parseROCm, parseNames: parseROCm,
		sample: []string{"--showpower", "--showtemp", "--showmeminfo", "vram", "gtt", "--json"},
		names:  []string{"--showproductname", "--json"},
	},
	{
		program: "xpu-smi", parse: parseXPU, parseNames: parseXPUNames,
		sample: []string{"dump", "-d", "-1", "-m", "1,3,18", "-i", "1", "-n", "1"},
		names:  []string{"discovery", "-j"},
	},
}

const toolTimeout = 10 * time.Second

func (t *tool) ask(ctx context.Context, args []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.program, args...)
	cmd.WaitDelay = 100 * time.Millisecond
	return cmd.Output()
}

// GPUs are the accelerators that one tool reports.
type GPUs struct {
	tool      *tool
	installed []reading
	// used holds the ids of those that count toward a sample.
	used []string
}

// FindGPUs asks each vendor's tool in turn. Its error is the reason why there
// will be no GPU telemetry, and is fit for a record.
func FindGPUs(ctx context.Context) (*GPUs, error) {
	var silent []string
	for i := range tools {
		t := &tools[i]
		if _, err := exec.LookPath(t.program); err != nil {
			continue
		}
		out, err := t.ask(ctx, t.sample)
		if found := t.parse(out); err == nil && len(found) > 0 {
			g := &GPUs{tool: t, installed: found}
			g.name(ctx)
			return g, nil
		}
		silent = append(silent, t.program)
	}
	if len(silent) > 0 {
		return nil, fmt.Errorf("no GPU was reported by %s", strings.Join(silent, " or "))
	}
	return nil, errors.New("none of nvidia-smi, amd-smi, rocm-smi and xpu-smi is installed")
}

func (g *GPUs) name(ctx context.Context) {
	var named []reading
	if g.tool.names != nil {
		out, _ := g.tool.ask(ctx, g.tool.names) // A GPU without its name still has its readings.
		named = g.tool.parseNames(out)
	}
	for i := range g.installed {
		gpu := &g.installed[i]
		if j := slices.IndexFunc(named, func(r reading) bool { return r.id == gpu.id }); j >= 0 {
			gpu.name, gpu.driver = named[j].name, named[j].driver
		}
		if gpu.name == "" {
			gpu.name = "GPU"
		}
		g.used = append(g.used, gpu.id)
	}
}

// Tool returns the name of the program that reads the GPUs.
func (g *GPUs) Tool() string { return g.tool.program }

// Installed returns every GPU.
func (g *GPUs) Installed() []record.GPU {
	return g.describe(func(reading) bool { return true })
}

// Used returns the GPUs that samples cover.
func (g *GPUs) Used() []record.GPU {
	return g.describe(func(r reading) bool { return slices.Contains(g.used, r.id) })
}

func (g *GPUs) describe(keep func(reading) bool) []record.GPU {
	var list []record.GPU
	for _, r := range g.installed {
		if keep(r) {
			list = append(list, record.GPU{Name: r.name, Driver: r.driver})
			if r.totalGiB != nil {
				list[len(list)-1].MemoryGiB = rounded(*r.totalGiB)
			}
		}
	}
	return list
}

// Narrow limits samples to the GPUs that the server's processes use, and reports
// whether that could be told. Only nvidia-smi tells, and not across containers.
func (g *GPUs) Narrow(ctx context.Context, server *Process) bool {
	if server == nil || g.tool.program != "nvidia-smi" {
		return false
	}
	out, err := g.tool.ask(ctx, []string{"--query-compute-apps=gpu_uuid,pid,used_memory", "--format=csv,noheader,nounits"})
	if err != nil {
		return false
	}
	var used []string
	for _, cells := range rows(out) {
		i := slices.IndexFunc(g.installed, func(r reading) bool { return r.uuid == cells[0] })
		if i < 0 || len(cells) < 2 {
			continue
		}
		if pid, err := strconv.ParseInt(cells[1], 10, 32); err == nil && server.owns(ctx, int32(pid)) {
			used = append(used, g.installed[i].id)
		}
	}
	if len(used) > 0 {
		g.used = used
	}
	return len(used) > 0
}

// A Sample covers the GPUs in use. Power and memory are sums, and are nil unless
// every one of them reported; the temperature is that of the hottest.
type Sample struct {
	PowerW, MemoryGiB, TemperatureC *float64
}

// Sample reads the GPUs once. It is empty if the tool fails.
func (g *GPUs) Sample(ctx context.Context) Sample {
	out, err := g.tool.ask(ctx, g.tool.sample)
	readings := slices.DeleteFunc(g.tool.parse(out), func(r reading) bool { return !slices.Contains(g.used, r.id) })
	if err != nil || len(readings) == 0 {
		return Sample{}
	}
	s := Sample{PowerW: new(0.0), MemoryGiB: new(0.0)}
	for _, r := range readings {
		s.PowerW, s.MemoryGiB = add(s.PowerW, r.powerW), add(s.MemoryGiB, r.usedGiB)
		if r.temperatureC != nil && (s.TemperatureC == nil || *r.temperatureC > *s.TemperatureC) {
			s.TemperatureC = r.temperatureC
		}
	}
	return s
}

func add(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(rounded(*a + *b))
}

// Names returns a list such as "2 × NVIDIA L4 + 1 × NVIDIA T4".
func Names(gpus []record.GPU) string {
	cards := make([]string, len(gpus))
	for i, gpu := range gpus {
		cards[i] = gpu.Name
	}
	return names.Tally(cards)
}
