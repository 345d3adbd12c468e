package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/bandwidth"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// resolve is the second stage: it applies sidecars and config to each file's runs,
// and then gathers what spans files.
func (l *loader) resolve() *schema.Archive {
	parallel.Each(l.entries, func(_ int, e *entry) { e.resolve() })
	hideHosts(l.outputs)
	archive := &schema.Archive{Config: l.config.Config, Views: l.config.Views, Targets: l.config.Targets}
	archive.Config.Uploads = path.Join(layout.ResultsDir(l.fsys), layout.Contributed)
	l.admitGuests(&archive.Config)
	var stacks []meta.Stack
	for _, e := range l.entries {
		stacks = append(stacks, e.stack)
		e.out.File.Encoding = e.Encoding
		if m := e.stack.Map(); cmp.Or(m.Columns, m.Tables, m.RowsAt) != nil {
			e.out.File.Mapped, e.Mapped = true, true
		}
		if file := e.out.File; file.Format != "" {
			archive.Files, archive.Runs = append(archive.Files, file), append(archive.Runs, file.Runs...)
		}
	}
	l.report(audit.Forms(l.outputs)...)
	l.report(audit.Reruns(l.outputs)...)
	keepApart(l.outputs)
	l.linkTelemetry()
	archive.Others = l.otherFiles()
	matchRemeasured(archive.Runs)
	archive.Machines = l.machines()
	for _, owner := range append(l.guests, l) {
		owner.estimator = bandwidth.New(&owner.config.Catalog, archive.Machines)
	}
	archive.Sizes = l.estimator.Sizes
	archive.Studies = l.studies()
	archive.Notes = l.readNotes(archive.Runs)
	for _, g := range l.guests {
		archive.Notes = append(archive.Notes, g.guestNotes(archive.Runs)...)
	}
	archive.Theme = l.readTheme()
	l.report(l.config.Review(stacks, l.outputs)...)
	return archive
}

func (e *entry) resolve() {
	out := e.out
	if out.File.Format == "" {
		return
	}
	if out.TextSize()+e.stack.TextSize()*int64(len(out.Drafts)) > limits.RunText {
		out.Refuse(fmt.Sprintf("with what they share counted for each, the text of the file's runs is %v", limits.TooLarge(limits.RunText)))
		return
	}
	for _, d := range out.Drafts {
		scrubAll(d.Notes) // The notes of sidecars keep their links.
		out.File.Runs = append(out.File.Runs, d.Run)
	}
	e.stack.Apply(out, e.owner.config)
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
func (l *loader) machines() (all []schema.Machine) {
	merged := map[string]*schema.Machine{}
	merge := func(stated []schema.Machine) {
		for _, own := range stated {
			m := merged[own.Name]
			if m == nil {
				m = new(own)
				m.Spec, merged[own.Name] = nil, m
			}
			for _, part := range own.Spec {
				if !slices.ContainsFunc(m.Spec, func(known schema.Detail) bool { return known.Name == part.Name }) {
					m.Spec = append(m.Spec, part)
				}
			}
		}
	}
	merge(l.config.Machines)
	for _, out := range l.outputs {
		merge(out.Machines)
	}
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		m := merged[name]
		if m.Devices = names.Installed(m.Spec); name != "" && (len(m.Spec) > 0 || m.BandwidthGBs+m.Price+m.PricePerHour > 0) {
			all = append(all, *m)
		}
	}
	return all
}
