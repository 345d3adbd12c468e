//go:build unix

package plan

import (
	"os"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// ownGroup keeps the terminal's Ctrl-C from the server, whose death would
// otherwise be recorded as failed requests.
func ownGroup() *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(attr)
	return attr
}

func signalGroup(leader *os.Process, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-leader.Pid, signal) // The group may have ended already.
}

// groupAlive passes over zombies, which in a container may never be reaped.
func groupAlive(leader *os.Process) bool {
	if syscall.Kill(-leader.Pid, 0) != nil {
		return false
	}
	pids, err := process.Pids()
	return err != nil || slices.ContainsFunc(pids, func(pid int32) bool {
		if group, err := syscall.Getpgid(int(pid)); err != nil || group != leader.Pid {
			return false
		}
		status, err := (&process.Process{Pid: pid}).Status()
		return err == nil && !slices.Contains(status, process.Zombie)
	})
}
