package scaffold

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/afero"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/disk/disktest"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var example = Options{Title: "Mine", Archive: "archive", Example: true}

func write(t *testing.T, repo afero.Fs, opts Options) map[string]string {
	t.Helper()
	if _, err := Write(repo, opts); err != nil {
		t.Fatal(err)
	}
	files, err := disktest.Visible(repo)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestWritingAgainFinishesAfterAFailureOrKill(t *testing.T) {
	want := write(t, afero.NewMemMapFs(), example)
	for _, kill := range []bool{false, true} {
		for at := 1; ; at++ {
			repo := &disktest.Fs{Fs: afero.NewMemMapFs(), At: at, Kill: kill}
			if _, err := Write(repo, example); !repo.Failed() {
				if err != nil || at < len(want) {
					t.Fatalf("%d changes gave %v", at, err)
				}
				break
			}
			// A half-written file would be kept, and so differ.
			if !maps.Equal(write(t, repo.Fs, example), want) {
				t.Errorf("change %d (kill: %t) left a file broken", at, kill)
			}
		}
	}
}

func TestSeveralAtOnceWriteOneWholeRepository(t *testing.T) {
	repo, err := disk.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := Write(repo, example); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if !maps.Equal(write(t, repo, example), write(t, afero.NewMemMapFs(), example)) {
		t.Error("a file is broken or missing")
	}
}

func TestTheConfigsCommentsAreValidSettings(t *testing.T) {
	config := write(t, afero.NewMemMapFs(), example)["archive/benchbook.yaml"]
	config = regexp.MustCompile(`(?m)^# ([a-z_]+:| )`).ReplaceAllString(config, "$1")
	fsys := afero.NewMemMapFs()
	if err := afero.WriteFile(fsys, "benchbook.yaml", []byte(config), 0o666); err != nil {
		t.Fatal(err)
	}
	archive, err := ingest.Load(t.Context(), fsys, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Findings {
		if f.Level == schema.Error {
			t.Errorf("line %d: %s", f.Line, f.Message)
		}
	}
	if len(archive.Machines) != 2 || archive.Config.Repository.URL == "" {
		t.Errorf("the settings were not read: %+v", archive)
	}
}

func TestTheExamplesKeepTheStartersCreditsAndMachine(t *testing.T) {
	files := write(t, afero.NewMemMapFs(), example)
	for name, shared := range map[string]string{"archive/CREDITS.md": "(?m)^\\| `.*$", "archive/benchbook.yaml": `(?m)^  .*$`} {
		starter, err := os.ReadFile("../../" + name)
		lines := regexp.MustCompile(shared).FindAllString(files[name], -1)
		if err != nil || len(lines) < 2 {
			t.Fatalf("%s: %q, %v", name, lines, err)
		}
		for _, line := range lines {
			if !strings.Contains(string(starter), line) {
				t.Errorf("the starter's %s lacks %q", name, line)
			}
		}
	}
}

func TestParseTool(t *testing.T) {
	for spec, want := range map[string]Tool{
		"https://example.org/a/b.git@v1":      {"https://example.org/a/b.git", "v1"},
		"https://me@example.org/b":            {"https://me@example.org/b", Unpinned},
		"ssh://git@example.org:22/b@stable/1": {"ssh://git@example.org:22/b", "stable/1"},
		"git@example.org:a/b.git":             {"git@example.org:a/b.git", Unpinned},
		"git@example.org:b.git@0123abc":       {"git@example.org:b.git", "0123abc"},
		"file:///srv/b@main":                  {"file:///srv/b", "main"},

		"@v1": {}, "--upload-pack=x": {}, "https://example.org/b@": {}, "https://example.org/b@-x": {},
		"https://example.org/${{ secrets.X }}": {}, "https://example.org/a\nb": {}, "https://me:hunter2secret@example.org/b": {},
	} {
		if got, err := ParseTool(spec); got != want || (err == nil) != (want != Tool{}) {
			t.Errorf("%q: got %+v, %v; want %+v", spec, got, err, want)
		}
	}
}

func FuzzTool(f *testing.F) {
	f.Add("git@example.org:me/benchbook.git@v1", "A title")
	f.Fuzz(func(t *testing.T, spec, title string) {
		tool, err := ParseTool(spec)
		if err != nil {
			return
		}
		for name, text := range write(t, afero.NewMemMapFs(), Options{Title: plain.Line(title), Archive: "archive", Tool: tool}) {
			if err := yaml.Unmarshal([]byte(text), new(yaml.Node)); strings.HasSuffix(name, "ml") && err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
	})
}

func TestPreCommitGetsOnlyATagOrACommit(t *testing.T) {
	for revision, pinned := range map[string]bool{"": false, "@HEAD": false, "@main": false, "@fix/hook": false, "@v1": true, "@v0.1.0": true, "@0123abc": true} {
		tool, err := ParseTool("https://example.org/b.git" + revision)
		if err != nil {
			t.Fatal(err)
		}
		files := write(t, afero.NewMemMapFs(), Options{Archive: "archive", Tool: tool})
		var config struct{ Repos []struct{ Repo, Rev string } }
		if err := yaml.Unmarshal([]byte(files[".pre-commit-config.yaml"]), &config); err != nil {
			t.Fatal(err)
		}
		want := Tool{URL: "local"}
		if pinned {
			want = tool
		}
		if got := (Tool{config.Repos[0].Repo, config.Repos[0].Rev}); got != want {
			t.Errorf("%q: got %+v, want %+v", revision, got, want)
		}
		if !strings.Contains(files[".github/workflows/pages.yml"], tool.URL) {
			t.Errorf("%q: the workflow lacks the URL", revision)
		}
	}
}

// Given go.mod, setup-go would install exactly the minimum version that it states.
func TestWorkflowsBuildWithAPatchedGo(t *testing.T) {
	files := write(t, afero.NewMemMapFs(), example)
	workflows := map[string]string{"new check": files[".github/workflows/check.yml"], "new pages": files[".github/workflows/pages.yml"]}
	for _, name := range []string{"check", "pages", "release", "test"} {
		text, err := os.ReadFile("../../.github/workflows/" + name + ".yml")
		if err != nil {
			t.Fatal(err)
		}
		workflows[name] = string(text)
	}
	for name, text := range workflows {
		var workflow struct {
			Jobs map[string]struct {
				Steps []struct {
					Uses string
					With map[string]string
				}
			}
		}
		if err := yaml.Unmarshal([]byte(text), &workflow); err != nil {
			t.Fatal(err)
		}
		var versions []string
		for id, job := range workflow.Jobs { // The other job of test.yml only analyses the source.
			for _, step := range job.Steps {
				if (name != "test" || id == "test") && strings.HasPrefix(step.Uses, "actions/setup-go@") {
					versions = append(versions, step.With["go-version"])
				}
			}
		}
		if strings.Join(slices.Compact(versions), " ") != "stable" {
			t.Errorf("%s sets up Go %q", name, versions)
		}
	}
}
