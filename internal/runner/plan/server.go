package plan

import (
	"cmp"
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

// A child is a server that we start, in a process group of its own.
type child struct {
	cmd *exec.Cmd
	log tail
	// running ends when the process has exited. Only then may the log be read.
	running context.Context
	loadS   float64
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

// start runs an arm's command, gives its URL the port, and returns when the server is
// ready. The caller stops the server, also after an error.
func (s *Sweep) start(ctx context.Context, c *child, arm *Arm) error {
	port, err := freePort(ctx)
	if err != nil {
		return err
	}
	t := &arm.Target
	t.URL = strings.ReplaceAll(t.URL, portMark, port)
	api, err := client.New(t.URL, t.Key, t.Timeout)
	if err != nil {
		return err
	}
	if answers(ctx, t.URL) {
		return &armError{reason: "something else already answers at the server's address"}
	}
	pids := pidFile{Plan: s.Plan.Name, Token: rand.Text(), Port: loopbackPort(api.Address)}
	if err := cmp.Or(ctx.Err(), s.write(s.pidFileName(), &pids)); err != nil {
		return err
	}
	args := replaceIn(t.Command, portMark, port)
	c.cmd = exec.Command(args[0], args[1:]...)
	c.cmd.Env = slices.Concat(os.Environ(), replaceIn(arm.Env, portMark, port), []string{tokenVariable + "=" + pids.Token})
	c.cmd.Dir, c.cmd.SysProcAttr = s.Plan.Dir, ownGroup()
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = &c.log, &c.log, time.Second
	began := time.Now()
	if err := c.launch(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return &armError{reason: fmt.Sprintf("the program %q was not found", flags.WithoutFolders(args[0]))}
	} else if err != nil {
		return &armError{"the server's command could not be run", err.Error()}
	}
	pids.Group, pids.Started = c.cmd.Process.Pid, cmp.Or(startTime(c.cmd.Process.Pid), began)
	if err := s.write(s.pidFileName(), &pids); err != nil {
		return err
	}
	err = c.await(ctx, api, t.Wait)
	c.loadS = time.Since(began).Seconds()
	return err
}

func (c *child) launch() error {
	started := make(chan error)
	var exited context.CancelFunc
	c.running, exited = context.WithCancel(context.Background())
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

func (c *child) await(ctx context.Context, api *client.Client, limit time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	context.AfterFunc(c.running, cancel)
	err := runner.Await(waiting, api, limit)
	if err == nil {
		return nil
	}
	if err := c.ended("before it was ready"); err != nil {
		return err
	}
	reason := "the server was not ready after " + limit.String()
	if fault, ok := errors.AsType[*client.Fault](err); ok && fault.Status != 0 {
		reason = fmt.Sprintf("the server did not become ready, and answered HTTP %d", fault.Status)
	}
	c.stop(ctx)
	return &armError{reason, c.log.String()}
}

// ended returns an error if the server has been started and has exited.
func (c *child) ended(when string) error {
	if c.cmd == nil || c.running.Err() == nil {
		return nil
	}
	return &armError{fmt.Sprintf("the server ended %s (%s)", when, c.cmd.ProcessState), c.log.String()}
}

// stop ends the server once, and waits for it.
func (c *child) stop(ctx context.Context) {
	if c.cmd != nil && c.cmd.Process != nil {
		stopGroup(ctx, c.cmd.Process.Pid, func() bool { return c.running.Err() == nil })
		<-c.running.Done()
	}
	c.cmd = nil
}

// stopGroup asks a group's processes to end, and then ends those that have not. It
// waits for all of them, and while running holds, because the next arm needs their
// memory.
func stopGroup(ctx context.Context, group int, running func() bool) {
	alive := func() bool { return running() || len(groupMembers(group)) > 0 }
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

// answers reports whether a server is at an address. A forwarded port
// accepts a connection and closes it while nothing is behind it.
func answers(ctx context.Context, address string) bool {
	api, err := client.New(address, "", runner.DefaultTimeout)
	return err == nil && !api.ListModels(ctx).Among(client.Unreachable, client.Cut, client.Interrupted)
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

// replaceIn returns words with each old text replaced by its new one.
func replaceIn(words []string, oldNew ...string) []string {
	replacer := strings.NewReplacer(oldNew...)
	return lo.Map(words, func(word string, _ int) string { return replacer.Replace(word) })
}
