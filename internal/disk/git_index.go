package disk

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"
)

// maxLinks is how many symlinks in a row are followed, as in os.Root.
const maxLinks = 8

type blob struct {
	id   string
	link bool
}

// GitIndex is the staged files below a folder, as a file system. Content is fetched from git when a file is opened.
type GitIndex struct {
	Lazy
	blobs map[string]blob

	// catFile answers each request with the object's size on a line, and then its content.
	mu       sync.Mutex
	catFile  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// Open lists the index. The caller closes it.
func (p GitPlace) Open(ctx context.Context) (*GitIndex, error) {
	blobs, err := p.stagedBlobs(ctx)
	if err != nil {
		return nil, err
	}
	x := &GitIndex{Lazy: NewLazy(), blobs: blobs, catFile: command(ctx, p.Top, "cat-file", "--batch=%(objectsize)")}
	requests, inErr := x.catFile.StdinPipe()
	replies, outErr := x.catFile.StdoutPipe()
	if err := errors.Join(inErr, outErr, x.catFile.Start()); err != nil {
		return nil, err
	}
	x.requests, x.replies = requests, bufio.NewReader(replies)
	if err := x.addFiles(ctx, p.Top); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

// Staged marks the file system as one to which .gitignore does not apply.
func (*GitIndex) Staged() {}

// Close ends the git process.
func (x *GitIndex) Close() error { return errors.Join(x.requests.Close(), x.catFile.Wait()) }

// stagedBlobs holds the index against an empty tree. Unlike ls-files, that leaves out what `git add -N` only announces.
func (p GitPlace) stagedBlobs(ctx context.Context) (map[string]blob, error) {
	nothing, err := git(ctx, p.Top, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return nil, err
	}
	out, err := git(ctx, p.Top, "diff-index", "--cached", "--ita-invisible-in-index", "-z", strings.TrimSpace(nothing), "--", p.Prefix)
	blobs := map[string]blob{}
	for entry := range slices.Chunk(strings.Split(out, "\x00"), 2) {
		switch fields := strings.Fields(entry[0]); { // old and new mode, old and new id, status
		case len(fields) != 5 || fields[1] == "160000": // The end of the list, or a submodule.
		case fields[4] == "U":
			return nil, fmt.Errorf("%s has a merge conflict; resolve it, and stage the file", entry[1])
		default:
			blobs[p.within(entry[1])] = blob{id: fields[3], link: fields[1] == "120000"}
		}
	}
	return blobs, err
}

// addFiles asks git for all sizes at once, so that a file that is too large is never fetched.
func (x *GitIndex) addFiles(ctx context.Context, top string) error {
	var ids strings.Builder
	for _, b := range x.blobs {
		ids.WriteString(b.id + "\n")
	}
	check := command(ctx, top, "cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer")
	check.Stdin = strings.NewReader(ids.String())
	out, err := check.Output()
	sizes := map[string]int64{}
	for line := range strings.Lines(string(out)) {
		id, size, _ := strings.Cut(strings.TrimSpace(line), " ")
		sizes[id], _ = strconv.ParseInt(size, 10, 64) // Opening an object that is missing says so.
	}
	for name := range x.blobs {
		id := x.resolve(name)
		x.Add(name, sizes[id], func() (afero.File, error) { return x.open(name, id) })
	}
	return err
}

// resolve returns the id of a file's content, or "" for a symlink that leads to no file within the folder.
func (x *GitIndex) resolve(name string) string {
	for range maxLinks {
		b := x.blobs[name]
		if !b.link {
			return b.id
		}
		target, err := x.read(b.id)
		if err != nil || path.IsAbs(string(target)) {
			break
		}
		name = path.Join(path.Dir(name), string(target))
	}
	return ""
}

func (x *GitIndex) open(name, id string) (afero.File, error) {
	if id == "" {
		return nil, errors.New("it is a symlink that leads outside the archive, or to no file")
	}
	content, err := x.read(id)
	if err != nil {
		return nil, fmt.Errorf("git has no content for it: %w", err)
	}
	data := mem.CreateFile(name)
	_, err = mem.NewFileHandle(data).Write(content)
	return mem.NewReadOnlyFileHandle(data), err
}

func (x *GitIndex) read(id string) ([]byte, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	_, _ = io.WriteString(x.requests, id+"\n") // If git has ended, the read fails too.
	line, err := x.replies.ReadString('\n')
	size, sizeErr := strconv.Atoi(strings.TrimSpace(line))
	if err := cmp.Or(err, sizeErr); err != nil {
		return nil, err
	}
	content := make([]byte, size+1) // Git ends each object with a line break.
	_, err = io.ReadFull(x.replies, content)
	return content[:size], err
}
