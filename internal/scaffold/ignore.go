package scaffold

import (
	"bytes"
	"errors"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/gitignore"
	"github.com/benchbook/benchbook/internal/limits"
)

// IgnoreSite appends the site's folder to the repository's .gitignore, and reports whether it did.
// A site that git ignores already needs no line, and one that it tracks is committed on purpose.
func IgnoreSite(repo *disk.Root, out string) (added bool, err error) {
	const file = ".gitignore"
	if rules := gitignore.New(repo.FS()); rules.Tracks(out) || rules.Excludes(out+"/index.html", false) {
		return false, nil
	}
	if info, err := repo.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return false, errors.New("git does not read it, as it is no ordinary file")
	}
	text, err := limits.ReadOrdinary(repo, file, limits.MetaBytes)
	if err != nil {
		return false, err
	}
	lines, err := execute("gitignore", values{Out: out})
	if err != nil {
		return false, err
	}
	lines = append([]byte("\n"), lines...) // The last line may lack its end.
	switch {
	case bytes.IndexByte(text, 0) >= 0:
		return false, errors.New("git does not read it, as it is not UTF-8")
	case bytes.Contains(text, []byte("\r\n")):
		lines = bytes.ReplaceAll(lines, []byte("\n"), []byte("\r\n"))
	}
	err = disk.Replace(repo, file, append(text, lines...))
	return err == nil, err
}
