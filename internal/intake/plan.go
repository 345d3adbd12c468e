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

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/disk"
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
	Format  string
	// Runs are those that the archive did not have under their ids.
	Runs []*schema.Run
	// Kind says what the file is, if it holds no results.
	Kind schema.FileKind
	// Unmapped marks a table or JSON file about inference, which comes in to be mapped.
	Unmapped bool
	// Skipped says why a file stays out, and Reason is the same for a summary. Reason is
	// empty where Kind is the reason.
	Skipped string
	Reason  Reason

	verdict
	// faults holds the errors of a file without results, such as a credential.
	faults []schema.Finding
	// undecoded marks a file that needs a stated encoding.
	undecoded bool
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

// describes reports whether the entry is about results, as a folder's defaults are.
func (e *Entry) describes() bool { return e.ofArchive || path.Base(e.Path) == layout.Defaults }

// A Plan is what adding some files would do.
type Plan struct {
	Entries []*Entry
	// Findings are the warnings and notes about what comes in.
	Findings []schema.Finding
	// Refused holds the errors of the results that KeepGoing left out, by their origin.
	Refused []schema.Finding
	// Unlinked counts the telemetry logs that come in, and belong to no run yet.
	Unlinked int

	archive afero.Fs
	opts    Options
	results string
	// config has the sources, which decide about ids.
	config schema.Config
	// taken holds the names in use in the folders that were listed. It ignores case, so that
	// the archive can be cloned on every system.
	taken, listed map[string]bool
}

func newPlan(archive afero.Fs, opts Options) *Plan {
	return &Plan{
		archive: archive, opts: opts, results: layout.ResultsDir(archive), config: schema.Config{Sources: layout.Sources(archive)},
		taken: map[string]bool{}, listed: map[string]bool{},
	}
}

// ErrNoResults says that no file would come in. The plan that comes with it says why.
var ErrNoResults = errors.New("nothing was added: no reader finds results in these files; docs/formats.md lists the formats")

// A Refusal is the reasons why files may not come in. Its findings name each
// file by its origin.
type Refusal struct{ Findings []schema.Finding }

func (r *Refusal) Error() string { return "nothing was added" }

// Prepare audits the archive with the sources laid over it, and writes nothing.
// The error is a *Refusal if the sources are at fault. The caller locks the
// archive's folder until the plan is committed, so that two commands cannot each
// find the same measurement new.
func Prepare(ctx context.Context, archive afero.Fs, sources []Source, opts Options) (*Plan, error) {
	p, placed := newPlan(archive, opts), map[string]bool{}
	for _, s := range sources {
		if s.problem != nil && !opts.KeepGoing {
			return nil, s.problem
		}
		if s.passed != "" {
			p.passOver(s)
			continue
		}
		e, err := p.newEntry(ctx, s)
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
	for again := true; again; {
		after, err := p.loadWithEntries(ctx)
		if err != nil {
			return nil, err
		}
		d := p.check(before, after)
		if refused := d.refusals(p.Entries...); refused != nil && (!opts.KeepGoing || slices.ContainsFunc(refused, inGuestConfig)) {
			return nil, &Refusal{refused}
		}
		if again = d.leaveOutRefused(); !again {
			d.chooseOthers()
		}
	}
	if p.Refused == nil && !slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.Skipped == "" && !e.describes() }) {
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
	e, err := p.newEntry(ctx, s)
	if err != nil {
		return nil, "", err
	}
	p.Entries = []*Entry{e}
	with, err = p.loadWithEntries(ctx)
	return with, e.Path, err
}

func (p *Plan) newEntry(ctx context.Context, s Source) (e *Entry, err error) {
	e = &Entry{Source: s}
	if p.opts.Redact && s.size() <= limits.FileBytes {
		if err := e.redact(); err != nil {
			return nil, err
		}
	}
	name := cmp.Or(p.opts.Name, s.Name)
	if name == "" {
		if name, err = nameStream(ctx, e.Data); err != nil {
			return nil, err
		}
	}
	e.Path = path.Join(p.results, p.opts.Into, name)
	if !e.describes() {
		if err := e.composeSidecar(&p.opts.Facts); err != nil {
			return nil, err
		}
	}
	if err := p.place(e); err != nil || e.archivedSidecar == nil {
		return e, err
	}
	return e, e.composeSidecar(&p.opts.Facts)
}

func (e *Entry) composeSidecar(flags *Facts) (err error) {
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
	if clean, count := redact(e.Sidecar); count > 0 {
		e.Sidecar, e.Blanked = clean, e.Blanked+count
	}
	return err
}

// place settles an entry's path. Another file of the same name stays as it is, and so
// does a sidecar that was written for another file.
func (p *Plan) place(e *Entry) (err error) {
	sidecar := e.Path + layout.SidecarSuffix
	if e.archivedSidecar, err = p.read(sidecar, limits.MetaBytes); err != nil {
		return err
	}
	var why string
	switch {
	case e.sidecar != nil && len(path.Base(e.Path)) > maxName && e.size() <= limits.FileBytes:
		why = "its own name leaves no room for a sidecar's"
		err = fmt.Errorf("the name %s leaves no room for a sidecar's; give --name at most %d bytes", e.Path, maxName)
	case p.isTaken(e.Path):
		if err := p.compareWithArchived(e); err != nil || e.Updates() {
			return err
		}
		why = "its own name was taken"
		err = fmt.Errorf("the name %s is taken; choose another with --name, or use --update if that file has grown", e.Path)
	case e.archivedSidecar != nil && !bytes.Equal(e.archivedSidecar, e.sidecar) && !onlyMapsColumns(e.archivedSidecar):
		why = "its own name was taken by the sidecar of a file that is missing"
		err = fmt.Errorf("%s was written for a file that is missing; remove it, or choose another name with --name", sidecar)
	default:
		p.taken[strings.ToLower(e.Path)] = true
		return nil
	}
	if p.opts.Name != "" || e.Renamed != "" {
		return err
	}
	data, err := e.content()
	if err != nil {
		return err
	}
	e.Path, e.Renamed = withDigest(e.Path, data), why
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
	archived, err := p.read(e.Path, limits.FileBytes)
	if err != nil {
		return err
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
		return fmt.Errorf("the archive has other defaults in %s than %s has; make them equal, or choose a folder with --into",
			e.Path, e.Origin)
	case archived != nil && p.opts.Update:
		e.archived, e.Data, e.onDisk = archived, data, nil
	}
	return nil
}

// read returns nil for a file that the archive does not have.
func (p *Plan) read(file string, limit int) ([]byte, error) {
	data, err := limits.ReadOrdinary(p.archive, file, limit)
	switch {
	case isAbsent(err):
		return nil, nil
	case errors.Is(err, limits.ErrNotOrdinary), errors.As(err, new(limits.TooLarge)):
		return nil, fmt.Errorf("%s is in the way, and is no result file; choose another name with --name", file)
	}
	return data, err
}

// loadWithEntries lays the writes over the archive. A source that is on disk is read where it lies.
func (p *Plan) loadWithEntries(ctx context.Context) (*schema.Archive, error) {
	layer := disk.NewLazy()
	for _, w := range slices.Concat(p.writes()) {
		var err error
		if w.from == nil {
			err = afero.WriteFile(layer, w.name, w.data, 0o666)
		} else {
			err = layer.Add(w.name, w.from.size(), func() (afero.File, error) { return afero.NewOsFs().Open(w.from.Origin) })
		}
		if err != nil {
			return nil, err
		}
	}
	both := afero.NewCopyOnWriteFs(p.archive, layer)
	if layout.ResultsDir(both) != p.results {
		return nil, errors.New("a folder named results would hide the files that lie beside it in this archive; choose another with --into")
	}
	return ingest.Load(ctx, both, p.opts.Load)
}
