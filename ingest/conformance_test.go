package ingest_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/export"
	"github.com/benchbook/benchbook/schema"
)

// A fixture is a sound file of a format, with its sidecar if it needs one.
type fixture struct{ format, name, text, sidecar string }

func fixtures(tb testing.TB, format string) (all []fixture) {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "formats", format, "*"))
	if err != nil || paths == nil {
		tb.Fatalf("testdata/formats/%s has no fixture", format)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		sidecar, _ := os.ReadFile(path + ".meta.yaml") // Most have none.
		if !strings.HasSuffix(path, ".meta.yaml") {
			all = append(all, fixture{format, filepath.Base(path), string(text), string(sidecar)})
		}
	}
	return all
}

// as loads other content in the fixture's place, under a name that tells nothing.
func (f fixture) as(t *testing.T, text string) loaded {
	t.Helper()
	return files{"results/f.dat": text, "results/f.dat.meta.yaml": f.sidecar}.load(t)
}

// figures describes runs by all that they say, but not by where.
func figures(runs []*schema.Run) (all []string) {
	for _, r := range runs {
		line := fmt.Sprintln(r.Key, r.Status, r.Hardware.Value, r.Accelerator.Value, r.Model.Value, r.Quant.Value, r.Date.Value, r.Settings, workload(r))
		for _, m := range r.Metrics {
			line += fmt.Sprintln(m.Name, m.Stat, m.Case, m.Clock, m.Value, m.Spread, m.Samples)
		}
		all = append(all, line)
	}
	return all
}

// workload returns input/output/depth/concurrency, with "-" for what is unknown.
func workload(r *schema.Run) string {
	var parts []string
	for _, n := range []*int{r.Workload.InputTokens, r.Workload.OutputTokens, r.Workload.Depth, r.Workload.Concurrency} {
		if parts = append(parts, "-"); n != nil {
			parts[len(parts)-1] = fmt.Sprint(*n)
		}
	}
	return strings.Join(parts, "/")
}

func exported(t *testing.T, a loaded) string {
	t.Helper()
	var out bytes.Buffer
	if err := export.JSON(&out, a.Archive); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func (a loaded) errors() []schema.Finding {
	return slices.DeleteFunc(slices.Clone(a.Findings), func(f schema.Finding) bool { return f.Level != schema.Error })
}

// holdsInvariants checks what must be true of whatever any reader makes of any input.
func holdsInvariants(t *testing.T, a loaded) {
	t.Helper()
	ids := map[string]bool{}
	for _, r := range a.Runs {
		if ids[r.ID] || r.Source.Line < 1 {
			t.Errorf("%s: the id is repeated, or the line %d is none", r.ID, r.Source.Line)
		}
		ids[r.ID] = true
		for _, m := range r.Metrics {
			def := schema.Define(m.Name)
			if def.Name == "" || m.Stat == "" || m.Clock == "" || m.Line < 1 || (m.Derived && m.Formula == "") ||
				math.IsNaN(m.Value) || math.IsInf(m.Value, 0) || (def.Timed && m.Value <= 0) {
				t.Errorf("%s has the unsound metric %+v", r.ID, m)
			}
		}
	}
	for _, f := range a.Findings {
		if f.File == "" || f.Message == "" || f.Remedy == "" {
			t.Errorf("a finding lacks a part: %+v", f)
		}
	}
	findingsConform(t, a)
	decoded(t, exported(t, a))
}

func TestEveryReaderConforms(t *testing.T) {
	for _, format := range ingest.FormatNames() {
		t.Run(format, func(t *testing.T) {
			if _, err := fs.Stat(schema.JSONSchemas(), format+".schema.json"); err != nil {
				t.Error(err)
			}
			for file, needs := range map[string]string{"../docs/formats.md": "(`" + format + "`)", "fuzz_test.go": `fuzzFormat(f, "` + format + `")`} {
				if !strings.Contains(content(t, file), needs) {
					t.Errorf("%s lacks %s", file, needs)
				}
			}
			for _, f := range fixtures(t, format) {
				for name, check := range map[string]func(*testing.T, fixture){
					"is sound": isSound, "traces to its source": tracesToSource, "is private": isPrivate, "is found twice": isFoundTwice,
					"is the same however saved": isTheSameHoweverSaved, "gives whole rows when cut": givesWholeRowsWhenCut,
				} {
					t.Run(f.name+" "+name, func(t *testing.T) { check(t, f) })
				}
			}
		})
	}
}

func isSound(t *testing.T, f fixture) {
	a := f.as(t, f.text)
	if len(a.Runs) == 0 || len(a.errors()) > 0 || len(a.findings(schema.RuleInconsistent)) > 0 {
		t.Fatalf("%d runs, with %+v", len(a.Runs), a.Findings)
	}
	same(t, "format", a.Files[0].Format, f.format)
	same(t, "a second load", exported(t, f.as(t, f.text)), exported(t, a))
	holdsInvariants(t, a)
}

// tracesToSource checks that a figure which was taken as it stands is on its
// line, and in a JSON document at its pointer.
func tracesToSource(t *testing.T, f fixture) {
	lines := strings.Split(f.text, "\n")
	var doc any
	if strings.HasSuffix(f.name, ".json") {
		doc = decoded(t, f.text)
	}
	for _, r := range f.as(t, f.text).Runs {
		for _, m := range r.Metrics {
			if m.Formula != "" {
				continue
			}
			if digits := fmt.Sprintf("%.0f", math.Floor(m.Value)); !strings.Contains(lines[m.Line-1], digits) {
				t.Errorf("%s: %s is %v, but line %d is %q", r.ID, m.Name, m.Value, m.Line, lines[m.Line-1])
			}
			if doc != nil {
				same(t, r.ID+" "+m.Pointer, follow(doc, m.Pointer), any(m.Value))
			}
		}
	}
}

// isPrivate relies on fixtures calling their user ada, and their prompts, replies
// and hosts private.
func isPrivate(t *testing.T, f fixture) {
	text := exported(t, f.as(t, f.text))
	for _, word := range []string{"/ada", "private"} {
		if at := strings.Index(text, word); at >= 0 {
			t.Errorf("the export has %q", text[at:min(at+40, len(text))])
		}
	}
}

func isFoundTwice(t *testing.T, f fixture) {
	a := files{"a": f.text, "a.meta.yaml": f.sidecar, "b": f.text, "b.meta.yaml": f.sidecar}.load(t)
	for _, r := range a.Files[1].Runs {
		if r.DuplicateOf == "" {
			t.Errorf("%s counts a second time", r.ID)
		}
	}
}

func isTheSameHoweverSaved(t *testing.T, f fixture) {
	want := figures(f.as(t, f.text).Runs)
	for way, text := range savedWays(t, f.text) {
		a := f.as(t, text)
		same(t, way, figures(a.Runs), want)
		same(t, way+": errors", len(a.errors()), 0)
	}
}

// givesWholeRowsWhenCut cuts a file at many places. No figure may change, and a
// file that gives no run may not pass in silence.
func givesWholeRowsWhenCut(t *testing.T, f fixture) {
	whole := f.as(t, f.text)
	for end := 1; end < len(f.text); end += 1 + len(f.text)/61 {
		a := f.as(t, f.text[:end])
		holdsInvariants(t, a)
		for _, r := range a.Runs {
			for _, m := range r.Metrics {
				if !slices.ContainsFunc(whole.run(r.ID).Metrics, func(w schema.Metric) bool { return w.Name == m.Name && w.Value == m.Value }) {
					t.Errorf("cut at %d, %s has %s = %v", end, r.ID, m.Name, m.Value)
				}
			}
		}
		if len(a.Runs) > 0 && a.Blocked() {
			t.Errorf("cut at %d, its whole rows are blocked by %+v", end, a.errors())
		}
		if len(a.Runs) == 0 && len(a.Findings) == 0 {
			t.Errorf("cut at %d, the file passes in silence", end)
		}
	}
}
