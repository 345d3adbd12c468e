package ingest

import (
	"cmp"
	"fmt"
	"path"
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
	for i, study := range joined {
		if study != nil {
			l.stateStudy(study, entries[i].stack, b.arms)
		}
	}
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

func (l *loader) stateStudy(study *schema.Study, stack meta.Stack, arms map[[2]string]*schema.Arm) {
	if title, _ := stack.Get("title"); title != nil {
		study.Title = title.Text()
	}
	baseline, file := stack.Get("baseline")
	switch {
	case baseline == nil:
	case arms[[2]string{study.ID, baseline.Text()}] != nil:
		study.Baseline = baseline.Text()
	default:
		f := meta.Unmatched(file, baseline, fmt.Sprintf("the study %q has no arm %q", study.ID, baseline.Text()))
		if n := len(l.findings); n == 0 || l.findings[n-1].Message != f.Message {
			l.findings = append(l.findings, f)
		}
	}
}
