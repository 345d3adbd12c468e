// Package runner measures a server. A Session sends the rounds of a workload and
// writes what it saw into a record, which the archive then reads like the result
// file of any other tool.
package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/host"
	"github.com/benchbook/benchbook/schema"
)

// A Target is a server, and what the user knows about it.
type Target struct {
	URL, Key string
	// Model chooses among the served models.
	Model string
	// Stated overrides what the server and this machine tell.
	Stated record.Setup
	// Remote marks a server that only seems to be on this machine.
	Remote bool
	// Wait is how long the server may take to become ready, and Timeout how long a
	// request may go without a token.
	Wait, Timeout time.Duration
	// Command is the server's command line, where we started it.
	Command []string
	// Expect, if it has a value, is the model of the run that is measured again.
	Expect schema.Fact
}

// Flag returns the name of the flag that states a fact of the setup.
func Flag(f schema.Field) string {
	if f.Name == schema.FieldModel {
		return "model-name" // --model chooses among the served models.
	}
	return strings.ReplaceAll(f.Name, "_", "-")
}

// DefaultTimeout allows for a long prompt on a slow machine.
const DefaultTimeout = 10 * time.Minute

// Progress receives reports of the work. Its methods are called concurrently.
type Progress interface {
	// Stage says what is being done.
	Stage(text string)
	// Ended says that one timed request has ended.
	Ended()
	// Warn reports something that the user should read.
	Warn(text string)
}

// A Session is a server that is ready to be measured. Its rounds run one by one.
type Session struct {
	target   Target
	progress Progress
	server   *client.Client
	redactor Redactor
	sizing   sizing
	// remote says why the model is not taken to run on this machine. If it is empty,
	// process is the model's server, where the system shows it.
	remote  string
	process *host.Process
	gpus    *host.GPUs
	// noGPUs and noGauges say why that telemetry is absent.
	noGPUs, noGauges string
	setup            record.Setup
	notes            []string
}

// Connect checks a server and finds out what it is. That takes one short request
// in the style of workload, which also makes an on-demand server load its model.
func Connect(ctx context.Context, target Target, workload *record.Workload, progress Progress) (*Session, error) {
	c, err := client.New(target.URL, target.Key, target.Timeout)
	if err != nil {
		return nil, err
	}
	s := &Session{target: target, progress: progress, server: c, redactor: NewRedactor(target.Key, target.URL)}
	progress.Stage("connecting")
	if err := s.open(ctx, workload); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Address(), err)
	}
	return s, nil
}

func (s *Session) open(ctx context.Context, workload *record.Workload) error {
	if err := Await(ctx, s.server, s.target.Wait); err != nil {
		return err
	}
	if err := s.chooseModel(ctx, workload); err != nil {
		return err
	}
	if s.server.Routed() {
		// The reply is not used: llama-swap can fill it with progress messages, and a fault will recur.
		s.progress.Stage("loading the model")
		if s.askOneToken(ctx, workload, probeText(probeBytes)); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	s.server.Describe(ctx)
	if err := s.checkModel(); err != nil {
		return err
	}
	if err := s.setRemote(s.whyRemote(ctx)); err != nil {
		return err
	}
	if err := s.calibrate(ctx, workload); err != nil {
		return err
	}
	if s.server.Engine == client.Ollama || s.server.Engine == client.LMStudio {
		s.server.Describe(ctx)
	}
	if s.server.Engine == client.LMStudio && s.remote == "" { // Only a loaded model can be located.
		if err := s.setRemote(host.WhyLMStudioIsRemote(ctx, s.server.RequestModel)); err != nil {
			return err
		}
	}
	if _, ok := s.server.Gauges(ctx); !ok {
		s.noGauges = "the server offers no /metrics; llama-server needs --metrics, and SGLang --enable-metrics"
	}
	s.describe(ctx, workload)
	return ctx.Err()
}

// Await lists the served models once the server is ready. Until wait has
// passed, it retries while the server is not listening yet or is loading.
func Await(ctx context.Context, c *client.Client, wait time.Duration) error {
	const pause = 25 * time.Millisecond
	for began := time.Now(); ; {
		fault := c.ListModels(ctx)
		if fault == nil {
			return nil
		}
		if !fault.Among(client.Unreachable, client.Unavailable, client.Cut, client.Stall) || time.Since(began) >= wait {
			return fault
		}
		// The pause grows with the wait, which keeps a load time within 2%.
		if !sleep(ctx, max(pause, time.Since(began)/50)) {
			return ctx.Err()
		}
	}
}

// sleep returns false if it was interrupted.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// ApplySetup gives a run the session's setup, unless it has been measured before. It
// fails if the server is no longer the one of the run's earlier rounds.
func (s *Session) ApplySetup(run *record.Run) error {
	if len(run.Rounds) == 0 {
		run.Setup, run.Started = s.setup, Now()
		run.Setup.Settings = maps.Clone(s.setup.Settings)
	}
	was, is := &run.Setup, &s.setup
	if was.Model != is.Model || was.Weights != is.Weights || was.EngineVersion != is.EngineVersion || was.Hardware != is.Hardware {
		return errors.New("the model, its weights, the engine version or the hardware changed between rounds")
	}
	// A plan can be resumed with other flags than it began with.
	for name := range lo.Assign(flags.Settings(s.target.Command), s.target.Stated.Settings) {
		if was.Settings[name] != "" && was.Settings[name] != is.Settings[name] {
			return fmt.Errorf("the setting %s changed between rounds", name)
		}
	}
	for name, stated := range s.target.Stated.Facts() {
		if before := *was.Facts()[name]; *stated != "" && before != "" && before != *is.Facts()[name] {
			return fmt.Errorf("the %s changed between rounds", name)
		}
	}
	for _, note := range s.notes {
		run.Note("%s", note)
	}
	return nil
}

// Now returns the time as records write it.
func Now() string { return time.Now().UTC().Format(time.RFC3339) }
