package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/console"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

type remeasureOptions struct {
	measureOptions
	anyModel bool
}

func newRemeasureCommand(a *app) *cobra.Command {
	var opts remeasureOptions
	cmd := &cobra.Command{
		Use:   "remeasure RUN --url URL",
		Short: "Measure an archived run's workload again",
		Long: `Rebuild the workload of an archived run, say what cannot be repeated, and measure
it on a server that serves the same model. Workload flags fill in what the run does
not record, or override it. RUN is any unique tail of a run's id.

The new run links back to the old one, whose figures never change. It answers the
old run's gap only if it is complete, and hardware and model match.`,
		Example: `  benchbook remeasure run-45 --dry-run
  benchbook remeasure run-45 --url http://localhost:8080 --hardware "Xeon · dual RTX 4060 Ti"
  benchbook remeasure run-45 --url http://localhost:8080 --any-model`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.remeasure(cmd.Context(), args[0], &opts) },
	}
	opts.bind(cmd)
	cmd.Flags().BoolVar(&opts.anyModel, "any-model", false, "measure although the served model is not the run's")
	return cmd
}

func (a *app) remeasure(ctx context.Context, tail string, opts *remeasureOptions) error {
	archive, err := a.load(ctx)
	if err != nil {
		return err
	}
	old, err := archive.Find(tail)
	if err != nil {
		return err
	}
	if old.Workload.Task != schema.TextGeneration {
		return fmt.Errorf("the task of %s is %s, and only text generation can be measured", old.ID, old.Workload.Task)
	}
	load := opts.load
	limits, err := load.Repeat(old)
	if err != nil {
		return usageError{err}
	}
	if opts.workloadFlags.Changed("facts") {
		load.Facts = opts.load.Facts // Also 0, which Repeat takes for unset.
	}
	opts.defaultSeed(gaps.RecordDetail(old, "/seed")) // It gives the same prose again.
	job, err := load.Job(1)
	if err != nil {
		return usageError{err}
	}
	if opts.dryRun {
		_, err = io.WriteString(a.stdout, announcement(old, job, limits, &opts.target.Stated))
		return err
	}
	if opts.target.URL != "" {
		fmt.Fprint(a.stderr, announcement(old, job, limits, &opts.target.Stated))
	}

	if !opts.anyModel {
		opts.target.Expect = old.Model
	}
	path, err := a.measure(ctx, &opts.measureOptions, job, old.ID)
	if path == "" || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, a.compareWithOld(ctx, old, path))
}

// announcement says what will be measured, and how that falls short of the old run.
func announcement(old *schema.Run, job *runner.Job, limits []string, given *record.Setup) string {
	if old.Model.Value == "" {
		limits = append(limits, "The old run names no model, so the served one cannot be checked.")
	}
	if hardware := old.Hardware; hardware.Value != "" && !hardware.Generic && given.Hardware == "" {
		limits = append(limits, "If the server is on the old run's machine, pass --hardware "+
			plain.ShellQuote(hardware.Value)+" so that the two match.")
	}
	lacking := slices.DeleteFunc(gaps.Stated(old), func(f schema.Field) bool {
		return lo.FromPtr(given.Facts()[f.Name]) != "" || given.Settings[f.Short] != ""
	})
	if flags := plain.ShellJoin(gaps.Flags(old, lacking)); flags != "" {
		limits = append(limits, "The old run has facts that a server may not report. If they still hold, pass "+flags+".")
	}
	text := console.Lines("Re-measuring "+old.ID+": "+show.Title(old)) + job.String()
	for _, limit := range limits {
		text += console.Lines("- " + limit)
	}
	return text
}

// compareWithOld reads the new record as the archive does, with its aliases.
func (a *app) compareWithOld(ctx context.Context, old *schema.Run, path string) error {
	archive, err := a.load(ctx)
	if err != nil {
		return err
	}
	for _, run := range archive.Runs {
		if run.Source.File == path && err == nil {
			_, err = io.WriteString(a.stdout, console.OldAndNew(old, run))
		}
	}
	return err
}
