package site

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/site/internal/pages"
)

// output creates the files of a site, and counts them.
type output struct {
	// ctx stops a long download in the middle.
	ctx context.Context
	fs  afero.Fs
	// folders maps a folder to the function that makes it once.
	folders      sync.Map
	pages, bytes atomic.Int64
}

func (o *output) write(name string, data []byte) error {
	return o.create(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// job streams a file that may be too large to hold in memory.
func (o *output) job(name string, fill func(io.Writer) error) pages.Job {
	return pages.Job{Path: name, Run: func(pages.Writer) error {
		return o.create(name, func(w io.Writer) error {
			buffered := bufio.NewWriterSize(w, 1<<16)
			if err := fill(buffered); err != nil {
				return err
			}
			return buffered.Flush()
		})
	}}
}

// create refuses a file that exists, so that no page can replace another.
func (o *output) create(name string, fill func(io.Writer) error) error {
	if err := o.mkdir(path.Dir(name)); err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	f, err := o.fs.OpenFile(filepath.FromSlash(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err == nil {
		err = errors.Join(fill(counter{o, f}), f.Close())
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	if strings.HasSuffix(name, ".html") {
		o.pages.Add(1)
	}
	return nil
}

func (o *output) mkdir(dir string) error {
	if dir == "." {
		return nil
	}
	once, ok := o.folders.Load(dir)
	if !ok {
		once, _ = o.folders.LoadOrStore(dir, sync.OnceValue(func() error {
			// MkdirAll would first ask about each level, which adds up over 10,000 folders.
			if err := o.mkdir(path.Dir(dir)); err != nil {
				return err
			}
			if err := o.fs.Mkdir(filepath.FromSlash(dir), 0o755); !errors.Is(err, os.ErrExist) {
				return err
			}
			return nil
		}))
	}
	return once.(func() error)()
}

type counter struct {
	*output
	w io.Writer
}

func (c counter) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.w.Write(data)
	c.bytes.Add(int64(n))
	return n, err
}
