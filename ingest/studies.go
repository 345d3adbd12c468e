package ingest

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/schema"
)

// studyBuilder gathers studies across files.
type studyBuilder struct {
	all  []*schema.Study
	byID map[string]*schema.Study
	arms map[[2]string]*schema.Arm
}

// studies groups runs by the study that they name. A run that names none is in
// its file's study, if the file is one.
func (l *loader) studies(entries []entry, outputs []*format.Output) []*schema.Study {
	b := studyBuilder{byID: map[string]*schema.Study{}, arms: map[[2]string]*schema.Arm{}}
	joined := make([]*schema.Study, len(outputs))
	for i, out := range outputs {
		for _, r := range out.File.Runs {
			if out.Study != nil {
				r.Study = cmp.Or(r.Study, out.ID)
			}
			if r.Study != "" {
				joined[i] = cmp.Or(joined[i], b.study(r.Study, out))
				b.add(r, out)
			}
		}
		if study, own := joined[i], out.Study; study != nil && own != nil {
			study.Title, study.Baseline = cmp.Or(own.Title, study.Title), cmp.Or(study.Baseline, own.Baseline)
			study.Claims = append(study.Claims, own.Claims...)
			study.Details = append(study.Details, own.Details...)
			study.Notes = append(study.Notes, own.Notes...)
		}
	}
	var unmatched []schema.Finding
	for i, study := range joined {
		if study != nil {
			unmatched = append(unmatched, b.applySidecars(study, entries[i].stack)...)
		}
	}
	// The files of a folder share its defaults, which are reported once.
	l.findings = append(l.findings, slices.CompactFunc(unmatched, func(a, b schema.Finding) bool { return reflect.DeepEqual(a, b) })...)
	slices.SortFunc(b.all, func(a, b *schema.Study) int { return cmp.Compare(a.ID, b.ID) })
	return b.all
}

func (b *studyBuilder) study(id string, out *format.Output) *schema.Study {
	if b.byID[id] == nil {
		study := &schema.Study{ID: id, Title: id}
		if id == out.ID {
			study.Title = strings.TrimSuffix(path.Base(id), path.Ext(id))
		}
		b.all, b.byID[id] = append(b.all, study), study
	}
	return b.byID[id]
}

// add puts a run in its study. In a study of several files, a file whose runs
// name no arm is one.
func (b *studyBuilder) add(r *schema.Run, out *format.Output) {
	study := b.study(r.Study, out)
	study.Runs = append(study.Runs, r)
	if r.Study != out.ID {
		r.Arm = cmp.Or(r.Arm, out.ID)
	}
	key := [2]string{r.Study, r.Arm}
	if r.Arm == "" || b.arms[key] != nil {
		return
	}
	arm := &schema.Arm{Name: r.Arm, File: out.File.Path}
	if out.Study != nil {
		arm = out.Arm(r.Arm)
	}
	study.Arms, b.arms[key] = append(study.Arms, arm), arm
}

// applySidecars sets a study's title and baseline, and reports a baseline that is no arm.
func (b *studyBuilder) applySidecars(study *schema.Study, stack meta.Stack) []schema.Finding {
	if title, _ := stack.Get("title"); title != nil {
		study.Title = title.Text()
	}
	baseline, file := stack.Get("baseline")
	switch {
	case baseline == nil:
	case b.arms[[2]string{study.ID, baseline.Text()}] != nil:
		study.Baseline = baseline.Text()
	default:
		return []schema.Finding{meta.Unmatched(file, baseline, fmt.Sprintf("the study %q has no arm %q", study.ID, baseline.Text()))}
	}
	return nil
}
