package servertest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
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
// four slots of 2,048 tokens. It returns the address before the server is ready.
func StartLlama(tb testing.TB, model string) string {
	tb.Helper()
	return startLlama(tb, "-m", model)
}

// StartLlamaRouter is StartLlama for a router over a folder of models, on the CPU.
func StartLlamaRouter(tb testing.TB, models string) string {
	tb.Helper()
	return startLlama(tb, "--models-dir", models, "-ngl", "0")
}

func startLlama(tb testing.TB, args ...string) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if err := listener.Close(); err != nil {
		tb.Fatal(err)
	}
	cmd := exec.Command("llama-server", append(args, "--host", "127.0.0.1", "--port", port,
		"--offline", "-t", "1", "-c", "8192", "-np", "4", "-ctk", "f16", "--metrics")...)
	cmd.Env = append(os.Environ(), "LLAMA_CACHE="+tb.TempDir(), "HF_HOME="+tb.TempDir()) // A router lists cached models too.
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		// A router stops its models only if it is asked to end.
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		}
		force := time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() })
		_, _ = cmd.Wait(), force.Stop()
	})
	return "http://127.0.0.1:" + port
}
