package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/layout"
)

const manifestHeader = "# benchbook wrote these files, and replaces this folder only while it holds no others.\n"

func writeManifest(site afero.Fs) error {
	var names []string
	err := walk(site, func(name string) error {
		names = append(names, name)
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(names)
	return afero.WriteFile(site, layout.SiteMarker, []byte(manifestHeader+strings.Join(names, "\n")+"\n"), 0o666)
}

// checkOwned fails at the first file that the folder's manifest does not list.
func (d *OutDir) checkOwned() error {
	info, err := d.fsys.Stat(d.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is a file; the site needs a folder", d.name)
	}
	site, err := OpenRoot(d.path)
	if err != nil {
		return err
	}
	defer site.Close()

	ours := map[string]bool{layout.SiteMarker: true}
	if manifest, err := afero.ReadFile(site, layout.SiteMarker); err == nil {
		for name := range strings.SplitSeq(string(manifest), "\n") {
			ours[name] = true
		}
	}
	return walk(site, func(name string) error {
		if base := path.Base(name); ours[name] || base == ".DS_Store" || base == "Thumbs.db" {
			return nil
		}
		return fmt.Errorf("%s holds %s, which benchbook did not write; a build replaces the whole folder, "+
			"so name another with --out, or move the file", d.name, name)
	})
}

// walk visits everything but folders, and follows no symlink.
func walk(fsys afero.Fs, visit func(name string) error) error {
	return fs.WalkDir(afero.NewIOFS(fsys), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return visit(name)
	})
}
