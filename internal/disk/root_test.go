package disk

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/afero"
)

func TestNoPathLeavesTheFolder(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "site")
	err := errors.Join(os.Mkdir(dir, 0o777), os.WriteFile(filepath.Join(outside, "kept"), []byte("out"), 0o666),
		os.WriteFile(filepath.Join(dir, "own"), []byte("in"), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	for name, target := range map[string]string{"up": "..", "far": outside, "link": "../kept", "dangling": "../new", "near": "own"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip("no symlinks:", err)
		}
	}
	fsys, err := OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer fsys.Close()

	for _, name := range []string{"../kept", filepath.Join(outside, "kept"), "up/kept", "far/kept", "link", "dangling", "up/new"} {
		if _, err := afero.ReadFile(fsys, name); err == nil {
			t.Errorf("%s was read", name)
		}
		if afero.WriteFile(fsys, name, []byte("changed"), 0o666) == nil {
			t.Errorf("%s was written", name)
		}
	}
	for _, name := range []string{"own", "near"} {
		if data, err := afero.ReadFile(fsys, name); string(data) != "in" {
			t.Errorf("%s gives %q, %v", name, data, err)
		}
	}
}
