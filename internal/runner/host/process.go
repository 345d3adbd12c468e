package host

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// A Process is the program that listens on a port of this machine.
type Process struct {
	PID  int32
	Args []string
}

// Listener finds the process behind a local port. It returns nil where the
// system does not show it, as for another user's process, or if there are two.
func Listener(ctx context.Context, port int) *Process {
	sockets, err := net.ConnectionsWithoutUidsWithContext(ctx, "tcp")
	if err != nil {
		return nil
	}
	var pid int32
	for _, s := range sockets {
		if s.Status != "LISTEN" || int(s.Laddr.Port) != port || s.Pid == pid {
			continue
		}
		if pid != 0 {
			return nil
		}
		pid = s.Pid
	}
	if pid == 0 {
		return nil
	}
	args, err := (&process.Process{Pid: pid}).CmdlineSliceWithContext(ctx)
	if err != nil || len(args) == 0 {
		return nil
	}
	return &Process{pid, args}
}

var tunnels = []string{"ssh", "sshd", "sshd-session", "autossh", "plink", "kubectl", "cloudflared", "session-manager-plugin"}

// Tunnel returns the name of the program, if all it does is forward the port to
// another machine. It is "" otherwise, also for a nil process.
func (p *Process) Tunnel() string {
	if p == nil {
		return ""
	}
	// sshd renames itself to "sshd: user".
	name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(p.Args[0]), ".exe"), ":")
	if slices.Contains(tunnels, name) {
		return name
	}
	return ""
}

// owns reports whether pid is the process or one of its descendants.
func (p *Process) owns(ctx context.Context, pid int32) bool {
	const generations = 16
	for range generations {
		if pid == p.PID {
			return true
		}
		parent, err := (&process.Process{Pid: pid}).PpidWithContext(ctx)
		if err != nil || parent <= 1 {
			return false
		}
		pid = parent
	}
	return false
}
