package gitindex

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"
)

// emptyBlobs are the ids, under SHA-1 and SHA-256, of a file without content.
var emptyBlobs = map[string]bool{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391":                         true,
	"473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813": true,
}

type blob struct {
	id   string
	size int64
	link bool
}

// Index is the staged files below a folder, as a read-only file system. Content
// is fetched from git when a file is opened.
type Index struct {
	// Fs holds the folders, and an empty file for each blob.
	afero.Fs
	blobs map[string]blob

	mu       sync.Mutex
	requests io.WriteCloser
	replies  *bufio.Reader
	wait     func() error
}

// Open lists the index. The caller closes it.
func (p Place) Open(ctx context.Context) (*Index, error) {
	x := &Index{blobs: map[string]blob{}}
	if err := x.list(ctx, p); err != nil {
		return nil, err
	}
	skeleton := afero.NewMemMapFs()
	for name := range x.blobs {
		if err := errors.Join(skeleton.MkdirAll(path.Dir(name), 0o755), afero.WriteFile(skeleton, name, nil, 0o644)); err != nil {
			return nil, err
		}
	}
	x.Fs = afero.NewReadOnlyFs(skeleton)

	cmd := command(ctx, p.Top, "cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	x.requests, x.replies, x.wait = requests, bufio.NewReader(replies), cmd.Wait
	return x, cmd.Start()
}

func (x *Index) list(ctx context.Context, p Place) error {
	out, err := git(ctx, p.Top, "ls-files", "--stage", "-z", "--", p.Prefix)
	if err != nil {
		return err
	}
	var (
		names   []string
		ids     strings.Builder
		changed map[string]bool
	)
	for entry := range strings.SplitSeq(string(out), "\x00") {
		info, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(info) // mode, object, stage
		if len(fields) != 3 || fields[0] == "160000" {
			continue // The end of the list, or a submodule.
		}
		if fields[2] != "0" {
			return fmt.Errorf("%s has a merge conflict; resolve it, and stage the file", name)
		}
		name = p.within(name)
		if emptyBlobs[fields[1]] { // `git add -N` leaves such an entry, which no commit takes.
			if changed == nil {
				if changed, err = p.Changed(ctx); err != nil {
					return err
				}
			}
			if _, err := git(ctx, p.Top, "cat-file", "-e", "HEAD:"+path.Join(p.Prefix, name)); err != nil && !changed[name] {
				continue
			}
		}
		x.blobs[name], names = blob{id: fields[1], link: fields[0] == "120000"}, append(names, name)
		ids.WriteString(fields[1] + "\n")
	}

	cmd := command(ctx, p.Top, "cat-file", "--batch-check=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(ids.String())
	if out, err = cmd.Output(); err != nil {
		return fmt.Errorf("git cat-file: %w", err)
	}
	sizes := strings.Split(string(out), "\n")
	for i, name := range names {
		b := x.blobs[name]
		if b.size, err = strconv.ParseInt(sizes[min(i, len(sizes)-1)], 10, 64); err != nil {
			return fmt.Errorf("git has no content for %s", name)
		}
		x.blobs[name] = b
	}
	return nil
}

// Close ends the git process.
func (x *Index) Close() error { return errors.Join(x.requests.Close(), x.wait()) }

// resolve follows symlinks, as long as they stay within the folder.
func (x *Index) resolve(name string) (string, error) {
	name = path.Clean(filepath.ToSlash(name))
	for range 8 {
		b := x.blobs[name]
		if !b.link {
			return name, nil
		}
		var target strings.Builder
		if err := x.copy(&target, b); err != nil {
			return "", err
		}
		if name = path.Join(path.Dir(name), target.String()); path.IsAbs(target.String()) || !filepath.IsLocal(name) {
			break
		}
	}
	return "", &fs.PathError{Op: "open", Path: name, Err: errors.New("path escapes from the archive")}
}

type sized struct {
	fs.FileInfo
	size int64
}

func (s sized) Size() int64 { return s.size }

// Stat implements afero.Fs.
func (x *Index) Stat(name string) (fs.FileInfo, error) {
	name, err := x.resolve(name)
	if err != nil {
		return nil, err
	}
	info, err := x.Fs.Stat(name)
	if err != nil {
		return nil, err
	}
	return sized{info, x.blobs[name].size}, nil
}

// Open implements afero.Fs.
func (x *Index) Open(name string) (afero.File, error) {
	name, err := x.resolve(name)
	if err != nil {
		return nil, err
	}
	b, ok := x.blobs[name]
	if !ok {
		return x.Fs.Open(name)
	}
	data := mem.CreateFile(name)
	if err := x.copy(mem.NewFileHandle(data), b); err != nil {
		return nil, err
	}
	return mem.NewReadOnlyFileHandle(data), nil
}

func (x *Index) copy(to io.Writer, b blob) error {
	content := make([]byte, b.size+1) // Git ends each object with a line break.
	x.mu.Lock()
	_, err := io.WriteString(x.requests, b.id+"\n")
	if err == nil {
		_, err = x.replies.ReadString('\n')
	}
	if err == nil {
		_, err = io.ReadFull(x.replies, content)
	}
	x.mu.Unlock()
	if err != nil {
		return fmt.Errorf("reading from git: %w", err)
	}
	_, err = to.Write(content[:b.size])
	return err
}
