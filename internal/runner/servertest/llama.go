package servertest

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TinyModel writes the test model for the real llama-server, which generates one
// letter a token, and returns its path. Without llama-server and python3 on PATH
// it skips the test, or fails it if BENCHBOOK_REQUIRE_TOOLS is set.
func TinyModel(tb testing.TB, repository string) string {
	tb.Helper()
	for _, program := range []string{"llama-server", "python3"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("BENCHBOOK_REQUIRE_TOOLS") != "" {
			tb.Fatal(err)
		} else if err != nil {
			tb.Skip(err)
		}
	}
	model := filepath.Join(tb.TempDir(), "tiny.gguf")
	if out, err := exec.Command("python3", filepath.Join(repository, "tools", "make-tiny-gguf.py"), model).CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, out)
	}
	return model
}

var listening = regexp.MustCompile(`server is listening on (http://127\.0\.0\.1:\d+)`)

// StartLlama runs the real llama-server on loopback until the test ends, with args and
// four slots of 2,048 tokens. It returns the address once the server is ready. The server
// chooses its port, which another test could take otherwise.
func StartLlama(tb testing.TB, args ...string) string {
	tb.Helper()
	dir := tb.TempDir()
	cmd := exec.CommandContext(tb.Context(), "llama-server", append(args, "--host", "127.0.0.1", "--port", "0",
		"--offline", "-t", "1", "-c", "8192", "-np", "4", "-ctk", "f16", "--metrics")...)
	cmd.Env = append(os.Environ(), "LLAMA_CACHE="+dir, "HF_HOME="+dir) // A router lists cached models too.
	// A router stops its models only if it is asked to end.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 30*time.Second
	log, err := cmd.StderrPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = cmd.Wait() })
	var seen strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &seen)); lines.Scan(); {
		if m := listening.FindStringSubmatch(lines.Text()); m != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }() // A full pipe would stop the server.
			return m[1]
		}
	}
	tb.Fatalf("llama-server ended:\n%s", &seen)
	return ""
}
