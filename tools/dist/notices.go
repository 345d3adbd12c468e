package dist

import (
	"bytes"
	"errors"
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
	root, rootErr := t.goTool("env", "GOROOT")
	linked, err := t.goTool("list", "-deps", "-f",
		"{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}", command)
	if err := errors.Join(rootErr, err); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(root, "LICENSE")); err != nil {
		root = filepath.Dir(root) // Some distributions keep Go's licence beside its root.
	}
	// A module has its folder and those of its linked packages, which may have licences of their own.
	works := map[string][]string{"Go": {root}}
	for line := range strings.Lines(linked) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		works[fields[0]] = append(works[fields[0]], fields[1:]...)
	}
	vendored, _ := filepath.Glob("templates/third_party/*") // The pattern is valid.
	for _, dir := range vendored {
		works[filepath.Base(dir)+" (vendored)"] = []string{dir}
	}
	out := bytes.NewBufferString("The benchbook binary holds the following works of others, under their own licences.\n")
	for _, name := range slices.Sorted(maps.Keys(works)) {
		if err := writeLicences(out, name, slices.Compact(slices.Sorted(slices.Values(works[name])))); err != nil {
			return nil, err
		}
	}
	err = writeSection(out, "The results that `benchbook init --example` writes", "internal/scaffold/files/CREDITS.md.tmpl")
	return out.Bytes(), err
}

// writeLicences takes the first folder for the work's root.
func writeLicences(out *bytes.Buffer, name string, dirs []string) (err error) {
	before := out.Len()
	for _, dir := range dirs {
		entries, failure := os.ReadDir(dir)
		err = errors.Join(err, failure)
		for _, e := range entries {
			if file := filepath.Join(dir, e.Name()); !e.IsDir() && licenceFile.MatchString(e.Name()) {
				err = errors.Join(err, writeSection(out, name+": "+filepath.ToSlash(file[len(dirs[0])+1:]), file))
			}
		}
	}
	if err == nil && out.Len() == before {
		return fmt.Errorf("%s has no licence file in %s", name, dirs[0])
	}
	return err
}

func writeSection(out *bytes.Buffer, title, file string) error {
	text, err := os.ReadFile(file)
	fmt.Fprintf(out, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, bytes.TrimRight(text, "\r\n"))
	return err
}
