// Package ingest turns an archive folder into audited runs. It walks the
// folder, gives each file to the reader of its format, applies sidecars and
// config, and runs the audit.
package ingest

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spf13/afero"
	"golang.org/x/sync/semaphore"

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

// bytesInFlight bounds the size of the files that are decoded at once, so that
// memory does not grow with the number of cores.
const bytesInFlight = 64 << 20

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
	outputs, err := l.readAll(ctx, entries, opts)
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

func (l *loader) readAll(ctx context.Context, entries []entry, opts Options) ([]*format.Output, error) {
	outputs := make([]*format.Output, len(entries))
	var (
		workers  sync.WaitGroup
		next     atomic.Int64
		room     = semaphore.NewWeighted(bytesInFlight)
		progress sync.Mutex
		done     int
	)
	// Workers outlive a file, so that each grows its stack once.
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			var buf bytes.Buffer
			for i := int(next.Add(1)) - 1; i < len(entries); i = int(next.Add(1)) - 1 {
				size := min(entries[i].size, bytesInFlight)
				if room.Acquire(ctx, size) != nil {
					return
				}
				outputs[i] = l.readResult(entries[i], &buf)
				room.Release(size)
				if opts.Progress != nil {
					progress.Lock()
					done++
					opts.Progress(done, len(entries))
					progress.Unlock()
				}
			}
		})
	}
	workers.Wait()
	return outputs, ctx.Err()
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

// matchRemeasured lets a run that repeats another's measured lengths share its
// cohort, which has those lengths rounded.
func matchRemeasured(runs []*schema.Run) {
	again := map[string][]*schema.Workload{}
	for _, r := range runs {
		if r.Remeasures != "" {
			again[r.Remeasures] = append(again[r.Remeasures], &r.Workload)
		}
	}
	equal := func(a, b *int) bool { return a != nil && b != nil && *a == *b }
	for _, old := range runs {
		for _, w := range again[old.ID] {
			if old.Workload.Measured && equal(w.InputTokens, old.Workload.InputTokens) && equal(w.OutputTokens, old.Workload.OutputTokens) {
				w.Measured = true
			}
		}
	}
}

// machines merges the specifications that the config and the files give. The
// config wins, and then the file that comes first.
func machines(config *meta.Config, outputs []*format.Output) []schema.Machine {
	var all []schema.Machine
	index := map[string]int{}
	add := func(from []schema.Machine) {
		for _, m := range from {
			i, ok := index[m.Name]
			if !ok {
				i, index[m.Name] = len(all), len(all)
				all = append(all, schema.Machine{Name: m.Name})
			}
			for _, part := range m.Spec {
				if !slices.ContainsFunc(all[i].Spec, func(d schema.Detail) bool { return d.Name == part.Name }) {
					all[i].Spec = append(all[i].Spec, part)
				}
			}
		}
	}
	add(config.Machines)
	for _, out := range outputs {
		add(out.Machines)
	}
	slices.SortFunc(all, func(a, b schema.Machine) int { return cmp.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(all, func(m schema.Machine) bool { return m.Name == "" || len(m.Spec) == 0 })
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
