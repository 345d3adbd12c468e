// Package gitignore says which files of a folder git would leave out of a commit.
package gitignore

import (
	"io/fs"
	"path"
	"sync"

	"github.com/git-pkgs/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
)

// Rules are the .gitignore files of a folder and of those below it, and a repository's
// .git/info/exclude. Each is read when it is first needed. Nil Rules exclude nothing.
// They are not safe for concurrent use.
type Rules struct {
	fsys    fs.FS
	matcher *gitignore.Matcher
	// loaded holds the folders whose .gitignore the matcher has.
	loaded  map[string]bool
	tracked func() map[string]bool
}

// New returns the rules of a folder, which need not be a repository.
func New(fsys fs.FS) *Rules {
	r := &Rules{fsys: fsys, matcher: gitignore.New(""), loaded: map[string]bool{".": true}}
	r.tracked = sync.OnceValue(r.readIndex)
	r.add(".git/info/exclude", "")
	r.add(".gitignore", "")
	return r
}

// Excludes reports whether a file, or all of a folder, is left out. As in git, a file
// that is tracked already never is.
func (r *Rules) Excludes(name string, isDir bool) bool {
	if r == nil || name == "." {
		return false
	}
	r.load(path.Dir(name))
	return r.matcher.MatchPath(name, isDir) && !r.Tracks(name)
}

// Tracks reports whether the repository's index has a file, or any file of a folder.
func (r *Rules) Tracks(name string) bool { return r.tracked()[name] }

// load adds a folder's patterns after those of its parents, as the last one that fits wins.
func (r *Rules) load(dir string) {
	if !r.loaded[dir] {
		r.loaded[dir] = true
		r.load(path.Dir(dir))
		r.add(path.Join(dir, ".gitignore"), dir)
	}
}

func (r *Rules) add(file, dir string) {
	data, _ := limits.ReadOrdinary(afero.FromIOFS{FS: r.fsys}, file, limits.MetaBytes) // Git, too, goes on without one that it cannot read.
	if len(data) > 0 {
		r.matcher.AddPatterns(plain.Decode(data), dir)
	}
}

// readIndex lists the tracked files and their folders. Without an index, the patterns alone decide.
func (r *Rules) readIndex() map[string]bool {
	f, err := r.fsys.Open(".git/index")
	if err != nil {
		return nil
	}
	defer f.Close()
	var staged index.Index
	_ = index.NewDecoder(f).Decode(&staged) // The entries come before any extension that the decoder refuses.
	tracked := map[string]bool{".": true}
	for _, e := range staged.Entries {
		for name := e.Name; !tracked[name]; name = path.Dir(name) {
			tracked[name] = true
		}
	}
	return tracked
}
