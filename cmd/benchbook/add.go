package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/intake"
)

type addOptions struct {
	intake.Options
	dryRun, verbose bool
	// archiveNamed says that the command line gave the archive, which add then creates.
	archiveNamed bool
}

func newAddCommand(a *app) *cobra.Command {
	var opts addOptions
	cmd := &cobra.Command{
		Use:   "add FILE|FOLDER|-...",
		Short: "Check result files, and copy them into the archive",
		Long: `Check files, the files in folders, or standard input, and copy them into the
archive unchanged. Flags such as --hardware go into a sidecar, which overrides
the file. A sidecar that lies beside a file comes along.

If any file is broken, repeats what the archive has, or holds a credential,
nothing is added. With --keep-going, all that is sound is added, with the tables
and JSON about inference that ` + "`benchbook suggest`" + ` can map, and the rest is summed
up by kind. What .gitignore excludes stays out.
The exit status is then 1 only if a result was refused.`,
		Example: `  benchbook add result.json --hardware "my rig" --setting context=8192
  llama-bench -o json | benchbook add - --hardware "my rig"
  benchbook add ~/old-results --dry-run
  benchbook add ~/my-benchmarks --keep-going
  benchbook add nightly.jsonl --update`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.add(cmd.Context(), args, opts) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&opts.Update, "update", false, "take a file that has grown by appending, and keep its run ids")
	flags.BoolVarP(&opts.KeepGoing, "keep-going", "k", false, "add what is sound, and sum up the rest")
	flags.BoolVar(&opts.Redact, "redact", false, "blank credentials in the archive's copy")
	flags.BoolVarP(&opts.dryRun, "dry-run", "n", false, "check and report, but write nothing")
	flags.BoolVarP(&opts.verbose, "verbose", "v", false, "list every file, run and finding")
	opts.addFileFlags(cmd)
	return cmd
}

func (a *app) add(ctx context.Context, args []string, opts addOptions) error {
	sources, err := a.gather(ctx, args, opts)
	if err != nil {
		return err
	}
	plan, err := a.addSources(ctx, sources, opts)
	defer a.hintAtInPlace(args, plan)
	i := slices.IndexFunc(sources, func(s intake.Source) bool { return s.Name == "" && !s.InFolder })
	if i >= 0 && len(sources[i].Data) > 0 && !opts.dryRun && (err != nil || plan.Entries[i].Reason != "") {
		a.rescue(sources[i].Data)
	}
	switch {
	case err == nil:
		return a.reportAdded(plan, opts)
	case errors.Is(err, intake.ErrRefused):
		return a.failWith(plan.Refused, err)
	case errors.Is(err, intake.ErrNoResults):
		a.listEntries(plan, !opts.verbose, opts)
	}
	return err
}

// rescue keeps what was piped in and not added: it may be the only copy of a
// long measurement.
func (a *app) rescue(data []byte) {
	if f, ok := a.stdin.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return
		}
	}
	name, err := disk.Rescue("benchbook-input-", data)
	if err != nil {
		fmt.Fprintf(a.stderr, "Standard input could not be kept: %v\n", err)
		return
	}
	fmt.Fprintf(a.stderr, "Standard input is kept in %s\n", name)
}

func (a *app) addSources(ctx context.Context, sources []intake.Source, opts addOptions) (*intake.Plan, error) {
	if missing := disk.MissingFolders(afero.NewOsFs(), a.archive); opts.archiveNamed && missing != nil {
		defer func() {
			for _, dir := range missing {
				_ = os.Remove(dir) // This succeeds only if nothing came in.
			}
		}()
		if err := os.MkdirAll(a.archive, 0o777); err != nil {
			return nil, err
		}
	}
	archive, err := a.openArchive()
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	held, err := disk.LockFolder(ctx, a.archive)
	if err != nil {
		return nil, err
	}
	defer held.Close()

	bar := a.progress("Checking")
	opts.Load.Progress = bar.update
	plan, err := intake.Prepare(ctx, archive, sources, opts.Options)
	bar.clear()
	if err == nil && !opts.dryRun {
		err = plan.Commit(ctx)
	}
	return plan, err
}

// gather checks the command line, and reads what it names. That comes before
// the lock, because a benchmark that is piped in may run for an hour.
func (a *app) gather(ctx context.Context, args []string, opts addOptions) ([]intake.Source, error) {
	if i := slices.Index(args, "-"); i >= 0 {
		switch _, err := os.Stat(a.archive); {
		case slices.Contains(args[i+1:], "-"):
			return nil, usagef("standard input can be read only once")
		case opts.Update && opts.Name == "":
			return nil, usagef("--update needs --name to know which file standard input continues")
		case err != nil && !opts.archiveNamed:
			_, err = a.openArchive() // Say so now, not when the benchmark has ended.
			return nil, err
		}
	}
	sources, err := intake.Gather(ctx, args, a.stdin, a.archive)
	if err == nil && opts.Name != "" && (len(sources) > 1 || sources[0].InFolder) {
		return nil, usagef("--name is for a single file; --into chooses a folder for several")
	}
	return sources, err
}
