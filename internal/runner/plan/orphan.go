package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/process"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/client"
)

// tokenVariable is in the environment of a plan's server and of all that it starts.
// Process ids are reused, so only this proves that a process is the plan's.
const tokenVariable = "BENCHBOOK_SERVER_TOKEN"

const pidFilePrefix, pidFileSuffix = ".benchbook-server-", ".tmp"

// A pidFile describes the server that a plan has started. It exists from just before
// the start until the server has stopped, so one that is left over means a kill. The
// server may then be an orphan that would run beside the next one.
type pidFile struct {
	Plan  string `json:"plan"`
	Token string `json:"token"`
	// Group is the process group, or 0 until the server has been started. Started is
	// when its first process began.
	Group   int       `json:"group"`
	Started time.Time `json:"started"`
	// Port is 0 unless the server listens on loopback.
	Port uint16 `json:"port"`

	stateFile `json:"-"`
}

func newPIDFile(journal stateFile, p *Plan) *pidFile {
	return &pidFile{Plan: p.Name, stateFile: journal.beside(pidFilePrefix + p.fingerprint + pidFileSuffix)}
}

// setGroup notes the server's first process. The system's own start time is taken, since
// groupReused compares it with that of whichever process has the id later.
func (f *pidFile) setGroup(pid int) {
	f.Group, f.Started = pid, time.Now()
	if created, err := (&process.Process{Pid: int32(pid)}).CreateTime(); err == nil {
		f.Started = time.UnixMilli(created)
	}
}

// endOrphans ends the servers that killed executions of the plan have left, also
// from before the plan was edited. It fails if one may still be running.
func (s *Sweep) endOrphans(ctx context.Context, progress runner.Progress) error {
	entries, err := afero.ReadDir(s.journal.archive, path.Dir(s.journal.path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry.Name(), pidFilePrefix); ok {
			f := &pidFile{stateFile: s.journal.beside(entry.Name())}
			if err := s.endOrphan(ctx, f, strings.TrimSuffix(rest, pidFileSuffix), progress); err != nil {
				return fmt.Errorf("a killed run of this plan may have left its server running, which would disturb the measurements: %w. "+
					"Stop that server; if it is gone, or is not the plan's, delete %s in the archive", err, f.path)
			}
		}
	}
	return nil
}

func (s *Sweep) endOrphan(ctx context.Context, f *pidFile, fingerprint string, progress runner.Progress) error {
	err := f.read(f)
	if fingerprint != s.plan.fingerprint {
		if err != nil || f.Plan != s.plan.Name {
			return nil // The file is another plan's.
		}
		held, err := disk.LockTask(s.dir, fingerprint)
		if errors.Is(err, disk.ErrLocked) {
			return nil // That version of the plan is running.
		} else if err != nil {
			return err
		}
		defer held.Close()
	}
	if err != nil {
		return err
	}

	members, err := groupMembers(f.Group)
	if err != nil {
		return err
	}
	// A group's id is not reused while it has members, so one of ours proves the group.
	if slices.ContainsFunc(members, f.hasToken) {
		progress.Warn("a killed run of this plan left its server running; stopping it")
		stopGroup(ctx, f.Group, func() bool { return false })
	}
	if err := f.checkGone(ctx); err != nil {
		return err
	}
	_ = f.remove() // A file that stays describes a server that has ended.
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
	pids, err := process.Pids()
	if err != nil {
		return err
	}
	pids = slices.DeleteFunc(pids, func(pid int32) bool { return !f.hasToken(pid) })
	if len(pids) > 0 {
		return fmt.Errorf("it started processes %v, which are still there", pids)
	}
	if pids, err = groupMembers(f.Group); err != nil {
		return err
	} else if len(pids) > 0 && !f.groupReused() {
		return fmt.Errorf("processes %v have the id of its process group, but no proof of being its own", pids)
	}
	if f.Port != 0 {
		api, err := client.New("http://127.0.0.1:"+strconv.Itoa(int(f.Port)), "", runner.DefaultTimeout)
		if err != nil {
			return err
		}
		if answers(ctx, api) {
			return fmt.Errorf("something answers on its port, %d", f.Port)
		}
	}
	return ctx.Err()
}

// groupReused reports whether the group's id has certainly passed to another program.
func (f *pidFile) groupReused() bool {
	const clockError = 5 * time.Second
	if boot, err := host.BootTime(); err == nil && time.Unix(int64(boot), 0).Sub(f.Started) > clockError {
		return true
	}
	created, err := (&process.Process{Pid: int32(f.Group)}).CreateTime()
	return err == nil && time.UnixMilli(created).Sub(f.Started).Abs() > clockError
}
