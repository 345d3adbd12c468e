package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/console"
	"github.com/benchbook/benchbook/schema"
)

// measure measures one server into the archive. It returns the path of the record
// there, or "" if no request succeeded, and an error unless all did.
func (a *app) measure(ctx context.Context, opts *measureOptions, job *runner.Job, remeasures string) (string, error) {
	if opts.target.URL == "" {
		return "", usagef("--url is missing; it is the server's address, such as http://localhost:8080")
	}
	ctx, release := untilSaved(ctx)
	defer release()
	progress := &runner.Progress{Out: a.stderr, Terminal: isTerminal(a.stderr)}
	progress.Expect(lo.SumBy(job.Workloads, func(w record.Workload) int { return w.Planned() }))
	defer progress.Clear()
	job.Seed = opts.header.Seed
	session, err := runner.Connect(ctx, opts.target, job, progress)
	if errors.Is(err, runner.ErrNeedHardware) {
		return "", usageError{err}
	} else if err != nil {
		return "", err
	}
	archive, err := a.writableArchive()
	if err != nil {
		return "", err
	}
	defer archive.Close()

	rec := opts.header
	rec.Runs, err = session.Measure(ctx)
	progress.Clear()
	if !slices.ContainsFunc(rec.Runs, func(r *record.Run) bool { return r.Status() != schema.Failed }) {
		return "", cmp.Or(err, errors.New("no request succeeded, so nothing was written"))
	}
	for _, run := range rec.Runs {
		run.Remeasures = remeasures
	}
	path, saveErr := runner.Save(archive, layout.ResultsDir(archive), runner.NewName(rec.Runs[0].Setup.Model), &rec)
	return path, a.reportRuns(rec.Runs, path, cmp.Or(saveErr, err))
}

// untilSaved makes a hang-up an interruption, and keeps a second Ctrl-C from
// ending the process before the record is saved and its servers are stopped.
func untilSaved(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	// A closed pipe, as after Ctrl-C on `benchbook run | tee`, must not end it either.
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(ctx, signals...)
	return ctx, func() { stop(); signal.Stop(broken) }
}

// writableArchive opens the archive, starts it if need be, and makes sure that
// it can take a record before any time goes into one.
func (a *app) writableArchive() (*disk.Root, error) {
	if err := os.MkdirAll(a.archive, 0o777); err != nil {
		return nil, fmt.Errorf("starting the archive: %w", err)
	}
	archive, err := a.openArchive()
	if err != nil {
		return nil, err
	}
	if err := runner.CheckWritable(archive); err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	return archive, nil
}

// reportRuns prints a summary, and where the record is. It fails with cause, or else unless every run is complete.
func (a *app) reportRuns(runs []*record.Run, path string, cause error) error {
	text, err := console.Summary(runs)
	if path != "" {
		text += console.Lines("Wrote " + filepath.Join(a.archive, path))
	}
	_, writeErr := io.WriteString(a.stdout, text)
	if short := lo.CountBy(runs, func(r *record.Run) bool { return r.Status() != schema.Complete }); short > 0 && cause == nil {
		cause = fmt.Errorf("%d of %s did not complete", short, plain.Count(len(runs), "run"))
	}
	return cmp.Or(cause, err, writeErr)
}
