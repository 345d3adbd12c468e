package ingest

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// resolve is the second stage: it applies sidecars and config to each file's runs,
// and then gathers what spans files.
func (l *loader) resolve(ctx context.Context, entries []entry, outputs []*format.Output) (*schema.Archive, error) {
	err := parallel.Do(ctx, len(outputs), nil, func(i int) error {
		l.resolveFile(entries[i], outputs[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	hideHosts(outputs)
	archive := &schema.Archive{Config: l.config.Config, Views: l.config.Views, Targets: l.config.Targets}
	archive.Config.Uploads = path.Join(layout.ResultsDir(l.fsys), layout.Contributed)
	l.admitGuests(&archive.Config, entries, outputs)
	stacks := make([]meta.Stack, len(entries))
	for i, out := range outputs {
		stacks[i] = entries[i].stack
		if m := stacks[i].Map(); cmp.Or(m.Columns, m.Tables, m.RowsAt) != nil {
			out.File.Mapped, l.others[i].Mapped = true, true
		}
		if out.File.Format != "" {
			archive.Files = append(archive.Files, out.File)
		}
		archive.Runs = append(archive.Runs, out.File.Runs...)
	}
	l.report(audit.Forms(outputs)...)
	l.report(audit.Reruns(outputs)...)
	keepApart(outputs)
	l.linkTelemetry(entries, outputs)
	archive.Others = l.otherFiles()
	matchRemeasured(archive.Runs)
	archive.Machines = machines(l.config, outputs)
	l.findLimits(archive)
	archive.Studies = l.studies(entries, outputs)
	archive.Notes = l.readNotes(func() *meta.Subjects { return meta.SubjectsOf(archive.Runs) })
	for _, g := range l.guests {
		archive.Notes = append(archive.Notes, g.notes(archive)...)
	}
	archive.Theme = l.readTheme()
	l.report(l.config.Review(append(stacks, l.metaRules), outputs)...)
	return archive, nil
}

func (l *loader) resolveFile(e entry, out *format.Output) {
	if out.File.Format == "" {
		return
	}
	if out.TextSize()+e.stack.TextSize()*int64(len(out.Drafts)) > limits.RunText {
		out.Refuse(fmt.Sprintf("with what they share counted for each, the text of the file's runs is %v", limits.TooLarge(limits.RunText)))
		return
	}
	for _, d := range out.Drafts {
		scrubAll(d.Notes) // The notes of sidecars keep their links.
	}
	config := l.config
	if e.guest != nil {
		config = e.guest.config
	}
	e.stack.Apply(out, config)
	for _, d := range out.Drafts {
		out.File.Runs = append(out.File.Runs, d.Run)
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
func machines(config *meta.Config, outputs []*format.Output) (all []schema.Machine) {
	inFiles := lo.FlatMap(outputs, func(out *format.Output, _ int) []schema.Machine { return out.Machines })
	for _, stated := range lo.GroupBy(slices.Concat(config.Machines, inFiles), func(m schema.Machine) string { return m.Name }) {
		m, parts := stated[0], lo.FlatMap(stated, func(m schema.Machine, _ int) []schema.Detail { return m.Spec })
		m.Spec = lo.UniqBy(parts, func(part schema.Detail) string { return part.Name })
		if m.Devices = names.Installed(m.Spec); m.Name != "" && (len(m.Spec) > 0 || m.BandwidthGBs+m.Price+m.PricePerHour > 0) {
			all = append(all, m)
		}
	}
	slices.SortFunc(all, func(a, b schema.Machine) int { return cmp.Compare(a.Name, b.Name) })
	return all
}
