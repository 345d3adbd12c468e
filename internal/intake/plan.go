package intake

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// Options adjusts Prepare. Into and Name have passed CheckPath, or are empty.
type Options struct {
	// Into is a folder below the results folder. Name replaces the name of the
	// only source.
	Into, Name string
	// Update lets a file take the place of an earlier state of itself.
	Update bool
	Redact bool
	Facts  Facts
	Load   ingest.Options
}

// An Entry is one file to add.
type Entry struct {
	Source
	// Path is its place in the archive. Renamed says that its own name was taken.
	Path    string
	Renamed bool
	// Blanked counts the credentials that were redacted.
	Blanked int
	Format  string
	// Runs are those that the archive did not have under their ids.
	Runs []*schema.Run
	// Skipped says why a file of a folder stays out.
	Skipped string

	// archived and archivedSidecar are what the archive has under these names,
	// or nil, and sidecar is what it is to have.
	archived, archivedSidecar, sidecar []byte
}

// Updates reports whether the entry takes the place of a file.
func (e *Entry) Updates() bool { return e.archived != nil }

// Unchanged reports whether the archive has the entry exactly as it is offered.
func (e *Entry) Unchanged() bool {
	return e.Updates() && bytes.Equal(e.archived, e.Data) && bytes.Equal(e.archivedSidecar, e.sidecar)
}

// AdoptsSidecar reports whether a sidecar was waiting under a new file's name.
func (e *Entry) AdoptsSidecar() bool { return !e.Updates() && e.archivedSidecar != nil }

func (e *Entry) isDefaults() bool { return path.Base(e.Path) == layout.Defaults }

// A Plan is what adding some files would do.
type Plan struct {
	Entries []*Entry
	// Findings are the warnings and notes about what comes in.
	Findings []schema.Finding

	archive afero.Fs
	results string
}

// A Refusal is the reasons why files may not come in. Its findings name each
// file by its origin.
type Refusal struct{ Findings []schema.Finding }

func (r *Refusal) Error() string { return "nothing was added" }

// Prepare audits the archive with the sources laid over it, and writes nothing.
// The error is a *Refusal if the sources are at fault. The caller locks the
// archive's folder until the plan is committed, so that two commands cannot each
// find the same measurement new.
func Prepare(ctx context.Context, archive afero.Fs, sources []Source, opts Options) (*Plan, error) {
	p := &Plan{archive: archive, results: layout.ResultsDir(archive)}
	names := &takenNames{archive, map[string]bool{}, map[string]bool{}}
	placed := map[string]bool{}
	for _, s := range sources {
		e, err := p.newEntry(ctx, s, names, &opts)
		if err != nil {
			return nil, err
		}
		if placed[e.Path] {
			return nil, fmt.Errorf("%s and an earlier file would both become %s; add them one at a time", s.Origin, e.Path)
		}
		p.Entries, placed[e.Path] = append(p.Entries, e), true
	}

	before := new(schema.Archive)
	if slices.ContainsFunc(p.Entries, (*Entry).Updates) {
		var err error
		if before, err = ingest.Load(ctx, archive, opts.Load); err != nil {
			return nil, err
		}
	}
	after, err := p.loadWithEntries(ctx, opts.Load)
	if err != nil {
		return nil, err
	}
	if refused := p.check(before, after, &opts); refused != nil {
		return nil, &Refusal{refused}
	}
	if !slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.Format != "" }) {
		return nil, errors.New("nothing was added: no reader finds results in these files")
	}
	return p, nil
}

func (p *Plan) newEntry(ctx context.Context, s Source, names *takenNames, opts *Options) (*Entry, error) {
	e := &Entry{Source: s}
	if opts.Redact {
		e.Data, e.Blanked = redact(s.Data)
		if clean, count := redact(s.Sidecar); count > 0 {
			e.Sidecar, e.Blanked = clean, e.Blanked+count
		}
	}
	name := cmp.Or(opts.Name, s.Name)
	if name == "" {
		var err error
		if name, err = nameStream(ctx, e.Data); err != nil {
			return nil, err
		}
	}
	if err := p.place(e, path.Join(p.results, opts.Into, name), names, opts); err != nil {
		return nil, err
	}
	if e.isDefaults() {
		return e, nil
	}
	var err error
	if e.archivedSidecar, err = p.read(e.Path+layout.SidecarSuffix, limits.MetaBytes); err != nil {
		return nil, err
	}
	if e.sidecar, err = compose(e.archivedSidecar, e.Sidecar, &opts.Facts, e.Blanked > 0); err != nil {
		return nil, fmt.Errorf("the sidecar of %s: %w", e.Origin, err)
	}
	return e, nil
}

// place chooses an entry's path. Another file of the same name stays as it is.
func (p *Plan) place(e *Entry, file string, names *takenNames, opts *Options) (err error) {
	if e.Path = file; !names.isTaken(file) {
		names.take(file)
		return nil
	}
	if e.archived, err = p.read(file, limits.FileBytes); err != nil {
		return err
	}
	identical := e.Updates() && bytes.Equal(e.archived, e.Data)
	switch {
	case identical:
		return nil
	case e.isDefaults():
		return fmt.Errorf("the archive has other defaults in %s than %s has; make them equal, or choose a folder with --into", file, e.Origin)
	case e.Updates() && opts.Update:
		return nil
	case opts.Name != "" || e.Renamed:
		return fmt.Errorf("the name %s is taken; choose another with --name, or use --update if that file has grown", file)
	}
	e.archived, e.Renamed = nil, true
	return p.place(e, withDigest(file, e.Data), names, opts)
}

// read returns nil for a file that the archive does not have.
func (p *Plan) read(file string, limit int) ([]byte, error) {
	info, err := p.archive.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > int64(limit):
		return nil, fmt.Errorf("%s is in the way, and is no result file; choose another name with --name", file)
	}
	return afero.ReadFile(p.archive, file)
}

func (p *Plan) loadWithEntries(ctx context.Context, opts ingest.Options) (*schema.Archive, error) {
	layer := afero.NewMemMapFs()
	for _, w := range p.writes() {
		if err := afero.WriteFile(layer, w.name, w.data, 0o666); err != nil {
			return nil, err
		}
	}
	both := afero.NewCopyOnWriteFs(p.archive, layer)
	if layout.ResultsDir(both) != p.results {
		return nil, errors.New("a folder named results would hide the files that lie beside it in this archive; choose another with --into")
	}
	return ingest.Load(ctx, both, opts)
}

// id returns a file's path below the results folder, with which its run ids start.
func (p *Plan) id(file string) string { return strings.TrimPrefix(file, p.results+"/") }
