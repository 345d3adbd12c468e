package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/samber/lo"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

const howToAdd = "The archive has no results yet. Add one with `benchbook add FILE`, copy result files into its results/ folder,\n" +
	"or measure a server with `benchbook run --url URL`."

// defaultArchive is archive/, or "." for a folder that has a config and no such archive.
// A repository that is read in place may keep anything under that name.
func defaultArchive(dir string) string {
	const usual = "archive"
	top := os.DirFS(dir)
	if layout.Has(top, ".", layout.Config) &&
		(!layout.Has(top, ".", usual) || !layout.Has(top, usual, layout.Config) && layout.Sources(afero.FromIOFS{FS: top}) != nil) {
		return "."
	}
	return usual
}

// openArchive opens the folder that --archive names. The caller closes it.
func (a *app) openArchive() (*disk.Root, error) {
	fsys, err := disk.OpenRoot(a.archive)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no archive at %s; name one with --archive DIR,\n"+
			"read this folder with `benchbook init --here`, or start one with `benchbook init DIR`", a.archive)
	}
	if err != nil {
		return nil, fmt.Errorf("the archive must be a folder that can be read: %w", err)
	}
	return fsys, nil
}

// load reads and audits the archive that --archive names.
func (a *app) load(ctx context.Context) (*schema.Archive, error) {
	fsys, err := a.openArchive()
	if err != nil {
		return nil, err
	}
	defer fsys.Close()
	return a.loadFrom(ctx, fsys)
}

func (a *app) loadFrom(ctx context.Context, fsys afero.Fs) (*schema.Archive, error) {
	bar := a.progress("Reading")
	defer bar.clear()
	return ingest.Load(ctx, fsys, ingest.Options{Progress: bar.update})
}

// answering returns the RunE of a command that answers from what is sound in the archive, and then fails if something is not.
func (a *app) answering(answer func(archive *schema.Archive, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		archive, err := a.loadSound(cmd.Context(), true)
		if err != nil {
			return err
		}
		return cmp.Or(answer(archive, args), errIfBlocked(archive))
	}
}

// loadSound loads the archive for a command that publishes it. Errors that
// leave rows out are printed, and end the command unless keepGoing is set.
func (a *app) loadSound(ctx context.Context, keepGoing bool) (*schema.Archive, error) {
	archive, err := a.load(ctx)
	if err != nil {
		return nil, err
	}
	if a.printProblems(archive); archive.Blocked() && !keepGoing {
		return nil, errors.New("nothing was written; correct these errors, or use --keep-going to write all that is sound")
	}
	return archive, nil
}

func (a *app) printProblems(archive *schema.Archive) {
	a.hintIfEmpty(archive)
	a.printErrors(a.stderr, archive, blocks)
}

func blocks(f schema.Finding) bool { return f.Blocks() }

// printErrors prints the archive's findings that pass a test.
func (a *app) printErrors(w io.Writer, archive *schema.Archive, keep func(schema.Finding) bool) {
	kept := lo.Filter(archive.Findings, func(f schema.Finding, _ int) bool { return keep(f) })
	(&report.Report{Findings: kept, Dir: filepath.ToSlash(a.archive), Colour: colourful(w)}).Errors(w)
}

// failWith prints the errors of files that are not in the archive, and returns err.
func (a *app) failWith(findings []schema.Finding, err error) error {
	(&report.Report{Findings: findings, Colour: colourful(a.stderr)}).Errors(a.stderr)
	return err
}

// errIfBlocked fails a command that wrote its output in spite of errors.
func errIfBlocked(archive *schema.Archive) error {
	if archive.Blocked() {
		return errors.New("only what is sound was written, because of the errors above")
	}
	return nil
}

func (a *app) hintIfEmpty(archive *schema.Archive) {
	switch {
	case len(archive.Files) > 0 || archive.Blocked():
	case lo.SomeBy(archive.Others, func(o schema.OtherFile) bool { return o.Kind == schema.FileTable }):
		fmt.Fprintln(a.stderr, "The archive has no results yet. Its tables need a map of their columns: see `benchbook suggest`.")
	default:
		fmt.Fprintln(a.stderr, howToAdd)
	}
}
