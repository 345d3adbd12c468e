package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/client"
)

// A server has this long to stop by itself. A user who interrupts waits less.
const (
	stopGrace      = 30 * time.Second
	interruptGrace = 3 * time.Second
)

// A startError is why a server did not start. Reason is fit for a record, and the
// log is for the terminal only.
type startError struct{ reason, log string }

func (e *startError) Error() string {
	if e.log == "" {
		return e.reason
	}
	return e.reason + "; its last output:\n  " + strings.ReplaceAll(e.log, "\n", "\n  ")
}

// A child is a server that we started, in a process group of its own.
type child struct {
	cmd    *exec.Cmd
	log    tail
	exited chan struct{}
	// target is the arm's, with the port filled in.
	target runner.Target
	loadS  float64
}

// start runs an arm's command, and returns when the server is ready. After an
// error nothing is left running.
func start(ctx context.Context, arm *Arm, dir string) (*child, error) {
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	c := &child{target: arm.Target, exited: make(chan struct{})}
	c.target.URL = strings.ReplaceAll(arm.Target.URL, portMark, port)
	api, err := client.New(c.target.URL, c.target.Key, c.target.Timeout)
	if err != nil {
		return nil, err
	}
	// A forwarded port accepts a connection and closes it while nothing is behind.
	if _, fault := api.Models(ctx); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if fault == nil || (fault.Kind != client.Unreachable && fault.Kind != client.Cut) {
		return nil, &startError{reason: "something else already answers at the server's address"}
	}

	args := withPort(arm.Target.Command, port)
	c.cmd = exec.Command(args[0], args[1:]...)
	c.cmd.Dir, c.cmd.Env = dir, append(os.Environ(), withPort(arm.Env, port)...)
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = &c.log, &c.log, time.Second
	c.cmd.SysProcAttr = ownGroup()
	began := time.Now()
	if err := c.launch(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, &startError{reason: fmt.Sprintf("the program %q was not found", runner.ModelName(args[0]))}
	} else if err != nil {
		return nil, &startError{"the server's command could not be run", err.Error()}
	}
	if err := c.await(ctx, api); err != nil {
		return nil, err
	}
	c.loadS = time.Since(began).Seconds()
	return c, nil
}

func (c *child) launch() error {
	started := make(chan error)
	go func() {
		// Linux tells the child of our death when this thread ends, so it must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := c.cmd.Start()
		if started <- err; err == nil {
			_ = c.cmd.Wait() // ProcessState has the outcome.
			close(c.exited)
		}
	}()
	return <-started
}

func (c *child) await(ctx context.Context, api *client.Client) error {
	waiting, cancel := context.WithTimeout(ctx, c.target.Wait)
	defer cancel()
	go func() {
		select {
		case <-c.exited:
			cancel()
		case <-waiting.Done():
		}
	}()
	_, err := runner.Await(waiting, api, c.target.Wait)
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
	return &startError{reason, c.log.String()}
}

func (c *child) hasExited() bool {
	select {
	case <-c.exited:
		return true
	default:
		return false
	}
}

// stop asks the server's processes to end, and then ends those that have not. It
// waits for all of them, because the next arm needs their memory.
func (c *child) stop(ctx context.Context) {
	signalGroup(c.cmd.Process, false)
	for began := time.Now(); !c.hasExited() || groupAlive(c.cmd.Process); time.Sleep(10 * time.Millisecond) {
		if waited := time.Since(began); waited > stopGrace || (ctx.Err() != nil && waited > interruptGrace) {
			signalGroup(c.cmd.Process, true)
			break
		}
	}
	<-c.exited
}

func freePort(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("finding a free port: %w", err)
	}
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, errors.Join(err, listener.Close())
}

func withPort(words []string, port string) []string {
	filled := make([]string, len(words))
	for i, word := range words {
		filled[i] = strings.ReplaceAll(word, portMark, port)
	}
	return filled
}

// A tail keeps the end of a server's output.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(p), nil
}

func (t *tail) String() string {
	const shown = 8
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(t.data), "\r", "")), "\n")
	return strings.Join(lines[max(0, len(lines)-shown):], "\n")
}
