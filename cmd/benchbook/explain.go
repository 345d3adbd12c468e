package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

type explainOptions struct {
	addOptions
	format string
}

func newExplainCommand(a *app) *cobra.Command {
	var opts explainOptions
	cmd := &cobra.Command{
		Use:   "explain RUN|FILE|-",
		Short: "Say whether a number is normal",
		Long: `Say what a run measured, what the audit finds, whether the other results suggest
such a figure, what share of the memory bandwidth it reaches, where it stands among
like results, and what sets the faster ones apart.

RUN is an id from "benchbook list", or any unique tail of one. A FILE need not be
in the archive, and takes the flags of "benchbook add". Nothing is written.`,
		Example: `  benchbook explain before.json/1
  llama-bench -o json | benchbook explain - --hardware "my rig"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.explain(cmd.Context(), args[0], opts) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addFormatFlag(cmd, &opts.format, "text", "markdown", "json")
	flags.BoolVarP(&opts.verbose, "verbose", "v", false, "explain every run of a file in full")
	opts.addFileFlags(cmd)
	return cmd
}

func (a *app) explain(ctx context.Context, name string, opts explainOptions) error {
	info, err := os.Stat(name)
	isFile, tail := err == nil && !info.IsDir(), name
	if isFile {
		tail = a.pathInArchive(name)
	}
	switch {
	case name == "-" || isFile && (tail == "" || !opts.Facts.Empty()):
		return a.explainFile(ctx, name, opts)
	case !opts.Facts.Empty():
		return usagef("there is no file %s, and a run of the archive takes its facts from its sidecar, not from flags", name)
	}
	archive, err := a.load(ctx)
	if err != nil {
		return err
	}
	wasRead := lo.SomeBy(archive.Files, func(f *schema.File) bool { return f.Path == tail }) ||
		lo.SomeBy(archive.Others, func(o schema.OtherFile) bool { return o.Path == tail })
	if isFile && !wasRead { // The archive ignores it.
		return a.explainFile(ctx, name, opts)
	}
	a.printProblems(archive)
	runs, err := findRuns(archive, tail)
	if err != nil {
		return err
	}
	return cmp.Or(report.Explain(a.stdout, archive, runs, opts.verbose, opts.format), errIfBlocked(archive))
}

// pathInArchive returns the path of a file that lies where the archive keeps results, or "".
func (a *app) pathInArchive(file string) string {
	top, _ := filepath.Abs(a.archive)
	abs, _ := filepath.Abs(file)
	rel, _ := filepath.Rel(top, abs) // After an error it is empty, and so not local.
	fsys := afero.FromIOFS{FS: os.DirFS(top)}
	for _, dir := range append(layout.Sources(fsys), layout.ResultsDir(fsys)) {
		if filepath.IsLocal(rel) && layout.Within(filepath.ToSlash(rel), path.Join(".", dir)) {
			return filepath.ToSlash(rel)
		}
	}
	return ""
}

// findRuns returns the run, or else the runs of the file, whose id ends in tail.
func findRuns(archive *schema.Archive, tail string) ([]*schema.Run, error) {
	r, err := archive.Find(tail)
	if err == nil {
		return []*schema.Run{r}, nil
	}
	files := lo.Filter(archive.Files, func(f *schema.File, _ int) bool { return len(f.Runs) > 0 && strings.HasSuffix("/"+f.Path, "/"+tail) })
	if whole, ok := lo.Find(files, func(f *schema.File) bool { return f.Path == tail || archive.Config.ID(f.Path) == tail }); ok {
		return whole.Runs, nil
	}
	switch len(files) {
	case 0:
		return nil, fmt.Errorf("that is no file, and %w", err)
	case 1:
		return files[0].Runs, nil
	}
	return nil, fmt.Errorf("%q fits %d files, such as %q and %q; give more of the path",
		tail, len(files), archive.Config.ID(files[0].Path), archive.Config.ID(files[1].Path))
}

// explainFile needs no archive, unless the command line named one.
func (a *app) explainFile(ctx context.Context, name string, opts explainOptions) error {
	fsys := afero.NewMemMapFs()
	if _, err := os.Stat(a.archive); opts.archiveNamed || !errors.Is(err, fs.ErrNotExist) {
		root, err := a.openArchive()
		if err != nil {
			return err
		}
		defer root.Close()
		fsys = root
	}
	sources, err := intake.Gather(ctx, []string{name}, a.stdin, a.archive)
	if err != nil {
		return err
	}
	archive, file, err := intake.Preview(ctx, fsys, sources[0], opts.Options)
	if err != nil {
		return err
	}
	runs := lo.Filter(archive.Runs, func(r *schema.Run, _ int) bool { return r.Source.File == file })
	var own []schema.Finding
	for _, f := range archive.Findings {
		if f.File == file && (f.Blocks() || len(runs) == 0) {
			f.File = sources[0].Origin
			own = append(own, f)
		}
	}
	if len(runs) == 0 {
		return a.failWith(own, fmt.Errorf("no reader finds a run in %s", sources[0].Origin))
	}
	if err := report.Explain(a.stdout, archive, runs, opts.verbose, opts.format); err != nil || own == nil {
		return err
	}
	return a.failWith(own, errors.New("only what is sound was explained"))
}
