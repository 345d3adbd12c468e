package dist

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)([.-](txt|md|mit|apache|bsd))?$`)

// notices returns the licences of all that the target's binary holds: Go, each
// linked module, vendored assets and the example results. It fails if one has none.
func (t target) notices() ([]byte, error) {
	parts, err := t.linked()
	if err != nil {
		return nil, err
	}
	vendored, err := filepath.Glob("templates/third_party/*")
	if err != nil {
		return nil, err
	}
	for _, dir := range vendored {
		parts[filepath.Base(dir)+" (vendored)"] = []string{dir}
	}
	out := bytes.NewBufferString("The benchbook binary holds the following works of others, under their own licences.\n")
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if err := writeLicences(out, name, parts[name]); err != nil {
			return nil, err
		}
	}
	credits, err := os.ReadFile("internal/scaffold/files/CREDITS.md.tmpl")
	writeSection(out, "The results that `benchbook init --example` writes", credits)
	return out.Bytes(), err
}

// linked maps Go and each module to its folder and those of its linked packages,
// which may have licences of their own.
func (t target) linked() (map[string][]string, error) {
	root, err := t.goTool("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	// Some distributions keep Go's licence beside its root.
	parts := map[string][]string{"Go": {root}}
	if _, err := os.Stat(filepath.Join(root, "LICENSE")); err != nil {
		parts["Go"] = []string{filepath.Dir(root)}
	}
	list, err := t.goTool("list", "-deps", "-f",
		"{{if .Module}}{{if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}{{end}}", command)
	for line := range strings.Lines(list) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 {
			dirs := append(parts[fields[0]], fields[1:]...)
			slices.Sort(dirs)
			parts[fields[0]] = slices.Compact(dirs)
		}
	}
	return parts, err
}

// writeLicences takes the first folder for the work's root.
func writeLicences(out *bytes.Buffer, name string, dirs []string) error {
	before := out.Len()
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if e.IsDir() || !licenceFile.MatchString(e.Name()) {
				continue
			}
			file := filepath.Join(dir, e.Name())
			text, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			writeSection(out, name+": "+filepath.ToSlash(file[len(dirs[0])+1:]), text)
		}
	}
	if out.Len() == before {
		return fmt.Errorf("%s has no licence file in %s", name, dirs[0])
	}
	return nil
}

func writeSection(out *bytes.Buffer, title string, text []byte) {
	rule := strings.Repeat("=", 80)
	fmt.Fprintf(out, "\n%s\n%s\n%s\n\n%s\n", rule, title, rule, bytes.TrimRight(text, "\r\n"))
}
