//go:build unix

package plan

import (
	"errors"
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

// signalGroup signals a process group, whose id is that of its first process.
func signalGroup(group int, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-group, signal) // The group may have ended already.
}

// groupMembers leaves out zombies, which in a container may never be reaped.
func groupMembers(group int) []int32 {
	if group <= 1 || errors.Is(syscall.Kill(-group, 0), syscall.ESRCH) {
		return nil
	}
	pids, err := process.Pids()
	if err != nil {
		return []int32{int32(group)} // The signal has found some member.
	}
	return slices.DeleteFunc(pids, func(pid int32) bool {
		if got, err := syscall.Getpgid(int(pid)); err != nil || got != group {
			return true
		}
		status, err := (&process.Process{Pid: pid}).Status()
		return err != nil || slices.Contains(status, process.Zombie)
	})
}
