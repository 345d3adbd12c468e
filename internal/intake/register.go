package intake

import (
	"path"
	"strings"

	"github.com/spf13/afero"
)

// A register knows the names that are taken. It ignores case, so that the
// archive can be cloned on every system.
type register struct {
	archive afero.Fs
	listed  map[string]bool
	taken   map[string]bool
}

func (r *register) isTaken(file string) bool {
	if dir := path.Dir(file); !r.listed[dir] {
		r.listed[dir] = true
		infos, _ := afero.ReadDir(r.archive, dir) // A folder that is not there yet holds none.
		for _, info := range infos {
			r.take(path.Join(dir, info.Name()))
		}
	}
	return r.taken[strings.ToLower(file)]
}

func (r *register) take(file string) { r.taken[strings.ToLower(file)] = true }
