// Package host observes the machine that the runner is on: its processor and
// memory, its GPUs through their vendors' tools, and the server's process.
package host

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"strings"

	"github.com/samber/lo"
	"github.com/shirou/gopsutil/v4/cpu"
	oshost "github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/show"
)

const (
	mibPerGiB = 1 << 10
	gib       = 1 << 30
)

// Describe returns this machine's parts and system, and never its name, and the GPUs that may hold
// a model. What cannot be read is left empty. The error is that of findGPUs, and leaves the rest valid.
func Describe(ctx context.Context) (*record.Machine, GPUs, error) {
	m := &record.Machine{OS: runtime.GOOS + "/" + runtime.GOARCH}
	if info, err := cpu.InfoWithContext(ctx); err == nil && len(info) > 0 {
		m.CPU = strings.Join(strings.Fields(strings.NewReplacer("(R)", "", "(TM)", "").Replace(info[0].ModelName)), " ")
	}
	m.Threads, _ = cpu.CountsWithContext(ctx, true)
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		m.MemoryGiB = rounded(float64(memory.Total) / gib)
	}
	if platform, _, version, err := oshost.PlatformInformationWithContext(ctx); err == nil && platform != "" {
		m.OS = strings.TrimSpace(platform+" "+version) + " (" + m.OS + ")"
	}
	gpus, err := findGPUs(ctx)
	m.GPUs = lo.Map(gpus, describeGPU)
	return m, withoutIdleIntegrated(gpus), err
}

// Name names a machine by its parts, such as "Ryzen 9 · 2 × RTX 3090".
// A virtual machine can hide its processor's model, and is then named by its size.
// An integrated GPU is named only if there is no card.
func Name(m *record.Machine) string {
	name := cmp.Or(m.CPU, "CPU")
	if _, generic := names.Hardware(name); generic {
		name += fmt.Sprintf(" · %s · %.0f GiB", plain.Count(m.Threads, "thread"), m.MemoryGiB)
	}
	cards := lo.Reject(m.GPUs, func(g record.GPU, _ int) bool { return g.Integrated })
	return show.Join(" · ", name, tally(lo.CoalesceSliceOrEmpty(cards, m.GPUs)))
}

// UsedMemoryGiB returns the system memory in use, or 0 if that cannot be read.
func UsedMemoryGiB(ctx context.Context) float64 {
	memory, err := mem.VirtualMemoryWithContext(ctx)
	if err != nil || memory.Available > memory.Total {
		return 0
	}
	return rounded(float64(memory.Total-memory.Available) / gib)
}

func rounded(v float64) float64 { return math.Round(v*1000) / 1000 }
