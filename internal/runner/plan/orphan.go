package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/process"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/disk"
)

// tokenVariable is in the environment of a plan's server and of all that it starts.
// Process ids are reused, so only this proves that a process is the plan's.
const tokenVariable = "BENCHBOOK_SERVER_TOKEN"

// A pidFile describes the server that a plan has started. It exists from just before
// the start until the server has stopped, so one that is left over means a kill. The
// server may then be an orphan that would run beside the next one.
type pidFile struct {
	Plan  string `json:"plan"`
	Token string `json:"token"`
	// Group is the process group, or 0 until the server has been started. Started is when its first process began.
	Group   int       `json:"group"`
	Started time.Time `json:"started"`
	// Port is 0 unless the server listens on loopback.
	Port uint16 `json:"port"`
}

const pidFilePrefix = ".benchbook-server-"

func (s *Sweep) pidFileName() string { return pidFilePrefix + s.Plan.fingerprint + ".tmp" }

// startTime returns when a process began, by the system's own record. It is zero if that is unknown.
func startTime(pid int) time.Time {
	created, err := (&process.Process{Pid: int32(pid)}).CreateTime()
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(created)
}

// endOrphans ends the servers that killed executions of the plan have left, also
// from before the plan was edited. It fails if one may still be running.
func (s *Sweep) endOrphans(ctx context.Context) error {
	entries, err := afero.ReadDir(s.Archive, s.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if err := s.endOrphan(ctx, entry.Name()); err != nil {
			return fmt.Errorf("a killed run of this plan may have left its server running, which would disturb the measurements: %w. "+
				"Stop that server; if it is gone, or is not the plan's, delete %s in the archive", err, path.Join(s.folder, entry.Name()))
		}
	}
	return nil
}

// endOrphan passes over a file that is no pidFile of this plan.
func (s *Sweep) endOrphan(ctx context.Context, name string) error {
	fingerprint, isPIDFile := strings.CutPrefix(strings.TrimSuffix(name, ".tmp"), pidFilePrefix)
	var f pidFile
	switch {
	case name == s.pidFileName():
		if err := s.read(name, &f); err != nil {
			return err
		}
	case !isPIDFile || s.read(name, &f) != nil || f.Plan != s.Plan.Name:
		return nil
	default:
		held, err := disk.LockTask(s.Dir, fingerprint)
		if errors.Is(err, disk.ErrLocked) {
			return nil // That version of the plan is running.
		} else if err != nil {
			return err
		}
		defer held.Close()
	}
	// A group's id is not reused while it has members, so one of ours proves the group.
	if slices.ContainsFunc(groupMembers(f.Group), f.hasToken) {
		s.Progress.Warn("a killed run of this plan left its server running; stopping it")
		stopGroup(ctx, f.Group, func() bool { return false })
	}
	if err := cmp.Or(f.checkGone(ctx), ctx.Err()); err != nil {
		return err
	}
	_ = s.remove(name) // A file that stays describes a server that has ended.
	return nil
}

func (f *pidFile) hasToken(pid int32) bool {
	env, _ := (&process.Process{Pid: pid}).Environ() // Another user's cannot be read.
	return f.Token != "" && slices.Contains(env, tokenVariable+"="+f.Token)
}

// checkGone looks for what may be the server but must not be signalled: a process
// that left the group, which could be a daemon with other work; one in the group
// that has lost the token; and a listener on the port, as in a container.
func (f *pidFile) checkGone(ctx context.Context) error {
	all, err := process.Pids()
	marked, members := slices.DeleteFunc(all, func(pid int32) bool { return !f.hasToken(pid) }), groupMembers(f.Group)
	switch {
	case len(marked) > 0:
		return fmt.Errorf("it started processes %v, which are still there", marked)
	case len(members) > 0 && !f.groupReused():
		return fmt.Errorf("processes %v have the id of its process group, but no proof of being its own", members)
	case f.Port != 0 && answers(ctx, fmt.Sprint("127.0.0.1:", f.Port)):
		return fmt.Errorf("something answers on its port, %d", f.Port)
	}
	return err
}

// groupReused reports whether the group's id has certainly passed to another program.
func (f *pidFile) groupReused() bool {
	const clockError = 5 * time.Second
	boot, _ := host.BootTime() // An unknown one is in 1970.
	started := startTime(f.Group)
	return time.Unix(int64(boot), 0).Sub(f.Started) > clockError || !started.IsZero() && started.Sub(f.Started).Abs() > clockError
}
