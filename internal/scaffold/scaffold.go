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

// A Repository is what the templates show, and what Write did.
type Repository struct {
	Options
	Pages Pages
	// Results is the folder of the results, and Out the one that the site is built in.
	Results, Out string
	// Wrote has the paths of the new files, and Kept of those that were there already.
	Wrote, Kept []string
}

// Config returns the benchbook.yaml that Write would.
func Config(opts Options) ([]byte, error) {
	return (&Repository{Options: opts}).render("benchbook.yaml")
}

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

// Write creates the files that are missing, each atomically. Running it
// again after a failure completes the repository.
func Write(repo afero.Fs, opts Options) (*Repository, error) {
	existing := afero.NewIOFS(repo)
	r := &Repository{Options: opts, Pages: findPages(existing, opts.PagesBranch), Results: layout.Results, Out: "public"}
	if opts.Archive != "." { // At the root, the repository's own files must not be taken for results.
		r.Results = path.Join(opts.Archive, layout.ResultsDir(afero.NewBasePathFs(repo, opts.Archive)))
	}
	if layout.Has(existing, ".", r.Out) && !layout.IsSite(existing, r.Out) {
		r.Out = "benchbook-site"
	}
	if opts.InPlace && layout.Has(existing, ".", layout.Added) && !layout.Has(existing, ".", layout.Config, layout.Added+"/.gitignore") {
		return r, fmt.Errorf("benchbook files new results in %s; give yours another name first", layout.Added)
	}
	for _, f := range r.files(existing) {
		switch err := r.create(repo, f); {
		case err == nil:
			r.Wrote = append(r.Wrote, f.path)
		case errors.Is(err, fs.ErrExist):
			r.Kept = append(r.Kept, f.path)
		default:
			return r, fmt.Errorf("%w; once that is fixed, the same command writes the rest", err)
		}
	}
	return r, nil
}

// A file gets its content from a template, or else from data.
type file struct {
	path, template string
	data           []byte
}

func (r *Repository) files(existing fs.FS) (all []file) {
	add := func(path, template string) { all = append(all, file{path: path, template: template}) }
	add(path.Join(r.Archive, layout.Config), "benchbook.yaml")
	add(".pre-commit-config.yaml", "pre-commit-config.yaml")
	add(".gitignore", "gitignore")
	add(workflowPath(existing, "check.yml"), "check.yml")
	if r.Pages.Publisher == "" {
		add(workflowPath(existing, "pages.yml"), "pages.yml")
	} else { // A second deployment would replace the first.
		add(".github/actions/benchbook/action.yml", "action.yml")
	}
	if r.InPlace {
		add(path.Join(layout.Added, ".gitignore"), "added-gitignore")
		return all
	}
	add(path.Join(r.Results, ".gitkeep"), "") // Git does not track empty folders.
	add("README.md", "README.md")
	add("Makefile", "Makefile")
	add(".gitattributes", "gitattributes")
	if r.Example {
		add(path.Join(r.Archive, "CREDITS.md"), "CREDITS.md")
		// Backward, a sidecar comes before its file, so that an interrupted write leaves no result without its credit.
		examples, _ := fs.Glob(archive.Examples, layout.Results+"/*") // Embedded files cannot fail.
		for _, name := range slices.Backward(examples) {
			data, _ := archive.Examples.ReadFile(name)
			all = append(all, file{path: path.Join(r.Results, path.Base(name)), data: data})
		}
	}
	return all
}

func (r *Repository) create(repo afero.Fs, f file) (err error) {
	if _, err := repo.Stat(f.path); err == nil {
		return fs.ErrExist
	}
	if f.template != "" {
		if f.data, err = r.render(f.template); err != nil {
			return err
		}
	}
	return disk.Create(repo, f.path, f.data)
}

func (r *Repository) render(name string) ([]byte, error) {
	// GitHub's workflow expressions use the default delimiters, {{ and }}.
	t := template.New(name+".tmpl").Delims("<%", "%>").Funcs(template.FuncMap{"quote": strconv.Quote})
	var text bytes.Buffer
	err := template.Must(t.ParseFS(files, "files/workflow.tmpl", "files/"+t.Name())).Execute(&text, r)
	return text.Bytes(), err
}
