package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Loading keeps most of what it allocates, so the ten collections up to mostUncollected free little, and
// take a sixth of its time. The garbage collector waits until then, but for no more than one part in
// memoryParts of the memory, and no longer than longestWait, by which a command only serves or asks.
const (
	mostUncollected = 320 << 20
	memoryParts     = 8
	longestWait     = 5 * time.Second
)

// postponeCollection leaves the collector off at first, unless the environment tunes it.
func postponeCollection(args []string) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	memory, _ := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)() // It is 0 where unknown.
	first := firstCollection(args, memory)
	if first == 0 {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(first)
	resume := sync.OnceFunc(func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	})
	runtime.AddCleanup(new(*byte), func(struct{}) { resume() }, struct{}{}) // The first collection frees it.
	time.AfterFunc(longestWait, resume)
}

// firstCollection returns the bytes at which the collector first runs, or 0 to leave that to Go. A command
// that measures shares the machine with its server, and must not be giving memory back while it times requests.
func firstCollection(args []string, memory uint64) int64 {
	if cmd, _, _ := newRoot(new(app)).Find(args); cmd.Name() == "run" || cmd.Name() == "remeasure" {
		return 0
	}
	return int64(min(mostUncollected, memory/memoryParts))
}
