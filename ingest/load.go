// Package ingest turns an archive folder into audited runs. It walks the
// folder, gives each file to the reader of its format, applies sidecars and
// config, and runs the audit.
package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// Options adjusts Load. The zero value is ready to use.
type Options struct {
	// Progress is told how many of the result files have been read. Calls do
	// not overlap.
	Progress func(done, total int)
}

// A loader is the state of one Load.
type loader struct {
	fsys   afero.Fs
	config *meta.Config
	// findings holds those that are not about a result file's content.
	findings []schema.Finding
}

// Load reads and audits the archive at the root of fsys. What is wrong with its
// files comes back as findings, beside everything that is sound. The error is
// for an archive that cannot be listed, or a context that ends.
func Load(ctx context.Context, fsys afero.Fs, opts Options) (*schema.Archive, error) {
	l := &loader{fsys: fsys, config: new(meta.Config)}
	l.readConfig()
	entries, err := l.listResults()
	if err != nil {
		return nil, err
	}
	outputs, err := l.readResults(ctx, entries, opts.Progress)
	if err != nil {
		return nil, err
	}

	archive := &schema.Archive{Config: l.config.Config}
	var drafts []*format.Draft
	for _, out := range outputs {
		if out.File.Format != "" {
			archive.Files = append(archive.Files, out.File)
		}
		archive.Runs = append(archive.Runs, out.File.Runs...)
		drafts = append(drafts, out.Drafts...)
		l.findings = append(l.findings, out.Findings...)
	}
	matchRemeasured(archive.Runs)
	archive.Machines = machines(l.config, outputs)
	archive.Studies = l.studies(entries, outputs)
	l.readNotes(archive)

	archive.Findings = l.config.Judge(audit.Archive(drafts, l.findings), audit.Narrow)
	sortFindings(archive.Findings)
	return archive, ctx.Err()
}

func (l *loader) readConfig() {
	if _, err := lstat(l.fsys, layout.Config); err != nil {
		return
	}
	if text, ok := l.readMeta(layout.Config); ok {
		var findings []schema.Finding
		l.config, findings = meta.ReadConfig(text)
		l.findings = append(l.findings, findings...)
	}
}

func sortFindings(findings []schema.Finding) {
	weight := func(f *schema.Finding) int {
		return slices.Index([]schema.Level{schema.Error, schema.Warning, schema.Note}, f.Level)
	}
	// Findings are large, so their places are sorted and they are moved once.
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &findings[i], &findings[j]
		if a.Level != b.Level {
			return weight(a) - weight(b)
		}
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, i-j)
	})
	unsorted := slices.Clone(findings)
	for to, from := range order {
		findings[to] = unsorted[from]
	}
}
