// Package scaffold writes what makes a repository an archive: the config, the hook and
// the workflows, and for a new one also its results folder, Makefile and README.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/archive"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/layout"
)

//go:embed files
var files embed.FS

// Options describes the repository.
type Options struct {
	Title string
	// Archive is the archive's folder, relative to the repository. It must pass CheckArchive.
	Archive string
	Tool    Tool
	// Example adds the starter results whose licence is known.
	Example bool
	// InPlace is for the owner's own repository, whose config gets what the survey found.
	InPlace bool
	intake.Survey
	// Branch is the one to publish. PagesBranch says that there is a branch gh-pages.
	Branch      string
	PagesBranch bool
}

// values are what the templates show.
type values struct {
	Options
	Pages Pages
	// Results is the folder of the results, and Out the one that the workflow publishes.
	Results, Out string
}

// Config returns the benchbook.yaml that Write would.
func Config(opts Options) ([]byte, error) { return execute("benchbook.yaml", values{Options: opts}) }

// plainPath matches what needs no quoting in make, a shell or YAML.
var plainPath = regexp.MustCompile(`^(\.|\w[\w.-]*(/\w[\w.-]*)*)$`)

// CheckArchive reports why a folder cannot be a new repository's archive.
func CheckArchive(dir string) error {
	switch top, _, _ := strings.Cut(dir, "/"); {
	case !plainPath.MatchString(dir):
		return errors.New("expected a folder within the new repository, of letters, digits, dots and hyphens")
	case top == "public":
		return errors.New("public is the folder of the built site")
	}
	return nil
}

// A File is one file of the repository.
type File struct {
	Path string
	// Kept is true if the file already existed and was not overwritten.
	Kept bool
	data []byte
}

// Written says what Write did, and which site it found.
type Written struct {
	Files []File
	Pages Pages
	// Out is the folder that the site is built in.
	Out string
}

// Wrote reports whether the file of that path is new.
func (w Written) Wrote(name string) bool {
	return slices.ContainsFunc(w.Files, func(f File) bool { return f.Path == name && !f.Kept })
}

// Write creates the files that are missing, each atomically. Running it
// again after a failure completes the repository.
func Write(repo afero.Fs, opts Options) (Written, error) {
	existing := afero.NewIOFS(repo)
	v := values{Options: opts, Pages: findPages(existing, opts.PagesBranch), Results: layout.Results, Out: "public"}
	if opts.Archive != "." { // At the root, the repository's own files must not be taken for results.
		v.Results = path.Join(opts.Archive, layout.ResultsDir(afero.NewBasePathFs(repo, opts.Archive)))
	}
	if layout.Has(existing, ".", v.Out) && !layout.IsSite(existing, v.Out) {
		v.Out = "benchbook-site"
	}
	if opts.InPlace && layout.Has(existing, ".", layout.Added) && !layout.Has(existing, ".", layout.Config, layout.Added+"/.gitignore") {
		return Written{}, fmt.Errorf("benchbook files new results in %s; give yours another name first", layout.Added)
	}
	all, err := render(existing, v)
	if err != nil {
		return Written{}, err
	}
	for i := range all {
		f := &all[i]
		if _, err := repo.Stat(f.Path); err == nil {
			f.Kept = true
			continue
		}
		err := disk.Create(repo, f.Path, f.data)
		if f.Kept = errors.Is(err, fs.ErrExist); err != nil && !f.Kept {
			return Written{Files: all[:i]}, fmt.Errorf("%w; once that is fixed, the same command writes the rest", err)
		}
	}
	return Written{all, v.Pages, v.Out}, nil
}

func render(existing fs.FS, v values) (all []File, err error) {
	add := func(name, template string) {
		text, failure := execute(template, v)
		all, err = append(all, File{Path: name, data: text}), errors.Join(err, failure)
	}
	add(path.Join(v.Archive, layout.Config), "benchbook.yaml")
	add(".pre-commit-config.yaml", "pre-commit-config.yaml")
	add(".gitignore", "gitignore")
	add(workflowPath(existing, "check.yml"), "check.yml")
	if v.Pages.Publisher == "" {
		add(workflowPath(existing, "pages.yml"), "pages.yml")
	} else { // A second deployment would replace the first.
		add(".github/actions/benchbook/action.yml", "action.yml")
	}
	if v.InPlace {
		add(path.Join(layout.Added, ".gitignore"), "added-gitignore")
		return all, err
	}
	all = append(all, File{Path: path.Join(v.Results, ".gitkeep")}) // Git does not track empty folders.
	add("README.md", "README.md")
	add("Makefile", "Makefile")
	add(".gitattributes", "gitattributes")
	if v.Example {
		add(path.Join(v.Archive, "CREDITS.md"), "CREDITS.md")
		all = append(all, examples(v.Results)...)
	}
	return all, err
}

func execute(name string, v values) ([]byte, error) {
	// GitHub's workflow expressions use the default delimiters, {{ and }}.
	templates := template.New("").Delims("<%", "%>").Funcs(template.FuncMap{"quote": strconv.Quote})
	name += ".tmpl"
	if _, err := templates.ParseFS(files, "files/workflow.tmpl", "files/"+name); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err := templates.ExecuteTemplate(&text, name, v)
	return text.Bytes(), err
}

// examples lists each sidecar before its result file, so that an interrupted
// write cannot leave a result without its credit.
func examples(results string) (all []File) {
	sidecars, _ := fs.Glob(archive.Examples, layout.Results+"/*"+layout.SidecarSuffix) // Embedded files cannot fail.
	for _, sidecar := range sidecars {
		for _, name := range []string{sidecar, strings.TrimSuffix(sidecar, layout.SidecarSuffix)} {
			data, _ := archive.Examples.ReadFile(name)
			all = append(all, File{Path: path.Join(results, path.Base(name)), data: data})
		}
	}
	return all
}
