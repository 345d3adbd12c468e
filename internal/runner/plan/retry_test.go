package plan

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/runner/servertest"
)

func (b *bench) mustRun() string {
	b.t.Helper()
	name, err := b.run(b.t.Context(), new(listener))
	if err != nil {
		b.t.Fatal(err)
	}
	return name
}

func (b *bench) touch(name string) (path string) {
	b.t.Helper()
	path = filepath.Join(b.dir, name)
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		b.t.Fatal(err)
	}
	return path
}

func TestResumedPlanRetriesAFailedArm(t *testing.T) {
	b := newBench(t, commandArms(t, "- {name: a, command: [sh, -c, 'test -e fixed && exec \"$0\"', "+testServer(t)+"]}\n- name: b"))
	ctx, interrupt := context.WithCancel(t.Context())
	first, err := b.run(ctx, &listener{onStage: func(text string) {
		if text == "b/p64-o4-c1" {
			interrupt()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	b.want(first, "a failed 0 the server ended before it was ready (exit status 1)")

	b.touch("fixed")
	second := b.mustRun()
	b.want(second, "a complete 4 "+filepath.Base(first)+"/a/p64-o4-c1", "b complete 4")
	if notes := strings.Join(b.read(second).Runs[0].Notes, " "); !strings.Contains(notes, "exit status 1") {
		t.Errorf("the earlier failure is not noted: %q", notes)
	}
}

func TestRetryMeasuresACrashedRoundAgain(t *testing.T) {
	b := newBench(t, commandArms(t, "- name: a"))
	var crash string
	starts := 0
	first, err := b.run(t.Context(), &listener{onStage: func(text string) {
		if strings.HasSuffix(text, "starting the server") {
			if starts++; starts == 2 {
				crash = b.touch("crash")
			}
		}
	}})
	if err = errors.Join(err, os.Remove(crash)); err != nil {
		t.Fatal(err)
	}
	b.retryFailed = true
	second := b.mustRun()
	b.want(second, "a complete 4 "+filepath.Base(first)+"/a/p64-o4-c1")
	if b.read(first).Runs[0].Rounds[0].Salt != b.read(second).Runs[0].Rounds[0].Salt {
		t.Error("the round before the crash was not kept")
	}
}

func TestFinishedPlanRetriesOnlyOnRequest(t *testing.T) {
	var fixed atomic.Bool
	b := newBench(t, twoArms(t, func(arm string, x *servertest.Exchange) {
		if arm == "b" && !fixed.Load() {
			x.Event(`{"error":"out of memory"}`)
		}
	}))
	b.want(b.mustRun(), "a complete 4", "b failed 4")
	again := b.mustRun()
	b.want(again, "a complete 4", "b failed 4")

	fixed.Store(true)
	b.retryFailed = true
	retried := b.mustRun()
	b.want(retried, "b complete 4 "+filepath.Base(again)+"/b/p64-o4-c1")
	if left, _ := afero.ReadDir(b.archive, "results"); len(left) != 3 || b.read(again).Study.ID != b.read(retried).Study.ID {
		t.Errorf("%d files are left, want three records, the last two of one study", len(left))
	}
	if name, err := b.run(t.Context(), new(listener)); err == nil {
		t.Errorf("with nothing to retry, %s was written", name)
	}
}
