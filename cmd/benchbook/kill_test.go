package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/benchbook/benchbook/internal/layout"
)

// manifest returns a site's list of files, after checking that all are there.
func manifest(t *testing.T, site string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(site, layout.SiteMarker))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		if page, err := os.ReadFile(filepath.Join(site, name)); err != nil || (len(page) == 0 && name != ".nojekyll") {
			t.Fatalf("%s is missing or empty: %v", name, err)
		}
	}
	return string(text)
}

func TestKilledBuildLeavesTheOldSiteOrTheNew(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("this system cannot exchange two folders in one step")
	}
	parent := t.TempDir()
	site, old := filepath.Join(parent, "public"), filepath.Join(frozen, "archive")
	build := func() *exec.Cmd {
		return exec.Command("benchbook", "site", "--archive", "../../archive", "--out", site)
	}
	start := time.Now()
	if err := build().Run(); err != nil {
		t.Fatal(err)
	}
	whole, newSite := time.Since(start), manifest(t, site)

	const kills = 8
	for i := 1; i <= kills; i++ {
		output(t, "site", "--archive", old, "--out", site)
		if left, _ := os.ReadDir(parent); len(left) != 1 {
			t.Fatalf("a build did not clear away %v", left)
		}
		oldSite, cmd := manifest(t, site), build()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(whole * time.Duration(i) / kills)
		_, _ = cmd.Process.Kill(), cmd.Wait() // It may have finished.
		if got := manifest(t, site); got != oldSite && got != newSite {
			t.Fatalf("after kill %d the site is neither the old nor the new", i)
		}
	}
}
