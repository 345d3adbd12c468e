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

	room := func(size int64) []byte { return make([]byte, size+1) }
	for _, name := range []string{"../kept", filepath.Join(outside, "kept"), "up/kept", "far/kept", "link", "dangling", "up/new"} {
		_, quick := fsys.ReadQuickly(name, room)
		if _, err := afero.ReadFile(fsys, name); err == nil || quick {
			t.Errorf("%s was read", name)
		}
		if afero.WriteFile(fsys, name, []byte("changed"), 0o666) == nil {
			t.Errorf("%s was written", name)
		}
	}
	for _, name := range []string{"own", "near"} {
		quick, ok := fsys.ReadQuickly(name, room)
		if data, err := afero.ReadFile(fsys, name); string(data) != "in" || (ok && string(quick) != "in") {
			t.Errorf("%s gives %q and %q, %v", name, data, quick, err)
		}
	}
}
