package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/host"
)

// ErrNeedHardware is the error for a model whose machine cannot be inspected.
var ErrNeedHardware = errors.New("the model's machine cannot be seen from here; name it with --hardware")

const otherMachine = "the server is on another machine"

// locate finds out whether the model runs on this machine, and in which process.
// A server on a local port may only pass requests on.
func (s *Session) locate(ctx context.Context) error {
	port, local := s.server.LocalPort()
	if s.server.Remote != "" {
		return s.forwarded(s.server.Remote)
	}
	if !local || s.target.Remote {
		return s.setRemote(otherMachine)
	}
	for _, port := range lo.Compact([]int{port, s.server.ModelPort}) {
		process := host.Listener(ctx, port)
		if tunnel := process.Tunnel(); tunnel != "" {
			return s.forwarded(tunnel + " forwards the server's port")
		}
		s.process = cmp.Or(process, s.process)
	}
	if slices.ContainsFunc(flags.RPCHosts(slices.Concat(s.commands()...)), func(name string) bool { return !client.IsLoopback(name) }) {
		return s.forwarded("llama-server runs layers on other hosts through --rpc")
	}
	return nil
}

// locateLMStudioModel completes locate once LM Studio has loaded the model.
func (s *Session) locateLMStudioModel(ctx context.Context) error {
	if s.server.Engine != client.LMStudio || s.remote != "" {
		return nil
	}
	switch here, known := host.LMStudioRunsHere(ctx, s.server.RequestModel); {
	case !known:
		return s.forwarded("LM Studio can serve another machine's model through LM Link, and `lms ps` does not list this one as local")
	case !here:
		return s.forwarded("LM Studio passes this model to another machine through LM Link")
	}
	return nil
}

// forwarded is setRemote for a reason that the user may not expect.
func (s *Session) forwarded(reason string) error {
	if err := s.setRemote(reason); err != nil {
		return err
	}
	s.progress.Warn(fmt.Sprintf("%s, so it is recorded on %q, with nothing about this machine", reason, s.target.Stated.Hardware))
	s.notes = append(s.notes, "The hardware is as stated, and was not observed: "+reason+".")
	return nil
}

// setRemote keeps this machine's parts and telemetry out of the record.
func (s *Session) setRemote(reason string) error {
	if s.remote = reason; s.target.Stated.Hardware == "" {
		return fmt.Errorf("%s, so %w", reason, ErrNeedHardware)
	}
	return nil
}
