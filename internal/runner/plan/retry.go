package plan

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/schema"
)

// retriable reports whether a run's arm failed, its server was lost, or none of its
// requests succeeded. A run with some failed requests is a result, and stands.
func retriable(run *record.Run) bool {
	return run.Failure != "" || slices.ContainsFunc(run.Rounds, lostServer) || (len(run.Rounds) > 0 && run.Status() == schema.Failed)
}

// lostServer reports whether the server was gone at the end of the round.
func lostServer(round record.Round) bool {
	fault := lo.LastOrEmpty(round.Requests).Fault
	return fault != nil && (fault.Kind == client.Unreachable.Name || fault.Kind == client.Cut.Name)
}

// reopen makes a failed run due again. It keeps the rounds that the failure did not
// spoil, and a note of the failure.
func reopen(run *record.Run) {
	run.Note("An earlier attempt failed: %s. The missing rounds were measured when the plan was resumed, "+
		"so not in turn with the other arms.", strings.Join(run.Failures(), ", and "))
	if run.Status() == schema.Failed {
		run.Rounds = nil
	}
	run.Failure, run.Rounds = "", slices.DeleteFunc(run.Rounds, lostServer)
}
