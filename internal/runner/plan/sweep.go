package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/host"
)

// A Sweep is one execution of a plan, new or resumed.
type Sweep struct {
	// Closer releases the plan's lock.
	io.Closer
	plan    *Plan
	dir     string
	journal *journal
	// Resumed is set if an earlier execution left rounds to build on.
	Resumed bool
}

// A Mode says what becomes of an earlier execution of the plan. By default one that was
// interrupted goes on, and also retries the runs that failed.
type Mode struct {
	// Restart begins again. RetryFailed also goes on with an execution that ended with failed runs.
	Restart, RetryFailed bool
}

// Open prepares an execution of a plan for the archive in dir. If it is a new one,
// header starts its record. The caller closes the sweep.
func Open(p *Plan, archive afero.Fs, dir string, header record.Record, mode Mode) (*Sweep, error) {
	held, err := disk.LockTask(dir, p.fingerprint) // A second command would share the journal.
	if errors.Is(err, disk.ErrLocked) {
		return nil, errors.New("another command is running this plan for this archive")
	} else if err != nil {
		return nil, fmt.Errorf("locking the plan: %w", err)
	}
	s, state := &Sweep{Closer: held, plan: p, dir: dir}, stateFile{archive, journalPath(archive, p)}
	if !mode.Restart {
		if s.journal, err = resume(state, p); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	switch s.Resumed = s.journal != nil && (!s.journal.Finished || mode.RetryFailed); {
	case s.Resumed:
		s.journal.Finished = false
		for _, run := range s.runsWhere(retriable) {
			reopen(run)
		}
	case mode.RetryFailed:
		err := errors.New("the archive has no failed runs of this plan to retry; a plan that was edited starts afresh")
		return nil, errors.Join(err, s.Close())
	default:
		// Each execution is a study of its own, or two would mix their arms.
		id := strings.TrimSuffix(runner.NewName(p.Name), ".json")
		header.Study = &record.Study{ID: id, Title: cmp.Or(p.Title, p.Name), Baseline: p.Baseline}
		header.Runs = p.emptyRuns()
		s.journal = &journal{Record: &header, Revisions: map[string]int{}, stateFile: state}
	}
	return s, nil
}

func (p *Plan) emptyRuns() []*record.Run {
	var runs []*record.Run
	for i := range p.Arms {
		for _, w := range p.Workloads {
			runs = append(runs, &record.Run{ID: p.Arms[i].Name + "/" + runner.Key(&w), Arm: p.Arms[i].Name, Workload: w})
		}
	}
	return runs
}

// Runs returns the runs that have been measured or have failed, in this execution
// or an earlier one.
func (s *Sweep) Runs() []*record.Run { return s.runsWhere(attempted) }

// Remaining returns the number of timed requests that are still to be sent.
func (s *Sweep) Remaining() int {
	open := s.runsWhere(func(r *record.Run) bool { return r.Failure == "" })
	return lo.SumBy(open, func(r *record.Run) int { return r.Workload.Requests * max(r.Workload.Repeats-len(r.Rounds), 0) })
}

// Retriable reports whether another execution would have a failed run to retry.
func (s *Sweep) Retriable() bool { return slices.ContainsFunc(s.journal.Record.Runs, retriable) }

// Run measures what remains and adds a record to the archive, also after an
// interruption. It returns the record's path, or "" if nothing was new. An arm
// that fails is part of the record, and no error.
func (s *Sweep) Run(ctx context.Context, progress runner.Progress) (string, error) {
	if err := s.endOrphans(ctx, progress); err != nil {
		return "", err
	}
	err := s.measure(ctx, progress)
	name, saveErr := s.journal.publish(s.plan.Name)
	switch {
	case err != nil || saveErr != nil:
		return name, cmp.Or(saveErr, err)
	case s.Retriable():
		s.journal.Finished = true
		return name, s.journal.write(s.journal)
	}
	return name, s.journal.remove()
}

func (s *Sweep) measure(ctx context.Context, progress runner.Progress) error {
	for round := range s.plan.Workloads[0].Repeats {
		for _, arm := range s.plan.Order(round) {
			due := s.runsWhere(func(r *record.Run) bool { return r.Arm == arm.Name && r.Failure == "" && len(r.Rounds) <= round })
			if len(due) == 0 {
				continue
			}
			err := s.measureArm(ctx, &arm, due, progress)
			if err != nil && (ctx.Err() != nil || errors.Is(err, runner.ErrNeedHardware) || errors.Is(err, errJournal)) {
				return cmp.Or(ctx.Err(), err)
			}
			if err != nil {
				progress.Warn(fmt.Sprintf("arm %s failed: %v", plain.Line(arm.Name), err))
				if err := s.fail(ctx, &arm, err); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *Sweep) runsWhere(keep func(*record.Run) bool) []*record.Run {
	return lo.Filter(s.journal.Record.Runs, func(r *record.Run, _ int) bool { return keep(r) })
}

// measureArm gives each of an arm's runs one more round.
func (s *Sweep) measureArm(ctx context.Context, arm *Arm, due []*record.Run, progress runner.Progress) error {
	server := &child{target: arm.Target}
	if len(arm.Target.Command) > 0 {
		progress.Stage(arm.Name + ": starting the server")
		var err error
		if server, err = start(ctx, arm, s.plan.Dir, newPIDFile(s.journal.stateFile, s.plan)); err != nil {
			return err
		}
		defer server.stop(ctx)
	}
	session, err := runner.Connect(ctx, server.target, &due[0].Workload, progress)
	if err != nil {
		return err
	}
	for _, run := range due {
		if err := session.ApplySetup(run); err != nil {
			return &armError{reason: err.Error()}
		}
		before := len(run.Rounds)
		err := session.Round(ctx, run, runner.Job{Seed: s.journal.Record.Seed, Suite: s.plan.Suite})
		if len(run.Rounds) > before {
			run.Rounds[before].LoadS = server.loadS
			err = cmp.Or(s.journal.changed(run), err)
		}
		if err != nil {
			return err
		}
		if server.cmd != nil && server.hasExited() {
			return &armError{"the server ended while it was measured (" + server.cmd.ProcessState.String() + ")", server.log.String()}
		}
	}
	return nil
}

// fail ends an arm, and records the cause in the runs that it left unfinished or cut
// short.
func (s *Sweep) fail(ctx context.Context, arm *Arm, cause error) error {
	reason := "the server does not offer the arm's model"
	if e, ok := errors.AsType[*armError](cause); ok {
		reason = e.reason
	} else if fault, ok := errors.AsType[*client.Fault](cause); ok {
		reason = fmt.Sprintf("the server could not be used (%s)", fault.Kind.Name)
	}
	runs := s.runsWhere(func(r *record.Run) bool {
		return r.Arm == arm.Name && (len(r.Rounds) < r.Workload.Repeats || lostServer(r.Rounds[len(r.Rounds)-1]))
	})
	setup := statedSetup(ctx, &arm.Target)
	for _, run := range runs {
		if run.Failure = reason; len(run.Rounds) == 0 {
			run.Setup, run.Started = setup, runner.Now()
		}
	}
	return s.journal.changed(runs...)
}

// statedSetup is what is known of a server that never answered.
func statedSetup(ctx context.Context, t *runner.Target) record.Setup {
	setup := t.Stated
	setup.Model, setup.Settings = cmp.Or(setup.Model, flags.WithoutFolders(t.Model)), lo.Assign(flags.Settings(t.Command), setup.Settings)
	if !t.Remote && strings.HasPrefix(t.URL, "http://127.0.0.1:"+portMark) {
		setup.Machine, _, _ = host.Describe(ctx)
		setup.Hardware = cmp.Or(setup.Hardware, host.Name(setup.Machine))
	}
	redactor := runner.NewRedactor(t.Key, t.URL)
	setup.ServerCommand = redactor.ServerCommand(t.Command)
	redactor.Setup(&setup)
	return setup
}
