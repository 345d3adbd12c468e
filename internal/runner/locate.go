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

// whyRemote says why the model is not taken to run on this machine, or else finds its
// process and returns "". A server on a local port may only pass requests on.
func (s *Session) whyRemote(ctx context.Context) string {
	port, local := s.server.LocalPort()
	if s.server.Remote != "" || !local || s.target.Remote {
		return cmp.Or(s.server.Remote, otherMachine)
	}
	for _, port := range lo.Compact([]int{port, s.server.ModelPort}) {
		if process := host.Listener(ctx, port); process.PID != 0 {
			s.process = process
		}
		if tunnel := s.process.Tunnel(); tunnel != "" {
			return tunnel + " forwards the server's port"
		}
	}
	if !lo.EveryBy(flags.RPCHosts(slices.Concat(s.target.Command, s.process.Args, s.server.ModelArgs)), client.IsLoopback) {
		return "llama-server runs layers on other hosts through --rpc"
	}
	return ""
}

// setRemote keeps this machine's parts and telemetry out of the record, if there is a reason.
// It warns of one that the user may not expect.
func (s *Session) setRemote(reason string) error {
	s.remote = reason
	if reason != "" && s.target.Stated.Hardware == "" {
		return fmt.Errorf("%s, so %w", reason, ErrNeedHardware)
	}
	if reason != "" && reason != otherMachine {
		s.progress.Warn(fmt.Sprintf("%s, so it is recorded on %q, with nothing about this machine", reason, s.target.Stated.Hardware))
		s.notes = append(s.notes, "The hardware is as stated, and was not observed: "+reason+".")
	}
	return nil
}
