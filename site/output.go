package site

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/spf13/afero"
)

// output creates the files of a site, and counts them.
type output struct {
	// ctx stops a long download in the middle.
	ctx          context.Context
	fs           afero.Fs
	pages, bytes atomic.Int64
}

func (o *output) write(name string, data []byte) error {
	return o.create(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// create refuses a file that exists, so that no page can replace another. It compresses one whose name ends in .gz.
func (o *output) create(name string, fill func(io.Writer) error) error {
	const flag = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file := filepath.FromSlash(name)
	f, err := o.fs.OpenFile(file, flag, 0o644)
	if errors.Is(err, os.ErrNotExist) {
		if err = o.fs.MkdirAll(filepath.Dir(file), 0o755); err == nil {
			f, err = o.fs.OpenFile(file, flag, 0o644)
		}
	}
	if err == nil && strings.HasSuffix(name, ".gz") {
		err = errors.Join(compress(counter{o, f}, fill), f.Close())
	} else if err == nil {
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

func compress(w io.Writer, fill func(io.Writer) error) error {
	const level = 2 // The default takes nearly twice as long, to save a seventh.
	buffered := bufio.NewWriterSize(w, 1<<16)
	zw, _ := gzip.NewWriterLevel(buffered, level) // The level is valid.
	return errors.Join(fill(zw), zw.Close(), buffered.Flush())
}

type counter struct {
	*output
	w io.Writer
}

func (c counter) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	c.bytes.Add(int64(len(data)))
	return c.w.Write(data)
}
