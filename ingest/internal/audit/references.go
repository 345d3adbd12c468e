package audit

import (
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
)

// references resolves the ids by which runs refer to other runs. It indexes the archive
// on first use.
type references struct {
	drafts []*format.Draft
	byID   map[string]*format.Draft
	byKey  map[string][]*format.Draft
	byFile map[string]*format.Output
}

func (r *references) index() {
	if r.byID != nil {
		return
	}
	r.byID, r.byKey, r.byFile = map[string]*format.Draft{}, map[string][]*format.Draft{}, map[string]*format.Output{}
	for _, d := range r.drafts {
		r.byID[d.ID], r.byFile[d.From.ID] = d, d.From
		if d.OwnID != "" {
			r.byKey[d.Key] = append(r.byKey[d.Key], d)
		}
	}
}

// run resolves a reference made by the run from: by its key in the same file, by its id,
// also from the same folder, or by an own id that only one other file has.
func (r *references) run(from *format.Draft, target string) *format.Draft {
	r.index()
	for _, id := range []string{from.From.ID + "/" + target, target, folderOf(from) + target} {
		if d := r.byID[id]; d != nil {
			return d
		}
	}
	if named := r.byKey[target]; len(named) == 1 || (len(named) > 1 && named[0].Global) {
		return named[0]
	}
	return nil
}

// file resolves a reference to a file made by the run from.
func (r *references) file(from *format.Draft, target string) *format.Output {
	r.index()
	if out := r.byFile[target]; out != nil {
		return out
	}
	return r.byFile[folderOf(from)+target]
}

func folderOf(d *format.Draft) string { return d.From.ID[:strings.LastIndexByte(d.From.ID, '/')+1] }
