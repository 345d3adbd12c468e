// Package scaffold writes a new archive repository: the archive, its Makefile,
// its hook and its workflows.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/archive"
	"github.com/benchbook/benchbook/internal/disk"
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

// A File is one file of the repository.
type File struct {
	Path string
	// Kept is true if the file already existed and was not overwritten.
	Kept bool
	data []byte
}

// Write creates the files that are missing, each atomically. Running it
// again after a failure completes the repository.
func Write(repo afero.Fs, opts Options) ([]File, error) {
	results := path.Join(opts.Archive, layout.ResultsDir(afero.NewBasePathFs(repo, opts.Archive)))
	if opts.Archive == "." {
		results = layout.Results // The repository's own files must not be taken for results.
	}
	all, err := render(opts, results)
	if err != nil {
		return nil, err
	}
	for i := range all {
		f := &all[i]
		if _, err := repo.Stat(f.Path); err == nil {
			f.Kept = true
			continue
		}
		err := disk.Create(repo, f.Path, f.data)
		if f.Kept = errors.Is(err, fs.ErrExist); err != nil && !f.Kept {
			return all[:i], fmt.Errorf("%w; once that is fixed, the same command writes the rest", err)
		}
	}
	return all, nil
}

func render(opts Options, results string) ([]File, error) {
	// GitHub's workflow expressions use the default delimiters, {{ and }}.
	templates, err := template.New("").Delims("<%", "%>").Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(files, "files/*")
	if err != nil {
		return nil, err
	}
	names := [][2]string{
		{"README.md", "README.md"}, {"Makefile", "Makefile"}, {".gitignore", "gitignore"}, {".gitattributes", "gitattributes"},
		{".pre-commit-config.yaml", "pre-commit-config.yaml"},
		{".github/workflows/check.yml", "check.yml"}, {".github/workflows/pages.yml", "pages.yml"},
		{path.Join(opts.Archive, layout.Config), "benchbook.yaml"},
	}
	if opts.Example {
		names = append(names, [2]string{path.Join(opts.Archive, "CREDITS.md"), "CREDITS.md"})
	}
	// Git does not track empty folders.
	all := []File{{Path: path.Join(results, ".gitkeep")}}
	for _, name := range names {
		var text bytes.Buffer
		err := templates.ExecuteTemplate(&text, name[1]+".tmpl", struct {
			Options
			Results string
		}{opts, results})
		if err != nil {
			return nil, err
		}
		all = append(all, File{Path: name[0], data: text.Bytes()})
	}
	if !opts.Example {
		return all, nil
	}
	return appendExamples(all, results)
}

// appendExamples lists each sidecar before its result file, so that an interrupted
// write cannot leave a result without its credit.
func appendExamples(all []File, results string) ([]File, error) {
	sidecars, err := fs.Glob(archive.Examples, layout.Results+"/*"+layout.SidecarSuffix)
	if err != nil {
		return nil, err
	}
	for _, sidecar := range sidecars {
		for _, name := range []string{sidecar, strings.TrimSuffix(sidecar, layout.SidecarSuffix)} {
			data, err := archive.Examples.ReadFile(name)
			if err != nil {
				return nil, err
			}
			all = append(all, File{Path: path.Join(results, path.Base(name)), data: data})
		}
	}
	return all, nil
}
