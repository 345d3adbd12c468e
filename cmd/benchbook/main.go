// Command benchbook keeps LLM inference benchmarks in a git archive, audits
// them, measures servers, and builds a comparison site.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

func main() {
	postponeCollection()
	os.Exit(execute(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// firstCollection is the memory at which the garbage collector first runs. Loading keeps most
// of what it allocates, so the ten collections up to there free little, and take a sixth of its time.
const firstCollection = 320 << 20

// postponeCollection leaves the collector off until firstCollection, unless the environment tunes it.
func postponeCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
