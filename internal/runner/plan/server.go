package plan

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"net"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/client"
)

// A server has this long to stop by itself. A user who interrupts waits less.
const (
	stopGrace      = 30 * time.Second
	interruptGrace = 3 * time.Second
	pollInterval   = 10 * time.Millisecond
)

// An armError is why an arm cannot be measured. The reason is fit for a record, and
// the log is for the terminal only.
type armError struct{ reason, log string }

func (e *armError) Error() string {
	if e.log == "" {
		return e.reason
	}
	return e.reason + "; its last output:\n  " + strings.ReplaceAll(e.log, "\n", "\n  ")
}

// A child is a server that we started, in a process group of its own.
type child struct {
	cmd *exec.Cmd
	log tail
	// running ends when the process has exited. Only then may the log be read.
	running context.Context
	pidFile *pidFile
	// target is the arm's, with the port filled in.
	target runner.Target
	loadS  float64
}

// A tail keeps the end of a server's output.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4 << 10
	*t = lo.Subset(append(*t, p...), -kept, kept)
	return len(p), nil
}

func (t *tail) String() string {
	const shown = 8
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(*t), "\r", "")), "\n")
	return strings.Join(lo.Subset(lines, -shown, shown), "\n")
}

// start runs an arm's command, and returns when the server is ready. After an
// error nothing is left running.
func start(ctx context.Context, arm *Arm, dir string, pids *pidFile) (*child, error) {
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	c := &child{target: arm.Target, pidFile: pids}
	c.target.URL = strings.ReplaceAll(arm.Target.URL, portMark, port)
	api, err := client.New(c.target.URL, c.target.Key, c.target.Timeout)
	if err != nil {
		return nil, err
	}
	if taken := answers(ctx, api); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if taken {
		return nil, &armError{reason: "something else already answers at the server's address"}
	}

	pids.Token, pids.Port = rand.Text(), loopbackPort(api.Address())
	if err := pids.write(pids); err != nil {
		return nil, err
	}
	args := withPort(arm.Target.Command, port)
	c.cmd = exec.Command(args[0], args[1:]...)
	c.cmd.Dir, c.cmd.Env = dir, slices.Concat(os.Environ(), withPort(arm.Env, port), []string{tokenVariable + "=" + pids.Token})
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = &c.log, &c.log, time.Second
	c.cmd.SysProcAttr = ownGroup()
	began := time.Now()
	if err := c.launch(); err != nil {
		if _ = pids.remove(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return nil, &armError{reason: fmt.Sprintf("the program %q was not found", flags.WithoutFolders(args[0]))}
		}
		return nil, &armError{"the server's command could not be run", err.Error()}
	}
	pids.setGroup(c.cmd.Process.Pid)
	if err := pids.write(pids); err != nil {
		c.stop(ctx)
		return nil, err
	}
	if err := c.await(ctx, api); err != nil {
		return nil, err
	}
	c.loadS = time.Since(began).Seconds()
	return c, nil
}

func (c *child) launch() error {
	started := make(chan error)
	running, exited := context.WithCancel(context.Background())
	c.running = running
	go func() {
		// Linux sends Pdeathsig when the starting thread ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer exited()
		err := c.cmd.Start()
		if started <- err; err == nil {
			_ = c.cmd.Wait() // ProcessState has the outcome.
		}
	}()
	return <-started
}

func (c *child) await(ctx context.Context, api *client.Client) error {
	waiting, cancel := context.WithTimeout(ctx, c.target.Wait)
	defer cancel()
	context.AfterFunc(c.running, cancel)
	err := runner.Await(waiting, api, c.target.Wait)
	if err == nil {
		return nil
	}
	reason := "the server was not ready after " + c.target.Wait.String()
	if fault, ok := errors.AsType[*client.Fault](err); ok && fault.Status != 0 {
		reason = fmt.Sprintf("the server did not become ready, and answered HTTP %d", fault.Status)
	}
	if c.hasExited() {
		reason = "the server ended before it was ready (" + c.cmd.ProcessState.String() + ")"
	}
	if c.stop(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	return &armError{reason, c.log.String()}
}

func (c *child) hasExited() bool { return c.running.Err() != nil }

// stop ends the server, and waits for it.
func (c *child) stop(ctx context.Context) {
	stopGroup(ctx, c.cmd.Process.Pid, func() bool { return !c.hasExited() })
	<-c.running.Done()
	_ = c.pidFile.remove() // A file that stays describes a server that has ended.
}

// stopGroup asks a group's processes to end, and then ends those that have not. It
// waits for all of them, and while running holds, because the next arm needs their
// memory.
func stopGroup(ctx context.Context, group int, running func() bool) {
	alive := func() bool {
		members, err := groupMembers(group)
		return running() || err != nil || len(members) > 0
	}
	signalGroup(group, false)
	for began := time.Now(); alive(); time.Sleep(pollInterval) {
		if waited := time.Since(began); waited > stopGrace || (ctx.Err() != nil && waited > interruptGrace) {
			signalGroup(group, true)
			break
		}
	}
	for killed := time.Now(); alive() && time.Since(killed) < interruptGrace; {
		time.Sleep(pollInterval)
	}
}

// answers reports whether a server is at the client's address. A forwarded port
// accepts a connection and closes it while nothing is behind it.
func answers(ctx context.Context, api *client.Client) bool {
	return !api.ListModels(ctx).Among(client.Unreachable, client.Cut, client.Interrupted)
}

// loopbackPort returns the port of an address on this machine, or 0.
func loopbackPort(address string) uint16 {
	u, err := url.Parse(address)
	if err != nil || !client.IsLoopback(u.Hostname()) {
		return 0
	}
	port, _ := strconv.ParseUint(u.Port(), 10, 16) // Without a port it is 0.
	return uint16(port)
}

// freePort picks a port below those that systems assign by themselves. A server may
// load for minutes before it listens, and any socket could take one of those meanwhile.
func freePort(ctx context.Context) (string, error) {
	const lowest, count = 12_000, 4_000
	var err error
	for _, i := range mathrand.Perm(count) {
		port := strconv.Itoa(lowest + i)
		var listener net.Listener
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", &armError{"no port was free for the server", err.Error()}
}

func withPort(words []string, port string) []string {
	return lo.Map(words, func(word string, _ int) string { return strings.ReplaceAll(word, portMark, port) })
}
