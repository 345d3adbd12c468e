// Package ingest turns an archive folder into audited runs, in three stages: read
// each file, resolve its facts with sidecars and config, and audit the runs.
package ingest

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync"

	"github.com/spf13/afero"
	"golang.org/x/sync/semaphore"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/bandwidth"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/gitignore"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// Options adjusts Load. The zero value is ready to use.
type Options struct {
	// Progress is told how many of the result files have been read. Calls do
	// not overlap.
	Progress func(done, total int)
	// Cache saves reading files again, where they are loaded under several configs.
	Cache *Cache
}

// A loader reads one archive by its config: the top one, or a guest within it.
type loader struct {
	*shared
	guest
	config    *meta.Config
	estimator *bandwidth.Estimator
}

// shared is the state of one Load.
type shared struct {
	fsys      afero.Fs
	gitignore *gitignore.Rules
	cache     *Cache
	guests    []*loader
	// findings holds those that are not about a result file's content.
	findings []schema.Finding
	// entries holds the files in the order of their paths, and outputs the output of each.
	entries []*entry
	outputs []*format.Output
	// scanned marks the files whose text has been read, and so searched for credentials.
	scanned map[string]bool

	// memory limits the bytes on disk that are read at once. Packed files can be far
	// larger, so they also hold the unpacking lock.
	memory    *semaphore.Weighted
	unpacking sync.Mutex
}

// newLoader returns a loader that has read the config.
func newLoader(fsys afero.Fs, opts Options) *loader {
	l := &loader{shared: &shared{fsys: fsys, cache: opts.Cache, scanned: map[string]bool{}, memory: semaphore.NewWeighted(bytesInFlight)}}
	if _, staged := fsys.(interface{ Staged() }); !staged { // A commit takes all that is staged.
		l.gitignore = gitignore.New(afero.NewIOFS(fsys))
	}
	l.readConfig()
	return l
}

// Paths lists the files in which Load would look for results, without reading them.
func Paths(fsys afero.Fs) (paths []string, err error) {
	entries, err := newLoader(fsys, Options{}).listResults()
	for _, e := range entries {
		paths = append(paths, e.Path)
	}
	return paths, err
}

// Load reads and audits the archive at the root of fsys. What is wrong with its
// files comes back as findings, beside everything that is sound. The error is
// for an archive that cannot be listed, or a context that ends.
func Load(ctx context.Context, fsys afero.Fs, opts Options) (_ *schema.Archive, err error) {
	l := newLoader(fsys, opts)
	if l.entries, err = l.listResults(); err != nil {
		return nil, err
	}
	if err := l.readAll(ctx, opts.Progress); err != nil {
		return nil, err
	}
	archive := l.resolve()
	l.checkSources()
	if err := l.scanRest(ctx); err != nil {
		return nil, err
	}
	archive.Findings = l.audit()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	deriveMetrics(archive)
	scrubArchive(archive)
	return archive, nil
}

// audit is the third stage: it applies the rules about single runs, those across
// runs, and then the config's acceptances and levels. It returns all findings,
// errors first.
func (l *loader) audit() []schema.Finding {
	parallel.Each(l.entries, func(_ int, e *entry) {
		for _, d := range e.out.Drafts {
			if d.Bandwidth = e.owner.estimator.Of(d.Run); e.owner != l && !d.Bandwidth.Known() {
				d.Bandwidth = l.estimator.Of(d.Run) // A guest's own catalogue comes first.
			}
			// The findings about a test are those about the form that counts.
			if findings := audit.Run(e.out.Findings, d); !d.OtherForm {
				e.out.Findings = findings
			}
		}
	})
	findings := l.config.Judge(audit.Archive(l.outputs, l.findings), l.outputs)
	levels := []schema.Level{schema.Error, schema.Warning, schema.Note}
	slices.SortStableFunc(findings, func(a, b schema.Finding) int {
		return cmp.Or(slices.Index(levels, a.Level)-slices.Index(levels, b.Level), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return findings
}

func (l *loader) readConfig() {
	file := path.Join(l.dir, layout.Config)
	if l.config = new(meta.Config); !l.exists(file) {
		return
	}
	if text, ok := l.readMeta(file); ok {
		var findings []schema.Finding
		l.config, findings = meta.ReadConfig(file, text)
		l.report(findings...)
	}
}

func (l *loader) report(findings ...schema.Finding) { l.findings = append(l.findings, findings...) }
