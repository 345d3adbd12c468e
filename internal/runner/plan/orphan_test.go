//go:build unix

package plan

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/runner/servertest"
)

// A leftover is a pidFile at a path of the archive.
type leftover struct {
	pidFile
	path string
}

func TestOnlyAProvenOrphanIsSignalled(t *testing.T) {
	answering := loopbackPort(servertest.Start(t, servertest.Config{}).URL)
	arms := twoArms(t, func(string, *servertest.Exchange) {})
	for name, tc := range map[string]struct {
		// token is that of the process, and change alters what the plan kept of it.
		token          string
		change         func(*leftover)
		ended, refused bool
	}{
		"the plan's own":     {token: "T", change: func(*leftover) {}, ended: true},
		"before an edit":     {token: "T", change: func(f *leftover) { f.path = "results/.benchbook-server-0123.tmp" }, ended: true},
		"another plan's":     {token: "T", change: func(f *leftover) { f.path, f.Plan = "results/.benchbook-server-0123.tmp", "other" }},
		"a reused id":        {token: "other", change: func(f *leftover) { f.Started = f.Started.Add(-time.Minute) }},
		"no proof":           {change: func(*leftover) {}, refused: true},
		"outside the group":  {token: "T", change: func(f *leftover) { f.Group = 0 }, refused: true},
		"only its port left": {change: func(f *leftover) { f.Group, f.Port = 0, answering }, refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, arms)
			unique := func(token string) string { return token + b.dir }
			cmd := exec.Command("sleep", "600")
			cmd.Env, cmd.SysProcAttr = append(os.Environ(), tokenVariable+"="+unique(tc.token)), ownGroup()
			sweep := Sweep{Plan: b.plan, Archive: b.archive}
			f := &leftover{pidFile{Plan: b.plan.Name, Token: unique("T")}, "results/" + sweep.pidFileName()}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
			for !(&pidFile{Token: unique(tc.token)}).hasToken(int32(cmd.Process.Pid)) {
				time.Sleep(time.Millisecond) // The kernel shows a new program's environment a moment after its start.
			}
			f.Group, f.Started = cmd.Process.Pid, startTime(cmd.Process.Pid)
			tc.change(f)
			if err := sweep.write(f.path, &f.pidFile); err != nil {
				t.Fatal(err)
			}

			record, err := b.run(t.Context(), new(listener))
			if refused := err != nil; refused != tc.refused || refused != (record == "") || (refused && !strings.Contains(err.Error(), f.path)) {
				t.Errorf("wrote %q, with the error %v", record, err)
			}
			if members := groupMembers(cmd.Process.Pid); (len(members) == 0) != tc.ended {
				t.Errorf("the group holds %v", members)
			}
			if kept, _ := afero.Exists(b.archive, f.path); kept != (tc.refused || f.Plan != b.plan.Name) {
				t.Errorf("the file was kept: %v", kept)
			}
		})
	}
}
