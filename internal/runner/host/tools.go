package host

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/samber/lo"
)

// A tool is a vendor's program, with the arguments that make it print readings.
type tool struct {
	vendor, program, sample string
	// names are the arguments for a JSON list of what sample leaves out, or "" if nothing is.
	names string
	// powerWindow is the past time that a reading of power averages.
	powerWindow time.Duration
}

const (
	nvidia, amd, intel = "NVIDIA", "AMD", "Intel"

	nvidiaFormat  = " --format=csv,noheader,nounits"
	nvidiaColumns = "index,uuid,name,driver_version,power.draw,power.limit,memory.used,memory.total,temperature.gpu,clock_reasons"
)

// nvidiaQuery asks for nvidiaColumns, two of which have another name in each generation of drivers.
func nvidiaQuery(power, clockReasons string) string {
	return "--query-gpu=" + strings.NewReplacer("power.draw", power, "clock_reasons", clockReasons).Replace(nvidiaColumns) + nvidiaFormat
}

// tools has each vendor's programs in the order of preference.
var tools = []tool{
	// An older driver refuses a query with a field that it does not know. From Ampere on,
	// power.draw averages a second, by nvidia-smi's help.
	{nvidia, "nvidia-smi", nvidiaQuery("power.draw.instant", "clocks_event_reasons.active"), "", 0},
	{nvidia, "nvidia-smi", nvidiaQuery("power.draw", "clocks_throttle_reasons.active"), "", time.Second},
	{amd, "amd-smi", "metric --power --mem-usage --temperature --json", "static --json", 0},
	{amd, "rocm-smi", "--showpower --showtemp --showmeminfo vram gtt --json", "--showproductname --showbus --json", 0},
	// Versions 2 and 1.
	{intel, "xpu-smi", "dump -d -1 --metrics power.draw,temperature.gpu,memory.used --interval 1 --number 1", "discovery -j", 0},
	{intel, "xpu-smi", "dump -d -1 -m 1,3,18 -i 1 -n 1", "discovery -j", 0},
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

const toolTimeout = 10 * time.Second

// output runs a program for a limited time. It returns what that printed, and whether it succeeded.
func output(ctx context.Context, program, args string) (string, bool) {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, strings.Fields(args)...)
	cmd.WaitDelay = 100 * time.Millisecond
	out, err := cmd.Output()
	return string(out), err == nil
}

// read returns the tool's first reading of each GPU.
func (t *tool) read(ctx context.Context) []reading {
	out, ok := output(ctx, t.program, t.sample)
	if !ok {
		return nil
	}
	if t.vendor == amd {
		return parseJSON(out)
	}
	return lo.UniqBy(lo.Filter(parseCSV(out, nvidiaColumns), func(r reading, _ int) bool { return r.number(idKeys...) != nil }), reading.id)
}

func (r reading) id() string { return r.text(idKeys...) }

// of returns the reading of the same GPU among others, or nil.
func (r reading) of(others []reading) reading {
	same, _ := lo.Find(others, func(other reading) bool { return other.id() == r.id() })
	return same
}

// list returns the GPUs that the tool reports, each with a first reading.
func (t *tool) list(ctx context.Context) (gpus []gpu) {
	readings := t.read(ctx)
	var named []reading
	if t.names != "" && len(readings) > 0 {
		out, _ := output(ctx, t.program, t.names) // A GPU without its name still has its readings.
		named = parseJSON(out)
	}
	for _, r := range readings {
		g := gpu{reading: lo.Assign(r.of(named), r), tool: t}
		if t.vendor == amd {
			g.sensors = findHwmon(g.text(pciKeys...), len(readings) == 1)
		}
		g.reading = lo.Assign(g.reading, g.sensors.read())
		gpus = append(gpus, g)
	}
	return gpus
}
