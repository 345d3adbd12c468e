package main

import (
	"context"
	"fmt"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/plan"
)

type runOptions struct {
	measureOptions
	plan  string
	sweep plan.Sweep
}

func newRunCommand(a *app) *cobra.Command {
	var opts runOptions
	cmd := &cobra.Command{
		Use:   "run {--url URL | --plan FILE}",
		Short: "Measure an OpenAI-compatible server into the archive",
		Long: `Measure llama-server, vLLM, SGLang, Ollama, LM Studio or any other server with
OpenAI's API, and add a record of every request to the archive. Each combination
of the lists is one run. The default is one user, 512 tokens in and 128 out, with
six requests, or two for each user if that is more.

A failed request is counted, and never retried or timed. Ctrl-C saves what was
measured. The exit status is 1 unless every request succeeded.

With --plan, measure several servers or settings against each other. A plan starts
and stops its servers, and resumes if it is run again after an interruption. It then
retries the arms that failed.`,
		Example: `  benchbook run --url http://localhost:8080
  benchbook run --url http://localhost:8080 --input-tokens 512,4096 --concurrency 1,4,16
  benchbook run --url http://gpu-box:8000 --hardware "dual 3090" --rate 2 --requests 100
  benchbook run --url http://localhost:11434 --model qwen3:8b --suite checks.jsonl
  benchbook run --plan sweep.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.plan != "" {
				return a.runPlan(cmd.Context(), &opts)
			}
			return a.run(cmd.Context(), &opts)
		},
	}
	opts.bind(cmd)
	cmd.Flags().StringVar(&opts.plan, "plan", "", "run the arms of this YAML `FILE` as a study")
	cmd.Flags().BoolVar(&opts.sweep.Restart, "restart", false, "begin an interrupted plan again, in place of resuming it")
	cmd.Flags().BoolVar(&opts.sweep.RetryFailed, "retry-failed", false, "measure again only the runs that failed when the plan last ended")
	cmd.MarkFlagsMutuallyExclusive("restart", "retry-failed")
	return cmd
}

func (a *app) run(ctx context.Context, opts *runOptions) error {
	if opts.sweep.Restart || opts.sweep.RetryFailed {
		return usagef("--restart and --retry-failed need --plan")
	}
	job, err := opts.load.Job(1)
	if err != nil {
		return usageError{err}
	}
	if opts.dryRun {
		_, err = fmt.Fprint(a.stdout, job)
		return err
	}
	_, err = a.measure(ctx, &opts.measureOptions, job, "")
	return err
}

func (a *app) runPlan(ctx context.Context, opts *runOptions) error {
	var misplaced error
	opts.workloadFlags.VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			misplaced = usagef("--%s does not go with --plan; put it under `workload` in the plan", f.Name)
		}
	})
	if misplaced != nil {
		return misplaced
	}
	p, err := plan.Read(opts.plan, opts.target)
	if err != nil {
		return err
	}
	if opts.dryRun {
		for _, arm := range p.Arms {
			words := lo.CoalesceSliceOrEmpty(arm.Target.Command, []string{arm.Target.URL})
			fmt.Fprintf(a.stdout, "arm %s: %s\n", plain.Line(arm.Name), plain.ShellJoin(words))
		}
		_, err = fmt.Fprint(a.stdout, p.Job)
		return err
	}
	opts.defaultSeed(p.FixedSeed)

	ctx, release := untilSaved(ctx)
	defer release()
	archive, err := a.writableArchive()
	if err != nil {
		return err
	}
	defer archive.Close()
	sweep, progress := &opts.sweep, &runner.Progress{Out: a.stderr, Terminal: isTerminal(a.stderr)}
	sweep.Plan, sweep.Archive, sweep.Dir, sweep.Progress = p, archive, a.archive, progress
	path, err := sweep.Run(ctx, opts.header)
	progress.Clear()
	if err != nil && (path != "" || ctx.Err() != nil) {
		defer fmt.Fprintln(a.stderr, "The same command resumes the plan.")
	} else if err == nil && sweep.Finished {
		defer fmt.Fprintln(a.stderr, "The same command with --retry-failed measures the failed runs again.")
	}
	if path == "" {
		return err
	}
	return a.reportRuns(sweep.Runs(), path, err)
}
