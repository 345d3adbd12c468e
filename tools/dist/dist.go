// Package dist builds the release archives. It needs only Go, runs in the root
// of the repository, and gives the same bytes for the same source and toolchain.
package dist

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"

	"github.com/benchbook/benchbook/internal/version"
)

const command = "./cmd/benchbook"

// stamp is the time of every packed file, so that checksums can be reproduced.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// Build writes an archive for each platform, such as linux/amd64, and checksums.txt.
func Build(dir string, platforms []string) error {
	var checksums bytes.Buffer
	for _, platform := range platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		if goos == "" || goarch == "" {
			return fmt.Errorf("the platform is %q; expected OS/ARCH, such as linux/amd64", platform)
		}
		name, data, err := target{goos, goarch}.archive(dir)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Printf("%s (%.1f MB)\n", filepath.Join(dir, name), float64(len(data))/1e6)
	}
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), checksums.Bytes(), 0o666)
}

type target struct{ goos, goarch string }

// goTool runs the go command for the target, and returns what it prints.
func (t target) goTool(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.goos, "GOARCH="+t.goarch), os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

// archive compiles the program in dir, and packs it with the manual and the licences.
func (t target) archive(dir string) (name string, data []byte, err error) {
	program, extension, pack := "benchbook", ".tar.gz", packTar
	if t.goos == "windows" {
		program, extension, pack = "benchbook.exe", ".zip", packZip
	}
	binary := filepath.Join(dir, "benchbook_compiled")
	defer func() { _ = os.Remove(binary) }()
	if _, err := t.goTool("build", "-trimpath", "-ldflags=-s -w", "-o", binary, command); err != nil {
		return "", nil, err
	}
	folder, files := strings.Join([]string{"benchbook", version.Release, t.goos, t.goarch}, "_"), fstest.MapFS{}
	add := func(name string, mode fs.FileMode, data []byte) {
		files[filepath.ToSlash(filepath.Join(folder, name))] = &fstest.MapFile{Data: data, Mode: mode, ModTime: stamp}
	}
	read := func(file string) []byte {
		data, failure := os.ReadFile(file)
		err = errors.Join(err, failure)
		return data
	}
	notices, err := t.notices()
	add(".", fs.ModeDir|0o755, nil)
	add("docs", fs.ModeDir|0o755, nil)
	add(program, 0o755, read(binary))
	add("THIRD_PARTY_LICENSES.txt", 0o644, notices)
	docs, _ := filepath.Glob("docs/*.md") // The pattern is valid.
	for _, doc := range append(docs, "LICENSE", "README.md") {
		add(doc, 0o644, read(doc))
	}
	var packed bytes.Buffer
	err = errors.Join(err, pack(&packed, files))
	return folder + extension, packed.Bytes(), err
}

func packTar(w io.Writer, files fs.FS) error {
	zw := gzip.NewWriter(w)
	tw := tar.NewWriter(zw)
	return errors.Join(tw.AddFS(files), tw.Close(), zw.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	zw := zip.NewWriter(w)
	return errors.Join(zw.AddFS(files), zw.Close())
}
