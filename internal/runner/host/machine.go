// Package host observes the machine that the runner is on: its processor and
// memory, its GPUs through their vendors' tools, and the server's process.
package host

import (
	"context"
	"math"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
	oshost "github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/benchbook/benchbook/internal/record"
)

const (
	mibPerGiB = 1 << 10
	gib       = 1 << 30
)

// Describe returns this machine's processor, memory and system, and never its
// name. What cannot be read is left empty.
func Describe(ctx context.Context) *record.Machine {
	m := &record.Machine{OS: runtime.GOOS + "/" + runtime.GOARCH}
	if info, err := cpu.InfoWithContext(ctx); err == nil && len(info) > 0 {
		m.CPU = strings.Join(strings.Fields(strings.NewReplacer("(R)", "", "(TM)", "").Replace(info[0].ModelName)), " ")
	}
	if threads, err := cpu.CountsWithContext(ctx, true); err == nil {
		m.Threads = threads
	}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		m.MemoryGiB = rounded(float64(memory.Total) / gib)
	}
	if platform, _, version, err := oshost.PlatformInformationWithContext(ctx); err == nil && platform != "" {
		m.OS = strings.TrimSpace(platform+" "+version) + " (" + m.OS + ")"
	}
	return m
}

// AppleChip returns the chip of a machine on which one is both CPU and GPU, or "".
func AppleChip(m *record.Machine) string {
	if strings.HasPrefix(m.CPU, "Apple M") || strings.HasPrefix(m.CPU, "Apple A") {
		return m.CPU
	}
	return ""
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
