package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/disk/disktest"
)

func TestOnlyOneOfManyCreatesWins(t *testing.T) {
	disk, err := OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer disk.Close()
	var (
		writers sync.WaitGroup
		won     atomic.Int32
	)
	for i := range 8 {
		writers.Go(func() {
			if err := Create(disk, "a/b.json", fmt.Append(nil, i)); err == nil {
				won.Add(1)
			} else if !errors.Is(err, fs.ErrExist) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if left, _ := afero.ReadDir(disk, "a"); won.Load() != 1 || len(left) != 1 {
		t.Errorf("%d writers won, and left %d files", won.Load(), len(left))
	}
}

// full is a disk that takes half of what is written.
type full struct{ afero.Fs }

type fullFile struct{ afero.File }

func (d full) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	f, err := d.Fs.OpenFile(name, flag, perm)
	return fullFile{f}, err
}

func (f fullFile) Write(p []byte) (int, error) {
	n, _ := f.File.Write(p[:len(p)/2])
	return n, errors.New("no space left")
}

func TestFailedWriteChangesNothing(t *testing.T) {
	disk := afero.NewMemMapFs()
	if err := Create(disk, "a/old", []byte("old")); err != nil {
		t.Fatal(err)
	}
	if Replace(full{disk}, "a/old", []byte("newer")) == nil || Create(full{disk}, "a/new", []byte("new")) == nil ||
		!errors.Is(Create(disk, "a/old", nil), fs.ErrExist) {
		t.Error("a write that failed was not reported")
	}
	kept, _ := afero.ReadFile(disk, "a/old")
	if left, _ := afero.ReadDir(disk, "a"); string(kept) != "old" || len(left) != 1 {
		t.Errorf("%d files are left, and the old one holds %q", len(left), kept)
	}
}

func TestReplaceLeavesTheOldFileOrTheNewWithItsMode(t *testing.T) {
	for _, kill := range []bool{false, true} {
		for at, failed := 1, true; failed; at++ {
			memory := afero.NewMemMapFs()
			if err := afero.WriteFile(memory, "README.md", []byte("old"), 0o600); err != nil {
				t.Fatal(err)
			}
			faulty := &disktest.Fs{Fs: memory, At: at, Kill: kill}
			want := "newer"
			if Replace(faulty, "README.md", []byte(want)) != nil {
				want = "old"
			}
			files, _ := disktest.Visible(memory)
			info, err := memory.Stat("README.md")
			if err != nil || len(files) != 1 || files["README.md"] != want || info.Mode().Perm() != 0o600 {
				t.Errorf("change %d, kill %v: %q are left, want %q with mode 0600 (%v)", at, kill, files, want, err)
			}
			failed = faulty.Failed()
		}
	}
}
