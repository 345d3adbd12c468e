package main

import (
	"strings"
	"testing"
)

func TestSizeWarning(t *testing.T) {
	if got := sizeWarning(799e6); got != "" {
		t.Errorf("a site of 799 MB gets %q", got)
	}
	if got := sizeWarning(850e6); !strings.Contains(got, "850 MB of the 1000 MB") {
		t.Errorf("a site of 850 MB gets %q", got)
	}
}
