package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/shirou/gopsutil/v4/process"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/servertest"
)

// TestMain lets the test binary stand in for a server that a plan starts.
func TestMain(m *testing.M) {
	if port := os.Getenv("TEST_SERVER_PORT"); port != "" {
		config := servertest.Config{}
		if _, err := os.Stat("crash"); err == nil || os.Getenv("TEST_SERVER_CRASH") != "" {
			config.Reply = func(*servertest.Exchange) { os.Exit(9) }
		}
		server := http.Server{Addr: "127.0.0.1:" + port, Handler: servertest.New(config), ReadHeaderTimeout: time.Minute}
		fmt.Println(server.ListenAndServe())
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// listener receives the stages, and can interrupt at one.
type listener struct {
	warnings string
	onStage  func(string)
}

func (l *listener) Write(line []byte) (int, error) {
	if warning, ok := strings.CutPrefix(string(line), "benchbook: "); ok {
		l.warnings += warning
	} else if _, stage, _ := strings.Cut(string(line), "] "); l.onStage != nil {
		l.onStage(strings.TrimSpace(stage))
	}
	return len(line), nil
}

const common = "hardware: rig\nremote: true\nworkload: {input_tokens: 64, output_tokens: 4, requests: 2, warmup: 0}\n"

type bench struct {
	t           *testing.T
	dir         string
	archive     afero.Fs
	plan        *Plan
	retryFailed bool
}

func newBench(t *testing.T, text string) *bench {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	p, err := parse([]byte(common+text), dir, runner.Target{Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return &bench{t, dir, afero.NewMemMapFs(), p, false}
}

func (b *bench) run(ctx context.Context, l *listener) (string, error) {
	sweep := Sweep{Plan: b.plan, Archive: b.archive, Dir: b.dir, Progress: &runner.Progress{Out: l}, RetryFailed: b.retryFailed}
	return sweep.Run(ctx, record.Record{Format: record.Version})
}

// summary gives each run of a record as "arm status requests [supersedes]".
func (b *bench) summary(name string) []string {
	b.t.Helper()
	var lines []string
	for _, run := range b.read(name).Runs {
		_, ended := run.Counts()
		lines = append(lines, strings.TrimSpace(fmt.Sprint(run.Arm, " ", run.Status(), " ", ended, " ", run.Supersedes, run.Failure)))
	}
	return lines
}

func (b *bench) read(name string) (rec record.Record) {
	b.t.Helper()
	data, err := afero.ReadFile(b.archive, name)
	if err = errors.Join(err, json.Unmarshal(data, &rec)); err != nil {
		b.t.Fatal(err)
	}
	return rec
}

func (b *bench) want(name string, want ...string) {
	b.t.Helper()
	if diff := cmp.Diff(want, b.summary(name)); diff != "" {
		b.t.Error(diff)
	}
}

// twoArms returns a plan of two servers, which report each request with their arm.
func twoArms(t *testing.T, onRequest func(arm string, x *servertest.Exchange)) string {
	t.Helper()
	text := "arms:\n"
	for _, name := range []string{"a", "b"} {
		server := servertest.Start(t, servertest.Config{Reply: func(x *servertest.Exchange) { onRequest(name, x); x.Normal() }})
		text += fmt.Sprintf("- {name: %s, url: %q}\n", name, server.URL)
	}
	return text
}

func TestArmsAlternateAndResume(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	var mu sync.Mutex
	order := ""
	b := newBench(t, twoArms(t, func(arm string, x *servertest.Exchange) {
		mu.Lock()
		order += arm
		mu.Unlock()
		if arm == "a" && x.Number == 3 {
			interrupt()
			<-x.Done
		}
	}))
	first, err := b.run(ctx, new(listener))
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	b.want(first, "a partial 3", "b complete 4")
	if name, _ := b.run(ctx, new(listener)); name != "" {
		t.Errorf("an interruption with nothing new wrote %s", name)
	}

	second, err := b.run(t.Context(), new(listener))
	if err != nil {
		t.Fatal(err)
	}
	b.want(first, "a partial 3", "b complete 4")
	b.want(second, "a complete 4 "+filepath.Base(first)+"/a/p64-o4-c1")
	mu.Lock()
	defer mu.Unlock()
	if want := "aabbbbaa" + "aa"; order != want || b.read(first).Study.ID != b.read(second).Study.ID {
		t.Errorf("the order was %s, want %s, in one study", order, want)
	}
	if left, _ := afero.ReadDir(b.archive, "results"); len(left) != 2 {
		t.Errorf("%d files are left, want the two records", len(left))
	}
}

// failing refuses every rename from the nth on, which stops a plan as a kill would.
type failing struct {
	afero.Fs
	left int
}

func (f *failing) Rename(from, to string) error {
	if f.left--; f.left < 0 {
		return fs.ErrPermission
	}
	return f.Fs.Rename(from, to)
}

func TestResumeAfterAFailureAtEachWrite(t *testing.T) {
	arms := twoArms(t, func(string, *servertest.Exchange) {})
	for writes := range 6 { // Four rounds, the announcement, and the record.
		b := newBench(t, arms)
		working := b.archive
		b.archive = &failing{working, writes}
		if _, err := b.run(t.Context(), new(listener)); err == nil || !strings.Contains(err.Error(), "the record is in "+b.dir) {
			t.Fatalf("after %d writes: %v", writes, err)
		}
		b.archive = working
		name, err := b.run(t.Context(), new(listener))
		if err != nil {
			t.Fatal(err)
		}
		b.want(name, "a complete 4", "b complete 4")
	}
}

func TestOneCommandAtATime(t *testing.T) {
	b := newBench(t, twoArms(t, func(string, *servertest.Exchange) {}))
	var second error
	_, err := b.run(t.Context(), &listener{onStage: func(string) { _, second = b.run(t.Context(), new(listener)) }})
	if err != nil || second == nil || !strings.Contains(second.Error(), "another command is running this plan") {
		t.Errorf("the first gave %v, and the second %v", err, second)
	}
}

// testServer returns the path of this program, for a shell to start as a server.
func testServer(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	if _, noShell := exec.LookPath("sh"); err != nil || noShell != nil || runtime.GOOS == "windows" {
		t.Skip("no shell")
	}
	return self
}

// commandArms returns a plan whose servers are children of a shell, and leave
// their process ids in a file.
func commandArms(t *testing.T, arms string) string {
	t.Helper()
	return fmt.Sprintf("env: {TEST_SERVER_PORT: '{port}'}\ncommand: [sh, -c, '\"$0\" & echo $! >> pids; wait $!', %q]\narms:\n%s", testServer(t), arms)
}

func (b *bench) wantNoneRunning(started int) {
	b.t.Helper()
	data, _ := os.ReadFile(filepath.Join(b.dir, "pids"))
	pids := strings.Fields(string(data))
	if len(pids) != started {
		b.t.Errorf("%d servers were started, want %d", len(pids), started)
	}
	for _, text := range pids {
		pid, _ := strconv.ParseInt(text, 10, 32)
		if status, err := (&process.Process{Pid: int32(pid)}).Status(); err == nil && status[0] != process.Zombie {
			b.t.Errorf("the server %d is still there: %v", pid, status)
		}
	}
}

func TestCommandsAreStartedAndStopped(t *testing.T) {
	taken := servertest.Start(t, servertest.Config{})
	b := newBench(t, commandArms(t, `
- name: good
- {name: exits, command: [sh, -c, 'echo no such model; exit 3']}
- {name: absent, command: [./no-such-program]}
- {name: slow, command: [sleep, '60'], start_timeout: 50ms}
- {name: taken, command: [sleep, '60'], url: '`+taken.URL+`'}`))
	var l listener
	name, err := b.run(t.Context(), &l)
	if err != nil {
		t.Fatal(err)
	}
	b.want(name, "good complete 4",
		"exits failed 0 the server ended before it was ready (exit status 3)",
		`absent failed 0 the program "no-such-program" was not found`,
		"slow failed 0 the server was not ready after 50ms",
		"taken failed 0 something else already answers at the server's address")
	if !strings.Contains(l.warnings, "its last output:\n  no such model") || b.read(name).Runs[0].Rounds[1].LoadS <= 0 {
		t.Errorf("no log or no load time; warnings: %s", l.warnings)
	}
	b.wantNoneRunning(2)
}

func TestCrashedServerFailsItsRequests(t *testing.T) {
	b := newBench(t, commandArms(t, "- {name: a, env: {TEST_SERVER_CRASH: 'yes'}}"))
	name, err := b.run(t.Context(), new(listener))
	if got := b.summary(name)[0]; err != nil || !strings.HasPrefix(got, "a failed") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestInterruptionStopsTheServer(t *testing.T) {
	b := newBench(t, commandArms(t, "- name: a"))
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := b.run(ctx, &listener{onStage: func(text string) {
		if text == "a/p64-o4-c1" {
			interrupt()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	b.wantNoneRunning(1)
}
