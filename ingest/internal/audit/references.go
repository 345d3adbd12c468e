package audit

import (
	"cmp"
	"path"

	"github.com/benchbook/benchbook/ingest/internal/format"
)

// references resolves the ids by which runs refer to other runs. It indexes the archive
// on first use.
type references struct {
	drafts []*format.Draft
	byID   map[string]int
	byKey  map[string][]*format.Draft
	byFile map[string]*format.Output
}

// place returns a run's index among the drafts.
func (r *references) place(id string) (int, bool) {
	if r.byID == nil {
		r.byID, r.byKey, r.byFile = map[string]int{}, map[string][]*format.Draft{}, map[string]*format.Output{}
		for i, d := range r.drafts {
			r.byID[d.ID], r.byFile[d.From.ID] = i, d.From
			if d.OwnID != "" {
				r.byKey[d.Key] = append(r.byKey[d.Key], d)
			}
		}
	}
	i, ok := r.byID[id]
	return i, ok
}

// resolve returns the run, or else the file, that the run from refers to: by a key in the same file,
// by an id, also from the same folder, or by an own id that only one other file has.
func (r *references) resolve(from *format.Draft, target string) (*format.Draft, *format.Output) {
	folder, _ := path.Split(from.From.ID)
	for _, id := range []string{from.From.ID + "/" + target, target, folder + target} {
		if i, ok := r.place(id); ok {
			return r.drafts[i], nil
		}
	}
	if named := r.byKey[target]; len(named) == 1 || (len(named) > 1 && named[0].Global) {
		return named[0], nil
	}
	return nil, cmp.Or(r.byFile[target], r.byFile[folder+target])
}
