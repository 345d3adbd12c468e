package intake

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/afero"
	"golang.org/x/sync/errgroup"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
)

// A write gives a file the content of a source. Old is nil for a file that is new.
type write struct {
	name string
	*Source
	old  []byte
	made bool
}

func (w *write) to(archive afero.Fs) error {
	switch {
	case w.old != nil:
		return disk.Replace(archive, w.name, w.Data)
	case w.onDisk == nil:
		return disk.Create(archive, w.name, w.Data)
	}
	f, err := os.Open(w.Origin)
	if err != nil {
		return err
	}
	defer f.Close()
	if now, err := f.Stat(); err != nil || now.Size() != w.size() || !now.ModTime().Equal(w.onDisk.ModTime()) {
		return cmp.Or(err, fmt.Errorf("%s changed after it was checked", w.Origin))
	}
	return disk.CreateFrom(archive, w.name, io.LimitReader(f, w.size()))
}

// writes returns what describes results, and the results. The first are written first,
// so that no run is ever read without its facts.
func (p *Plan) writes() (describing, results []*write) {
	for _, e := range p.Kept() {
		if e.sidecar != nil && (e.archivedSidecar == nil || !bytes.Equal(e.sidecar, e.archivedSidecar)) {
			sidecar := &write{name: e.Path + layout.SidecarSuffix, Source: &Source{Data: e.sidecar}, old: e.archivedSidecar}
			describing = append(describing, sidecar)
		}
		switch own := (&write{name: e.Path, Source: &e.Source, old: e.archived}); {
		case e.identical:
		case e.describes():
			describing = append(describing, own)
		default:
			results = append(results, own)
		}
	}
	return describing, results
}

// concurrentWrites lets the file system sync many files in one step.
const concurrentWrites = 16

// Commit writes the plan. If a write fails or the context ends, it takes back
// those that were made. A kill leaves each file whole or absent.
func (p *Plan) Commit(ctx context.Context) error {
	describing, results := p.writes()
	all := slices.Concat(describing, results)
	var folders []string
	for dir := range lo.GroupBy(all, func(w *write) string { return path.Dir(w.name) }) {
		folders = append(folders, disk.MissingFolders(p.archive, dir)...)
	}
	err := p.writeAll(ctx, describing)
	if err == nil {
		err = p.writeAll(ctx, results)
	}
	if err == nil {
		return nil
	}
	for _, w := range slices.Backward(all) {
		// Stop at the first failure, because a result that stays needs its sidecar.
		if undoErr := w.undo(p.archive); undoErr != nil {
			return fmt.Errorf("%w; some files came in whole, and could not be taken back: %w", err, undoErr)
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(folders))) {
		_ = p.archive.Remove(dir) // It was not reached, or another command has filled it.
	}
	return fmt.Errorf("nothing was added: %w", err)
}

// writeAll stops at the first failure.
func (p *Plan) writeAll(ctx context.Context, writes []*write) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentWrites)
	for _, w := range writes {
		group.Go(func() error {
			err := ctx.Err()
			if err == nil {
				err = w.to(p.archive)
			}
			w.made = err == nil
			return err
		})
	}
	return group.Wait()
}

func (w *write) undo(archive afero.Fs) error {
	switch {
	case !w.made:
		return nil
	case w.old == nil:
		return archive.Remove(w.name)
	}
	return disk.Replace(archive, w.name, w.old)
}
