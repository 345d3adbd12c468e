package plan

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// ownGroup keeps the console's Ctrl-C from the server, whose death would
// otherwise be recorded as failed requests.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// signalGroup ends the whole tree at once: a console program cannot be asked.
func signalGroup(group int, _ bool) {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(group)).Run() != nil {
		if leader, err := os.FindProcess(group); err == nil {
			_ = leader.Kill() // It may have ended already.
		}
	}
}

// groupMembers finds none: Windows cannot list a process group.
func groupMembers(int) []int32 { return nil }
