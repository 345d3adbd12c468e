package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minHeadroom is how much garbage a middling heap may gather between collections.
const minHeadroom = 96 << 20

// paceCollector lets the heap grow by minHeadroom or by 60%, whichever is more,
// but to at most five times its size.
// Go's default of doubling collects a small archive's heap dozens of times, and
// lets a large one's waste gigabytes. GOGC and GOMEMLIMIT turn this off.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	var pace func(int)
	pace = func(int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		// The cap limits the harm of one cycle that runs on a percentage which
		// was meant for a smaller heap.
		debug.SetGCPercent(int(min(400, max(60, 100*minHeadroom/max(live[0].Value.Uint64(), 1)))))
		// The next collection frees this object, and so calls pace again.
		runtime.AddCleanup(new([32]byte), pace, 0)
	}
	pace(0)
}
