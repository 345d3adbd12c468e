package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/client"
)

// A Sweep is one execution of a plan. By default one that was interrupted goes on, and also retries the runs that failed.
type Sweep struct {
	Plan *Plan
	// Archive is the folder Dir.
	Archive  afero.Fs
	Dir      string
	Progress *runner.Progress
	// Restart begins again. RetryFailed also goes on with an execution that ended with failed runs.
	Restart, RetryFailed bool

	journal
	// folder holds the journal and the records, and is in the archive.
	folder string
}

// Run measures what remains and adds a record to the archive, also after an interruption. If the
// execution is a new one, header starts that record. It returns the record's path, or "" if nothing
// was new. An arm that fails is part of the record, and no error.
func (s *Sweep) Run(ctx context.Context, header record.Record) (string, error) {
	held, err := disk.LockTask(s.Dir, s.Plan.fingerprint) // A second command would share the journal.
	if errors.Is(err, disk.ErrLocked) {
		return "", errors.New("another command is running this plan for this archive")
	} else if err != nil {
		return "", fmt.Errorf("locking the plan: %w", err)
	}
	defer held.Close()
	if err := s.open(header); err != nil {
		return "", err
	}
	if err := s.endOrphans(ctx); err != nil {
		return "", err
	}
	err = s.measure(ctx)
	name, saveErr := s.publish()
	if err = cmp.Or(saveErr, err); err != nil {
		return name, err
	}
	if s.Finished = len(s.runsWhere(retriable)) > 0; s.Finished {
		return name, s.changed()
	}
	return name, s.remove(s.journalName())
}

// Runs returns the runs that have been measured or have failed, in this execution or an earlier one.
func (s *Sweep) Runs() []*record.Run { return s.runsWhere(attempted) }

func (s *Sweep) runsWhere(keep func(*record.Run) bool) []*record.Run {
	return lo.Filter(s.Record.Runs, func(r *record.Run, _ int) bool { return keep(r) })
}

// measure visits the arms forward and then backward, so that over two rounds a steady drift adds the same to each.
func (s *Sweep) measure(ctx context.Context) error {
	arms := slices.Clone(s.Plan.Arms)
	for round := range s.Plan.Workloads[0].Repeats {
		for _, arm := range arms {
			due := s.runsWhere(func(r *record.Run) bool { return r.Arm == arm.Name && r.Failure == "" && len(r.Rounds) <= round })
			if len(due) == 0 {
				continue
			}
			if err := s.measureArm(ctx, arm, due); err != nil {
				if err := s.fail(ctx, &arm, err); err != nil {
					return err
				}
			}
		}
		slices.Reverse(arms)
	}
	return nil
}

// measureArm gives each of an arm's runs one more round.
func (s *Sweep) measureArm(ctx context.Context, arm Arm, due []*record.Run) error {
	var server child
	if len(arm.Target.Command) > 0 {
		s.Progress.Stage(arm.Name + ": starting the server")
		defer func() {
			server.stop(ctx)
			_ = s.remove(s.pidFileName()) // A file that stays describes a server that has ended.
		}()
		if err := s.start(ctx, &server, &arm); err != nil {
			return err
		}
	}
	session, err := runner.Connect(ctx, arm.Target, s.Plan.Job, s.Progress)
	if err != nil {
		return err
	}
	for _, run := range due {
		if err := session.Continues(run); err != nil {
			return &armError{reason: err.Error()}
		}
		before := len(run.Rounds)
		err := session.Round(ctx, run)
		if len(run.Rounds) > before {
			run.Rounds[before].LoadS = server.loadS
			err = cmp.Or(s.changed(run), err)
		}
		if err = cmp.Or(err, server.ended("while it was measured")); err != nil {
			return err
		}
	}
	return nil
}

// fail ends an arm, and records the cause in the runs that it left unfinished or cut
// short. It returns a cause that ends the whole sweep instead.
func (s *Sweep) fail(ctx context.Context, arm *Arm, cause error) error {
	if ctx.Err() != nil || errors.Is(cause, runner.ErrNeedHardware) || errors.Is(cause, errJournal) {
		return cmp.Or(ctx.Err(), cause)
	}
	s.Progress.Warn(fmt.Sprintf("arm %s failed: %v", plain.Line(arm.Name), cause))
	reason := "the server does not offer the arm's model"
	if e, ok := errors.AsType[*armError](cause); ok {
		reason = e.reason
	} else if fault, ok := errors.AsType[*client.Fault](cause); ok {
		reason = fmt.Sprintf("the server could not be used (%s)", fault.Kind.Name)
	}
	runs := s.runsWhere(func(r *record.Run) bool {
		return r.Arm == arm.Name && (len(r.Rounds) < r.Workload.Repeats || lostServer(r.Rounds[len(r.Rounds)-1]))
	})
	setup := arm.Target.Unmeasured(ctx, strings.HasPrefix(arm.Target.URL, ownAddress))
	for _, run := range runs {
		if run.Failure = reason; len(run.Rounds) == 0 {
			run.Setup, run.Started = setup, runner.Now()
		}
	}
	return s.changed(runs...)
}
