package intake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
)

// A write gives a file new content. Old is nil for a file that is new.
type write struct {
	name      string
	data, old []byte
}

// writes puts what describes a result before the result, so that no run is ever
// read without its facts.
func (p *Plan) writes() []write {
	var describing, results []write
	for _, e := range p.Entries {
		own := write{e.Path, e.Data, e.archived}
		switch {
		case e.Skipped != "":
		case e.isDefaults():
			describing = append(describing, own)
		case e.sidecar != nil:
			describing = append(describing, write{e.Path + layout.SidecarSuffix, e.sidecar, e.archivedSidecar})
			fallthrough
		default:
			results = append(results, own)
		}
	}
	return slices.DeleteFunc(append(describing, results...), func(w write) bool { return w.old != nil && bytes.Equal(w.old, w.data) })
}

// Commit writes the plan. If a write fails or the context ends, it takes back
// those before. A kill leaves each file whole or absent.
func (p *Plan) Commit(ctx context.Context) error {
	writes := p.writes()
	folders := p.missingFolders(writes)
	for i, w := range writes {
		err := ctx.Err()
		if err == nil && w.old == nil {
			err = disk.Create(p.archive, w.name, w.data)
		} else if err == nil {
			err = disk.Replace(p.archive, w.name, w.data)
		}
		if err == nil {
			continue
		}
		if undoErr := p.undo(writes[:i], folders); undoErr != nil {
			return fmt.Errorf("%w; some files came in whole, and could not be taken back: %w", err, undoErr)
		}
		return fmt.Errorf("nothing was added: %w", err)
	}
	return nil
}

// undo stops at its first failure, because a result that stays needs its sidecar.
func (p *Plan) undo(done []write, folders []string) error {
	for _, w := range slices.Backward(done) {
		var err error
		if w.old == nil {
			err = p.archive.Remove(w.name)
		} else {
			err = disk.Replace(p.archive, w.name, w.old)
		}
		if err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(folders) {
		_ = p.archive.Remove(dir) // It was not reached, or another command has filled it.
	}
	return nil
}

// missingFolders lists the folders that the writes will make, parents first.
func (p *Plan) missingFolders(writes []write) []string {
	var missing []string
	seen := map[string]bool{".": true}
	for _, w := range writes {
		for dir := path.Dir(w.name); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			if _, err := p.archive.Stat(dir); errors.Is(err, fs.ErrNotExist) {
				missing = append(missing, dir)
			}
		}
	}
	slices.Sort(missing)
	return missing
}
