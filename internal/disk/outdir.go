package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/afero"
)

// An OutDir is the output folder of a site, with its temporary siblings.
type OutDir struct {
	fsys afero.Fs
	// name is the folder as the user gave it, and path is where that leads.
	name, path string
	// staging takes the new site. previous holds the old one between two
	// renames, on a system that cannot exchange folders.
	staging, previous, lock string
	exchange                func(a, b string) error
}

// OpenOutDir checks that a folder can take a site: it is absent, empty, or holds only
// what an earlier build wrote.
func OpenOutDir(name string) (*OutDir, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	beside := filepath.Join(filepath.Dir(path), "."+filepath.Base(path))
	d := &OutDir{afero.NewOsFs(), name, path, beside + ".benchbook-new", beside + ".benchbook-old", beside + ".benchbook-lock", exchange}
	// This early check saves a build that would be refused; Replace repeats it under the lock.
	// It is skipped while another build holds that, and tried twice in case one starts now.
	if _, err := d.fsys.Stat(d.lock); err != nil {
		if err := d.checkOwned(); err != nil && d.checkOwned() != nil {
			return nil, err
		}
	}
	if here, err := os.Stat("."); err == nil {
		if there, err := os.Stat(path); err == nil && os.SameFile(here, there) {
			return nil, fmt.Errorf("%s is the current folder, which cannot be replaced; name a folder inside it, such as public", name)
		}
	}
	return d, nil
}

// Replace has build write a site into an empty file system, and puts that in the
// folder's place. If anything fails, the folder stays as it was. A second build
// of the same folder waits for the first.
func (d *OutDir) Replace(ctx context.Context, build func(afero.Fs) error) error {
	if err := d.fsys.MkdirAll(filepath.Dir(d.path), 0o777); err != nil {
		return err
	}
	unlock, err := lockFile(ctx, d.lock)
	if err != nil {
		return fmt.Errorf("the site is built beside %s, which needs a folder that can be written: %w", d.name, err)
	}
	defer unlock()

	if err := d.cleanUp(); err != nil {
		return err
	}
	err = d.stage(build)
	if err == nil {
		err = errors.Join(ctx.Err(), d.checkOwned())
	}
	if err == nil {
		err = d.swap()
	}
	return errors.Join(err, d.cleanUp())
}

// cleanUp removes the temporary folders, and restores the old site if a build was
// killed between two renames.
func (d *OutDir) cleanUp() error {
	if _, err := d.fsys.Stat(d.path); errors.Is(err, fs.ErrNotExist) {
		if err := d.fsys.Rename(d.previous, d.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errors.Join(d.fsys.RemoveAll(d.staging), d.fsys.RemoveAll(d.previous))
}

func (d *OutDir) stage(build func(afero.Fs) error) error {
	if err := d.fsys.Mkdir(d.staging, 0o777); err != nil {
		return err
	}
	out, err := OpenRoot(d.staging)
	if err != nil {
		return err
	}
	if err = build(out); err == nil {
		err = writeManifest(out)
	}
	return errors.Join(err, out.Close())
}

func (d *OutDir) swap() error {
	if _, err := d.fsys.Stat(d.path); err == nil {
		if d.exchange(d.staging, d.path) == nil {
			return nil
		}
		if err := d.fsys.Rename(d.path, d.previous); err != nil {
			return fmt.Errorf("%s cannot be replaced; if it is a mount point, name a folder inside it: %w", d.name, err)
		}
	}
	return d.fsys.Rename(d.staging, d.path)
}
