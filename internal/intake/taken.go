package intake

import (
	"path"
	"strings"

	"github.com/spf13/afero"
)

// takenNames is the set of file names in use. It ignores case, so that the
// archive can be cloned on every system.
type takenNames struct {
	archive afero.Fs
	listed  map[string]bool
	taken   map[string]bool
}

func (r *takenNames) isTaken(file string) bool {
	if dir := path.Dir(file); !r.listed[dir] {
		r.listed[dir] = true
		infos, _ := afero.ReadDir(r.archive, dir) // A folder that is not there yet holds none.
		for _, info := range infos {
			r.take(path.Join(dir, info.Name()))
		}
	}
	return r.taken[strings.ToLower(file)]
}

func (r *takenNames) take(file string) { r.taken[strings.ToLower(file)] = true }
