package servertest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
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
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if err := listener.Close(); err != nil {
		tb.Fatal(err)
	}
	cmd := exec.Command("llama-server", "-m", model, "--host", "127.0.0.1", "--port", port,
		"--offline", "-t", "1", "-c", "8192", "-np", "4", "-ctk", "f16", "--metrics")
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return "http://127.0.0.1:" + port
}
