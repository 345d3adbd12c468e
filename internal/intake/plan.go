package intake

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// Options adjusts Prepare. Into and Name have passed CheckPath.
type Options struct {
	// Into is a folder below the results folder. Name replaces the name of the
	// only source.
	Into, Name string
	// Update lets a file take the place of an earlier state of itself.
	Update bool
	Redact bool
	// KeepGoing takes the files that are sound although others are refused, and those
	// of a folder that a config could make use of.
	KeepGoing bool
	Facts     Facts
	Load      ingest.Options
}

// An Entry is one file to add.
type Entry struct {
	Source
	// Path is its place in the archive. Renamed says why that has not its own name.
	Path, Renamed string
	// Blanked counts the credentials that were redacted.
	Blanked int
	// Unmapped marks a table or JSON file about inference, which comes in to be mapped.
	Unmapped bool
	Audit

	// identical marks a file that the archive has under this name. Archived is what it
	// has there otherwise, or nil.
	identical bool
	archived  []byte
	// archivedSidecar is the archive's sidecar, or nil, and sidecar what it is to be.
	archivedSidecar, sidecar []byte
}

// Updates reports whether the entry takes the place of a file.
func (e *Entry) Updates() bool { return e.identical || e.archived != nil }

// Unchanged reports whether the archive has the entry exactly as it is offered.
func (e *Entry) Unchanged() bool { return e.identical && bytes.Equal(e.archivedSidecar, e.sidecar) }

// AdoptsSidecar reports whether a sidecar was waiting under a new file's name.
func (e *Entry) AdoptsSidecar() bool { return !e.Updates() && e.archivedSidecar != nil }

// AwaitsConfig reports whether the entry comes in only so that a map or a rule can make use of it.
func (e *Entry) AwaitsConfig() bool {
	return e.Reason == "" && e.Format == "" && !e.describes() && !e.linked
}

// describes reports whether the entry is about results, as a folder's defaults are.
func (e *Entry) describes() bool { return e.ofArchive || path.Base(e.Path) == layout.Defaults }

// A Plan is what adding some files would do.
type Plan struct {
	Entries []*Entry
	// Refused holds the errors that keep results out. They name each file by its origin.
	Refused []schema.Finding

	archive afero.Fs
	opts    Options
	results string
	// taken holds the paths in use, in lower case, so that the archive can be cloned on
	// every system. Listed holds the folders whose files are in it.
	taken, listed map[string]bool
}

func newPlan(archive afero.Fs, opts Options) *Plan {
	return &Plan{archive: archive, opts: opts, results: layout.ResultsDir(archive), taken: map[string]bool{}, listed: map[string]bool{}}
}

// Kept returns the entries that are not left out.
func (p *Plan) Kept() []*Entry {
	return lo.Filter(p.Entries, func(e *Entry, _ int) bool { return e.Reason == "" })
}

// These errors come with a plan, which says why.
var (
	ErrRefused   = errors.New("nothing was added")
	ErrNoResults = errors.New("nothing was added: no reader finds results in these files; docs/formats.md lists the formats")
)

// Prepare audits the archive with the sources laid over it, and writes nothing. The caller locks the
// archive's folder until the plan is committed, so that two commands cannot each find the same measurement new.
func Prepare(ctx context.Context, archive afero.Fs, sources []Source, opts Options) (p *Plan, err error) {
	p = newPlan(archive, opts)
	for _, s := range sources {
		if err := p.enter(ctx, s); err != nil {
			return nil, err
		}
	}
	if twice := lo.FindDuplicatesBy(p.Kept(), func(e *Entry) string { return e.Path }); len(twice) > 0 {
		return nil, fmt.Errorf("%s and a later file would both become %s; add them one at a time", twice[0].Origin, twice[0].Path)
	}
	before := new(schema.Archive)
	if slices.ContainsFunc(p.Entries, (*Entry).Updates) {
		if before, err = ingest.Load(ctx, archive, opts.Load); err != nil {
			return nil, err
		}
	}
	for again := true; again; {
		after, err := p.loadWithEntries(ctx)
		if err != nil {
			return nil, err
		}
		again = p.audit(before, after).decide()
		if p.Refused != nil && !opts.KeepGoing || slices.ContainsFunc(p.Refused, inGuestConfig) {
			return p, ErrRefused
		}
	}
	p.leaveOutOrphans()
	if p.Refused == nil && lo.EveryBy(p.Kept(), (*Entry).describes) {
		return p, ErrNoResults
	}
	return p, nil
}

// inGuestConfig reports an error without which another archive's results would come in under wrong names.
func inGuestConfig(f schema.Finding) bool { return path.Base(f.File) == layout.Config }

// Preview audits the archive as it would be with one more file, and returns that
// file's path in it. Unlike Prepare, it does not judge whether the file may come in.
func Preview(ctx context.Context, archive afero.Fs, s Source, opts Options) (with *schema.Archive, file string, err error) {
	p := newPlan(archive, opts)
	if err := p.enter(ctx, s); err != nil {
		return nil, "", err
	}
	with, err = p.loadWithEntries(ctx)
	return with, p.Entries[0].Path, err
}

// enter makes an entry of a source.
func (p *Plan) enter(ctx context.Context, s Source) (err error) {
	e := &Entry{Source: s}
	p.Entries = append(p.Entries, e)
	if s.Reason == Unopened {
		p.refuse(e, schema.Finding{Rule: schema.RuleUnreadable, Message: s.Why, Remedy: "Make it an ordinary file that can be read."})
	} else if s.Reason == Symlink && !p.opts.KeepGoing {
		p.refuse(e, schema.Finding{Rule: schema.RuleUnreadable, Message: s.Why, Remedy: "Add it by itself, or use --keep-going."})
	}
	if s.Reason != "" {
		return nil
	}
	if p.opts.Redact && s.size() <= limits.FileBytes {
		if err := e.redact(); err != nil {
			return err
		}
	}
	name := cmp.Or(p.opts.Name, s.Name)
	if name == "" {
		if name, err = nameStream(ctx, e.Data); err != nil {
			return err
		}
	}
	e.Path = path.Join(p.results, p.opts.Into, name)
	if err := e.composeSidecar(&p.opts.Facts); err != nil {
		return err
	}
	if err := p.place(e); err != nil || e.archivedSidecar == nil {
		return err
	}
	return e.composeSidecar(&p.opts.Facts)
}

func (e *Entry) composeSidecar(flags *Facts) (err error) {
	if e.describes() {
		return nil
	}
	if e.sidecar, err = compose(e.archivedSidecar, e.Sidecar, flags, e.Blanked > 0); err != nil {
		return fmt.Errorf("the sidecar of %s: %w", e.Origin, err)
	}
	return nil
}

// redact keeps the content in memory only if there was something to blank.
func (e *Entry) redact() error {
	data, err := e.content()
	if clean, count := redact(data); count > 0 {
		e.Data, e.onDisk, e.Blanked = clean, nil, count
	}
	clean, count := redact(e.Sidecar)
	e.Sidecar, e.Blanked = clean, e.Blanked+count
	return err
}

// place settles an entry's path. Another file of the same name stays as it is, and so
// does a sidecar that was written for another file.
func (p *Plan) place(e *Entry) (err error) {
	if e.archivedSidecar, err = readIfThere(p.archive, e.Path+layout.SidecarSuffix, limits.MetaBytes); err != nil {
		return fmt.Errorf("%w; choose another name with --name", err)
	}
	var obstacle string
	switch {
	case e.sidecar != nil && len(path.Base(e.Path)) > maxName && e.size() <= limits.FileBytes:
		obstacle = fmt.Sprintf("its name of over %d bytes leaves no room for a sidecar's", maxName)
	case p.isTaken(e.Path):
		if err := p.compareWithArchived(e); err != nil || e.Updates() {
			return err
		}
		obstacle = "its name is taken"
	case e.archivedSidecar != nil && !bytes.Equal(e.archivedSidecar, e.sidecar) && !onlyMapsColumns(e.archivedSidecar):
		obstacle = "its name is taken by the sidecar of a file that is missing"
	default:
		p.taken[strings.ToLower(e.Path)] = true
		return nil
	}
	if p.opts.Name != "" || e.Renamed != "" {
		return fmt.Errorf("%s: %s; choose another with --name, or use --update for a file that has grown", e.Path, obstacle)
	}
	data, err := e.content()
	if err != nil {
		return err
	}
	e.Path, e.Renamed = withDigest(e.Path, data), obstacle
	return p.place(e)
}

func (p *Plan) isTaken(file string) bool {
	if dir := path.Dir(file); !p.listed[dir] {
		p.listed[dir] = true
		infos, _ := afero.ReadDir(p.archive, dir) // A folder that is not there yet holds none.
		for _, info := range infos {
			p.taken[strings.ToLower(path.Join(dir, info.Name()))] = true
		}
	}
	return p.taken[strings.ToLower(file)]
}

// compareWithArchived marks an entry that is the file that has its name, or updates it.
func (p *Plan) compareWithArchived(e *Entry) error {
	archived, err := readIfThere(p.archive, e.Path, limits.FileBytes)
	if err != nil {
		return fmt.Errorf("%w; choose another name with --name", err)
	}
	data, err := e.content()
	switch {
	case err != nil:
		return err
	case archived != nil && bytes.Equal(archived, data):
		e.identical = true
	case e.ofArchive && !p.opts.Update:
		return fmt.Errorf("%s differs from %s; use --update to replace that, or choose a folder with --into", e.Origin, e.Path)
	case e.describes() && !e.ofArchive:
		return fmt.Errorf("%s has other defaults than %s; make them equal, or choose a folder with --into", e.Origin, e.Path)
	case archived != nil && p.opts.Update:
		e.archived, e.Data, e.onDisk = archived, data, nil
	}
	return nil
}

// loadWithEntries lays the writes over the archive. A source that is on disk is read where it lies.
func (p *Plan) loadWithEntries(ctx context.Context) (*schema.Archive, error) {
	layer := disk.NewLazy()
	for _, w := range slices.Concat(p.writes()) {
		if w.onDisk == nil {
			_ = afero.WriteFile(layer, w.name, w.Data, 0o666) // Memory does not fail.
		} else {
			layer.Add(w.name, w.size(), func() (afero.File, error) { return afero.NewOsFs().Open(w.Origin) })
		}
	}
	both := afero.NewCopyOnWriteFs(p.archive, layer)
	if layout.ResultsDir(both) != p.results {
		return nil, errors.New("a folder named results would hide the files that lie beside it in this archive; choose another with --into")
	}
	return ingest.Load(ctx, both, p.opts.Load)
}
