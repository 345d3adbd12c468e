package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/afero"
)

var errInjected = errors.New("injected")

// version writes a site whose every page holds one word.
func version(word string) func(afero.Fs) error {
	return func(out afero.Fs) error {
		return errors.Join(out.MkdirAll("runs", 0o777),
			afero.WriteFile(out, "index.html", []byte(word), 0o666),
			afero.WriteFile(out, "runs/"+word+".html", []byte(word), 0o666))
	}
}

func replace(t *testing.T, dir string, build func(afero.Fs) error) error {
	t.Helper()
	d, err := OpenOutDir(dir)
	if err != nil {
		return err
	}
	return d.Replace(t.Context(), build)
}

// whole returns the word of the site in dir, and fails unless that site is whole
// and alone in its parent folder.
func whole(t *testing.T, dir string) string {
	t.Helper()
	word, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if err != nil {
		t.Fatal(err)
	}
	if pages, _ := filepath.Glob(filepath.Join(dir, "runs", "*")); len(pages) != 1 || filepath.Base(pages[0]) != string(word)+".html" {
		t.Fatalf("the site %q has the pages %v", word, pages)
	}
	if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) != 1 {
		t.Fatalf("left beside the site: %v", beside)
	}
	return string(word)
}

func oldSite(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "public")
	if err := replace(t, dir, version("old")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestReplaceRemovesStalePages(t *testing.T) {
	dir := oldSite(t)
	if err := replace(t, dir, version("new")); err != nil || whole(t, dir) != "new" {
		t.Fatalf("the site was not replaced: %v", err)
	}
}

func TestFailedOrInterruptedBuildKeepsTheOldSite(t *testing.T) {
	dir := oldSite(t)
	err := replace(t, dir, func(out afero.Fs) error { return errors.Join(version("new")(out), errInjected) })
	if !errors.Is(err, errInjected) || whole(t, dir) != "old" {
		t.Fatalf("after a failed build: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	d, _ := OpenOutDir(dir)
	err = d.Replace(ctx, func(out afero.Fs) error { cancel(); return version("new")(out) })
	if !errors.Is(err, context.Canceled) || whole(t, dir) != "old" {
		t.Fatalf("after an interrupt: %v", err)
	}
}

// failing fails the n-th rename.
type failing struct {
	afero.Fs
	n *int
}

func (f failing) Rename(from, to string) error {
	if *f.n--; *f.n == 0 {
		return errInjected
	}
	return f.Fs.Rename(from, to)
}

func TestWithoutExchangeEachRenameMayFail(t *testing.T) {
	for n, want := range map[int]string{1: "old", 2: "old", 3: "new"} {
		dir := oldSite(t)
		d, _ := OpenOutDir(dir)
		d.fsys, d.exchange = failing{d.fsys, new(n)}, func(_, _ string) error { return errors.ErrUnsupported }
		err := d.Replace(t.Context(), version("new"))
		if got := whole(t, dir); got != want || (err == nil) != (want == "new") {
			t.Errorf("rename %d fails: the site is %q, with the error %v", n, got, err)
		}
	}
}

func TestRecoversFromAKillBetweenRenames(t *testing.T) {
	dir := oldSite(t)
	d, _ := OpenOutDir(dir)
	if err := errors.Join(os.Rename(dir, d.previous), os.MkdirAll(filepath.Join(d.staging, "half"), 0o777), os.WriteFile(d.lock, nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	if err := replace(t, dir, func(afero.Fs) error { return errInjected }); err == nil || whole(t, dir) != "old" {
		t.Fatalf("the old site did not come back: %v", err)
	}
}

func TestBuildsAtOnce(t *testing.T) {
	dir := oldSite(t)
	var builds sync.WaitGroup
	for i := range 6 {
		builds.Go(func() {
			if err := replace(t, dir, version(fmt.Sprint("v", i))); err != nil {
				t.Error(err)
			}
		})
	}
	builds.Wait()
	if got := whole(t, dir); !strings.HasPrefix(got, "v") {
		t.Errorf("the site is %q", got)
	}
}

func TestRefusesForeignFiles(t *testing.T) {
	for _, dir := range []string{oldSite(t), t.TempDir()} {
		mine := filepath.Join(dir, "CNAME")
		if err := os.WriteFile(mine, []byte("mine"), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := replace(t, dir, version("new")); err == nil || !strings.Contains(err.Error(), "holds CNAME, which benchbook did not write") {
			t.Errorf("got %v", err)
		}
		if _, err := os.Stat(mine); err != nil {
			t.Error(err)
		}
	}
}

func TestCannotWriteOutside(t *testing.T) {
	dir, elsewhere := oldSite(t), t.TempDir()
	if err := os.RemoveAll(filepath.Join(dir, "runs")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(elsewhere, filepath.Join(dir, "runs")); err != nil {
		t.Skip("no symlinks:", err)
	}
	if err := replace(t, dir, version("new")); err == nil {
		t.Error("a folder with a foreign symlink was replaced")
	}
	err := replace(t, filepath.Join(t.TempDir(), "public"), func(out afero.Fs) error { return afero.WriteFile(out, "../escaped", nil, 0o666) })
	if left, _ := os.ReadDir(elsewhere); err == nil || len(left) > 0 {
		t.Errorf("wrote outside: %v, %v", err, left)
	}
}
