package main

import (
	"strings"
	"testing"
)

func TestTheCollectorWaitsOnlyWhereMemoryIsToSpare(t *testing.T) {
	for _, c := range []struct {
		line   string
		memory uint64
		want   int64
	}{
		{"validate", 16 << 30, 320 << 20},
		{"validate", 256 << 20, 32 << 20},
		{"validate", 0, 0},
		{"--archive run list", 16 << 30, 320 << 20},
		{"no-such-command", 16 << 30, 320 << 20},
		{"run --url x", 16 << 30, 0},
		{"--archive a remeasure id", 16 << 30, 0},
	} {
		if got := firstCollection(strings.Fields(c.line), c.memory); got != c.want {
			t.Errorf("%s with %d bytes: got %d, want %d", c.line, c.memory, got, c.want)
		}
	}
}
