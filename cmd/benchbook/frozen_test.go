package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// frozen is of the first release. Each later archive uses the keys and formats that came after the one before.
const (
	frozen  = "testdata/frozen"
	frozen2 = "testdata/frozen-2"
	frozen3 = "testdata/frozen-3"
	frozen4 = "testdata/frozen-4"
)

func output(t *testing.T, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := execute(args, nil, &stdout, &stderr); status != 0 {
		t.Fatalf("%v: exit status %d\n%s%s", args, status, &stdout, &stderr)
	}
	return stdout.Bytes()
}

// lost lists what a later document lacks or changes of an earlier one. New keys
// are allowed, and a cohort's key is opaque.
func lost(place string, earlier, later any) (changes []string) {
	switch was := earlier.(type) {
	case map[string]any:
		now, _ := later.(map[string]any)
		for key, value := range was {
			if kept, ok := now[key]; !ok {
				changes = append(changes, place+"/"+key+" is gone")
			} else if key != "cohort" {
				changes = append(changes, lost(place+"/"+key, value, kept)...)
			}
		}
	case []any:
		now, _ := later.([]any)
		if len(now) != len(was) {
			return []string{fmt.Sprintf("%s had %d entries, and has %d", place, len(was), len(now))}
		}
		for i := range was {
			changes = append(changes, lost(fmt.Sprint(place, "/", i), was[i], now[i])...)
		}
	default:
		// A derived figure may differ in its last bits between processors.
		if fmt.Sprintf("%.12g", asNumber(earlier)) != fmt.Sprintf("%.12g", asNumber(later)) || (asNumber(earlier) == 0 && earlier != later) {
			changes = append(changes, fmt.Sprintf("%s was %v, and is %v", place, earlier, later))
		}
	}
	return changes
}

func asNumber(v any) float64 {
	n, _ := v.(float64)
	return n
}

// corrected lists the places of each export whose frozen value was wrong.
var corrected = map[string][]string{
	frozen2: {
		// MLX's four bits take 4.5 for a weight, and not 4.25.
		"/runs/11/bandwidth/", "/runs/11/derived/0/", "/runs/12/bandwidth/", "/runs/12/derived/0/",
	},
}

// The frozen files stand for archives that people have. Never regenerate them:
// a failure here means that a change breaks those archives, ids or links.
// A corrected result is listed in corrected.
func TestFrozenArchiveStillOpensWhole(t *testing.T) { opensWhole(t, frozen) }

func TestSecondFrozenArchiveStillOpensWhole(t *testing.T) { opensWhole(t, frozen2) }

func TestThirdFrozenArchiveStillOpensWhole(t *testing.T) { opensWhole(t, frozen3) }

func TestFourthFrozenArchiveStillOpensWhole(t *testing.T) { opensWhole(t, frozen4) }

func TestFrozenPlansStillHaveTheirArms(t *testing.T) {
	archive := filepath.Join(frozen3, "archive")
	for plan, wanted := range map[string][]string{
		"batch.yaml":   {"stock ub=256", "flash ub=512", "p256-o5-c2", "for 30 s"},
		"running.yaml": {"shed", "p512-o128-d1024-r0.5", "2 hidden facts"},
		"suite.yaml":   {"desk", "the suite's prompts"},
	} {
		listed := string(output(t, "run", "--dry-run", "--plan", filepath.Join(archive, "plans", plan), "--archive", archive))
		for _, want := range wanted {
			if !strings.Contains(listed, want) {
				t.Errorf("%s lacks %q:\n%s", plan, want, listed)
			}
		}
	}
}

func opensWhole(t *testing.T, frozen string) {
	t.Helper()
	archive := filepath.Join(frozen, "archive")
	output(t, "validate", "--archive", archive)

	var earlier, later any
	text, err := os.ReadFile(filepath.Join(frozen, "export.json"))
	if err != nil || json.Unmarshal(text, &earlier) != nil || json.Unmarshal(output(t, "export", "--archive", archive), &later) != nil {
		t.Fatal("an export cannot be read", err)
	}
	changes := lost("", earlier, later)
	for _, place := range corrected[frozen] {
		if !slices.ContainsFunc(changes, func(change string) bool { return strings.HasPrefix(change, place) }) {
			t.Errorf("%s is listed as corrected, and has not changed", place)
		}
	}
	for _, change := range changes {
		if !slices.ContainsFunc(corrected[frozen], func(place string) bool { return strings.HasPrefix(change, place) }) {
			t.Error(change)
		}
	}

	site := filepath.Join(t.TempDir(), "public")
	output(t, "site", "--archive", archive, "--out", site)
	pages, err := os.ReadFile(filepath.Join(frozen, "pages.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range strings.Fields(string(pages)) {
		if _, err := os.Stat(filepath.Join(site, page)); err != nil {
			t.Errorf("the page %s is gone", page)
		}
	}
}
