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
func signalGroup(leader *os.Process, _ bool) {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run() != nil {
		_ = leader.Kill() // It may have ended already.
	}
}

func groupAlive(*os.Process) bool { return false }
