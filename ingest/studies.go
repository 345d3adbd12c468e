package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/schema"
)

// studies groups runs by the study that they name. A run that names none is in
// its file's study, if the file is one.
func (l *loader) studies() []*schema.Study {
	studies, arms := map[string]*schema.Study{}, map[[2]string]bool{}
	joined := make([]*schema.Study, len(l.outputs))
	for i, out := range l.outputs {
		for _, r := range out.File.Runs {
			if out.Study != nil {
				r.Study = cmp.Or(r.Study, out.ID)
			}
			if r.Study == "" {
				continue
			}
			title := r.Study
			if r.Study == out.ID {
				title = strings.TrimSuffix(path.Base(title), path.Ext(title))
			} else {
				r.Arm = cmp.Or(r.Arm, out.ID) // In a study of several files, a file whose runs name no arm is one.
			}
			study := cmp.Or(studies[r.Study], &schema.Study{ID: r.Study, Title: title})
			studies[r.Study], study.Runs, joined[i] = study, append(study.Runs, r), cmp.Or(joined[i], study)
			if key := [2]string{r.Study, r.Arm}; r.Arm != "" && !arms[key] {
				study.Arms, arms[key] = append(study.Arms, armOf(out, r.Arm)), true
			}
		}
		if study, own := joined[i], out.Study; study != nil && own != nil {
			study.Title, study.Baseline = cmp.Or(own.Title, study.Title), cmp.Or(study.Baseline, own.Baseline)
			study.Claims = append(study.Claims, own.Claims...)
			study.Details = append(study.Details, own.Details...)
			study.Notes = append(study.Notes, own.Notes...)
		}
	}
	l.titleStudies(joined, arms)
	return slices.SortedFunc(maps.Values(studies), func(a, b *schema.Study) int { return cmp.Compare(a.ID, b.ID) })
}

func armOf(out *format.Output, name string) *schema.Arm {
	if out.Study != nil {
		return out.Arm(name)
	}
	return &schema.Arm{Name: name, File: out.File.Path}
}

// titleStudies gives each file's study its stated title and baseline, and reports a baseline that is no arm.
func (l *loader) titleStudies(joined []*schema.Study, arms map[[2]string]bool) {
	var unmatched []schema.Finding
	for i, study := range joined {
		if title, _ := l.entries[i].stack.Get("title"); title != nil && study != nil {
			study.Title = title.Text()
		}
		switch baseline, file := l.entries[i].stack.Get("baseline"); {
		case baseline == nil || study == nil:
		case arms[[2]string{study.ID, baseline.Text()}]:
			study.Baseline = baseline.Text()
		default:
			message := fmt.Sprintf("the study %q has no arm %q", study.ID, baseline.Text())
			unmatched = append(unmatched, meta.Unmatched(file, baseline, message))
		}
	}
	// The files of a folder share its defaults, which are reported once.
	l.report(lo.UniqBy(unmatched, func(f schema.Finding) string { return fmt.Sprint(f) })...)
}
