package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// insideDocs is set for the commands of a page, which may themselves run tests.
const insideDocs = "BENCHBOOK_INSIDE_DOCS_TEST"

// A codeBlock is a fenced block of a page.
type codeBlock struct {
	language, text string
	line           int
}

var fenced = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")

func codeBlocks(t *testing.T, page string) []codeBlock {
	t.Helper()
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	var blocks []codeBlock
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	for _, m := range fenced.FindAllStringSubmatchIndex(text, -1) {
		blocks = append(blocks, codeBlock{text[m[2]:m[3]], text[m[4]:m[5]], 1 + strings.Count(text[:m[0]], "\n")})
	}
	return blocks
}

func manual(t *testing.T) []string {
	t.Helper()
	pages, _ := filepath.Glob("../../docs/*.md")
	readme, _ := filepath.Glob("../../README.md")
	if len(pages) == 0 {
		t.Fatal("there are no pages under docs/")
	}
	return append(readme, pages...)
}

func skipWithoutTool(t *testing.T, missing any) {
	t.Helper()
	if os.Getenv("BENCHBOOK_REQUIRE_TOOLS") != "" {
		t.Fatal(missing)
	}
	t.Skip(missing)
}

// needsServer matches commands that would load whatever listens on the tester's
// machine, reach another one, or never end.
var needsServer = regexp.MustCompile(`(?m)^[^#\n]*\b(benchbook (run|remeasure|serve)|make serve|curl|wget|git push|llama-server)(\s|$)`)

// TestDocsCommandsRun executes the ```sh blocks of each page, in order and in
// one shell, at the root of a scratch clone named benchbook. Commands that need
// a server or GitHub are fenced as console.
func TestDocsCommandsRun(t *testing.T) {
	if os.Getenv(insideDocs) != "" {
		t.Skip("a page's command is running the tests")
	}
	for _, tool := range []string{"sh", "git", "make"} {
		if _, err := exec.LookPath(tool); err != nil {
			skipWithoutTool(t, err)
		}
	}
	for _, page := range manual(t) {
		var script strings.Builder
		for _, b := range codeBlocks(t, page) {
			switch {
			case b.language != "sh":
			case needsServer.MatchString(b.text):
				t.Errorf("%s:%d: %q needs a server or is one, so it was not run; fence it as console",
					page, b.line, strings.TrimSpace(needsServer.FindString(b.text)))
			default:
				fmt.Fprintf(&script, "echo '--- the block at line %d'\n%s", b.line, b.text)
			}
		}
		if script.Len() > 0 {
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				runPage(t, script.String())
			})
		}
	}
}

func runPage(t *testing.T, script string) {
	home := t.TempDir()
	clone := filepath.Join(home, "benchbook")
	if err := copySource(clone); err != nil {
		t.Fatal(err)
	}
	goEnv, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOENV").Output()
	if err != nil {
		t.Fatal(err)
	}
	caches := strings.Split(string(goEnv), "\n")
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", "git init -q -b main; git add -A; git commit -q -m Start\n"+script)
	cmd.Dir = clone
	// A hook's git variables, or those of an outer make, would lead out of the clone.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") || strings.HasPrefix(v, "MAKE") || strings.HasPrefix(v, "XDG_") ||
			strings.HasPrefix(v, "OUT=") || strings.HasPrefix(v, "ARCHIVE=")
	})
	cmd.Env = append(cmd.Env, insideDocs+"=1", "HOME="+home, "GOCACHE="+caches[0], "GOMODCACHE="+caches[1], "GOENV="+caches[2],
		"GOBIN="+filepath.Join(home, "bin"), "PATH="+filepath.Join(home, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"),
		"TESTFLAGS=-n", // `make test` is what is running now.
		// Git's detached maintenance would race with the removal of the folder.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid")
	out, err := cmd.CombinedOutput()
	if err == nil {
		return
	}
	last := out[max(0, strings.LastIndex(string(out), "--- the block")):]
	heading, output, _ := strings.Cut(string(last), "\n")
	failure := fmt.Sprintf("%s: %v\n%s", heading, err, output[max(0, len(output)-3000):])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 127 {
		skipWithoutTool(t, failure)
	}
	t.Error(failure)
}

// copySource copies the repository without git's files and what is built.
func copySource(to string) error {
	source := os.DirFS("../..")
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		left := slices.Contains([]string{".git", ".cache", "bin", "dist", "public"}, name) || filepath.Base(name) == "node_modules"
		switch {
		case err != nil:
			return err
		case entry.IsDir() && left:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o777)
		case left || !entry.Type().IsRegular():
			return nil
		}
		data, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), data, 0o777)
	})
}

var (
	invocation = regexp.MustCompile(`(?m)(?:^ *(?:\$ )?|\| |bin/)benchbook ([a-z]+)((?:\\\n|[^\n|;&#])*)`)
	quoted     = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	longFlag   = regexp.MustCompile(`\s--([a-z-]+)`)
)

// TestDocsNameRealFlags covers the blocks that cannot be executed.
func TestDocsNameRealFlags(t *testing.T) {
	root := newRoot(new(app))
	root.InitDefaultCompletionCmd()
	templates, _ := filepath.Glob("../../internal/scaffold/files/README*")
	for _, page := range append(manual(t), templates...) {
		for _, b := range codeBlocks(t, page) {
			if b.language != "console" {
				continue
			}
			for _, m := range invocation.FindAllStringSubmatch(b.text, -1) {
				cmd, _, err := root.Find([]string{m[1]})
				if err != nil {
					t.Errorf("%s:%d: %v", page, b.line, err)
					continue
				}
				for _, flag := range longFlag.FindAllStringSubmatch(quoted.ReplaceAllString(m[2], ""), -1) {
					if cmd.Flag(flag[1]) == nil && flag[1] != "help" {
						t.Errorf("%s:%d: %s has no flag --%s", page, b.line, m[1], flag[1])
					}
				}
			}
		}
	}
}

var (
	docLink     = regexp.MustCompile(`\]\(([^)#:]*)#?([^):]*)\)`)
	headingLine = regexp.MustCompile(`(?m)^#+ (.*?)\r?$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

// anchors lists a page's headings as GitHub names them in a URL.
func anchors(page []byte) []string {
	var names []string
	for _, m := range headingLine.FindAllStringSubmatch(fenced.ReplaceAllString(string(page), ""), -1) {
		name := notInAnchor.ReplaceAllString(strings.ToLower(m[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func TestDocsLinksResolve(t *testing.T) {
	for _, page := range append(manual(t), "../../CHANGELOG.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range docLink.FindAllStringSubmatch(string(text), -1) {
			target, anchor := page, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" {
				linked, err := os.ReadFile(target)
				if err != nil || !slices.Contains(anchors(linked), anchor) {
					t.Errorf("%s: %s has no heading #%s", page, target, anchor)
				}
			}
		}
	}
}
