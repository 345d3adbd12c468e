package ingest_test

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/schema"
)

const (
	ledger  = "testdata/formats/snapshot/ledger.json"
	record  = "testdata/formats/olir/record.json"
	sweep   = "testdata/formats/mtp-sweep/sweep.json"
	matrix  = "testdata/formats/ab-matrix/matrix.json"
	homelab = "../archive/results/homelab-2026-09-30.json"
)

// files maps the paths of an archive to their content.
type files map[string]string

// edits maps JSON Pointers to new values.
type edits map[string]any

// loaded is an archive with the questions that tests ask of it.
type loaded struct {
	*schema.Archive
	t *testing.T
}

func (f files) load(t *testing.T) loaded {
	t.Helper()
	fsys := afero.NewMemMapFs()
	for name, content := range f {
		if err := fsys.MkdirAll(path.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := afero.WriteFile(fsys, name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return loadFs(t, fsys)
}

func loadFs(t *testing.T, fsys afero.Fs) loaded {
	t.Helper()
	archive, err := ingest.Load(t.Context(), fsys, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return loaded{archive, t}
}

func content(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decoded(t *testing.T, text string) any {
	t.Helper()
	var doc any
	if err := json.Unmarshal([]byte(text), &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func follow(doc any, pointer string) any {
	for _, token := range strings.Split(pointer, "/")[1:] {
		token = strings.NewReplacer("~1", "/", "~0", "~").Replace(token)
		if items, ok := doc.([]any); ok {
			i, _ := strconv.Atoi(token)
			doc = items[i]
		} else {
			doc = doc.(map[string]any)[token]
		}
	}
	return doc
}

// edited returns a JSON file with some values changed, its keys in another
// order and its white space gone.
func edited(t *testing.T, file string, changes edits) string {
	t.Helper()
	doc := decoded(t, content(t, file))
	for pointer, value := range changes {
		cut := strings.LastIndexByte(pointer, '/')
		follow(doc, pointer[:cut]).(map[string]any)[strings.ReplaceAll(pointer[cut+1:], "~1", "/")] = value
	}
	text, err := json.Marshal(doc)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (a loaded) run(tail string) *schema.Run {
	a.t.Helper()
	r, err := a.Find(tail)
	if err != nil {
		a.t.Fatal(err, a.Findings)
	}
	return r
}

func (a loaded) findings(rule schema.Rule) []schema.Finding {
	return slices.DeleteFunc(slices.Clone(a.Findings), func(f schema.Finding) bool { return f.Rule != rule })
}

// only returns the one finding of a rule.
func (a loaded) only(rule schema.Rule) schema.Finding {
	a.t.Helper()
	found := a.findings(rule)
	if len(found) != 1 {
		a.t.Fatalf("want one %s finding, got %+v\namong %+v", rule, found, a.Findings)
	}
	return found[0]
}

// flagged returns the keys of the runs that a rule reports.
func (a loaded) flagged(rule schema.Rule) []string {
	var keys []string
	for _, f := range a.findings(rule) {
		keys = append(keys, a.run(f.Run).Key)
	}
	return keys
}

// duplicates lists "copy=original" for each run that is one.
func (a loaded) duplicates() []string {
	var pairs []string
	for _, r := range a.Runs {
		if r.DuplicateOf != "" {
			pairs = append(pairs, r.ID+"="+r.DuplicateOf)
		}
	}
	return pairs
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}
