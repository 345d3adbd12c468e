package main

import (
	"strings"
	"testing"
)

func TestSizeWarning(t *testing.T) {
	if got := sizeWarning(799e6, 30_000); got != "" {
		t.Errorf("a site of 799 MB gets %q", got)
	}
	for _, c := range []struct {
		bytes int64
		runs  int
		want  string
	}{
		{850e6, 35_000, "850 MB of the 1,000 MB that GitHub Pages allows. It has 35,000 runs, and at their size about 41,100 would fit."},
		{2400e6, 100_000, "2,400 MB, more than the 1,000 MB that GitHub Pages allows. It has 100,000 runs, and at their size about 41,600 would fit."},
		{900e6, 450, "It has 450 runs, and at their size about 500 would fit."},
	} {
		if got := sizeWarning(c.bytes, c.runs); !strings.Contains(got, c.want) || !strings.Contains(got, "Split the archive") {
			t.Errorf("%d bytes of %d runs get %q, want %q and advice", c.bytes, c.runs, got, c.want)
		}
	}
}
