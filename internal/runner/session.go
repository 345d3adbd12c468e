// Package runner measures a server. A Session sends the rounds of a workload and
// writes what it saw into a record, which the archive then reads like the result
// file of any other tool.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// A Session is a server that is ready to be measured. Its rounds run one by one.
type Session struct {
	target   Target
	job      *Job
	progress *Progress
	server   *client.Client
	sizing   sizing
	// remote says why the model is not taken to run on this machine. If it is empty,
	// process is the model's server, where the system shows it.
	remote  string
	process host.Process
	gpus    host.GPUs
	// noGPUs says why that telemetry is absent, and scraped whether the server had /metrics in the last round.
	noGPUs  string
	scraped bool
	setup   record.Setup
	notes   []string
}

// Connect checks a server and finds out what it is. That takes one short request,
// which also makes an on-demand server load its model.
func Connect(ctx context.Context, target Target, job *Job, progress *Progress) (*Session, error) {
	c, err := client.New(target.URL, target.Key, target.Timeout)
	if err != nil {
		return nil, err
	}
	c.Style = job.Workloads[0]
	s := &Session{target: target, job: job, progress: progress, server: c}
	progress.Stage("connecting")
	if err := cmp.Or(s.open(ctx), ctx.Err()); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Address, err)
	}
	return s, nil
}

func (s *Session) open(ctx context.Context) error {
	if err := Await(ctx, s.server, s.target.Wait); err != nil {
		return err
	}
	if err := s.chooseModel(ctx); err != nil {
		return err
	}
	if s.server.Routed() {
		// The reply is not used: llama-swap can fill it with progress messages, and a fault will recur.
		s.progress.Stage("loading the model")
		s.server.Probe(ctx, probeText(probeBytes))
	}
	s.server.Describe(ctx)
	if err := cmp.Or(ctx.Err(), s.checkModel(), s.setRemote(s.whyRemote(ctx))); err != nil {
		return err
	}
	if err := s.calibrate(ctx); err != nil {
		return err
	}
	if s.server.Engine == client.Ollama || s.server.Engine == client.LMStudio {
		s.server.Describe(ctx)
	}
	if s.server.Engine == client.LMStudio && s.remote == "" { // Only a loaded model can be located.
		if err := s.setRemote(host.WhyLMStudioIsRemote(ctx, s.server.Model)); err != nil {
			return err
		}
	}
	s.describe(ctx)
	return nil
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

// Continues fails if the server is no longer the one of a run's earlier rounds.
func (s *Session) Continues(run *record.Run) error {
	was, is := &run.Setup, &s.setup
	if len(run.Rounds) == 0 {
		return nil
	}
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
	return nil
}

// Now returns the time as records write it.
func Now() string { return time.Now().UTC().Format(time.RFC3339) }
