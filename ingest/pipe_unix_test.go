//go:build unix

package ingest_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestPipeIsRefusedWithoutWaiting(t *testing.T) {
	for _, name := range []string{"a.json", "benchbook.yaml", "notes", "results"} {
		dir := t.TempDir()
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o666); err != nil {
			t.Fatal(err)
		}
		mentions(t, loadDir(t, dir).only(schema.RuleUnreadable).Message, "pipe")
	}
}
