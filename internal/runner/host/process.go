package host

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// A Process is the program that listens on a port of this machine. It is zero where that is unknown.
type Process struct {
	PID  int32
	Args []string
}

// Listener finds the process behind a local port. It finds none where the
// system does not show it, as for another user's process, or if there are two.
func Listener(ctx context.Context, port int) Process {
	sockets, _ := net.ConnectionsWithoutUidsWithContext(ctx, "tcp") // After an error there are none.
	pids := lo.Uniq(lo.FilterMap(sockets, func(s net.ConnectionStat, _ int) (int32, bool) {
		return s.Pid, s.Status == "LISTEN" && int(s.Laddr.Port) == port
	}))
	if len(pids) != 1 || pids[0] == 0 {
		return Process{}
	}
	args, _ := (&process.Process{Pid: pids[0]}).CmdlineSliceWithContext(ctx) // They stay unknown.
	return Process{pids[0], args}
}

var tunnels = []string{"ssh", "sshd", "sshd-session", "autossh", "plink", "kubectl", "cloudflared", "session-manager-plugin"}

// Tunnel returns the name of the program, if all it does is forward the port to
// another machine. It is "" otherwise.
func (p *Process) Tunnel() string {
	// sshd renames itself to "sshd: user".
	name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(lo.FirstOrEmpty(p.Args)), ".exe"), ":")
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
