package servertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// StartLlama runs the real llama-server on loopback until the test ends, with
// four slots of 2,048 tokens. It returns the address once the server is ready.
func StartLlama(tb testing.TB, model string) string {
	tb.Helper()
	return startLlama(tb, "-m", model)
}

// StartLlamaRouter is StartLlama for a router over a folder of models, on the CPU.
func StartLlamaRouter(tb testing.TB, models string) string {
	tb.Helper()
	return startLlama(tb, "--models-dir", models, "-ngl", "0")
}

var listening = regexp.MustCompile(`server is listening on (http://127\.0\.0\.1:\d+)\s`)

// startLlama lets the server choose its port, which another test could take otherwise.
func startLlama(tb testing.TB, args ...string) string {
	tb.Helper()
	dir := tb.TempDir()
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		tb.Fatal(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(tb.Context(), "llama-server", append(args, "--host", "127.0.0.1", "--port", "0",
		"--offline", "-t", "1", "-c", "8192", "-np", "4", "-ctk", "f16", "--metrics")...)
	cmd.Env = append(os.Environ(), "LLAMA_CACHE="+dir, "HF_HOME="+dir) // A router lists cached models too.
	cmd.Stdout, cmd.Stderr = log, log
	// A router stops its models only if it is asked to end.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 30*time.Second
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	exited := make(chan struct{})
	go func() { _ = cmd.Wait(); close(exited) }()
	tb.Cleanup(func() { <-exited })
	for {
		text, _ := os.ReadFile(log.Name()) // It is read again in a moment.
		if m := listening.FindSubmatch(text); m != nil {
			return string(m[1])
		}
		select {
		case <-exited:
			tb.Fatalf("llama-server ended (%v):\n%s", cmd.ProcessState, text)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
