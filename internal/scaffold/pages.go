package scaffold

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"regexp"

	"github.com/benchbook/benchbook/internal/layout"
)

// Pages describes the GitHub Pages site that a repository has already. Ours goes into
// Subfolder of it, and never in its place. The zero value stands for none.
type Pages struct {
	// Folder is "docs" or "." for a site that GitHub publishes from the branch as it is.
	Folder string
	// Publisher names what else publishes it, such as a workflow, and Built the folder that this uploads.
	Publisher, Built string
	Subfolder        string
}

const (
	// PagesBranch is the Publisher of a site that no workflow deploys.
	PagesBranch   = "the branch gh-pages"
	unknownFolder = "YOUR-BUILT-SITE"
)

var (
	deploysPages = regexp.MustCompile(`deploy-pages|upload-pages-artifact|gh-pages|github-pages|gh-deploy|ghp-import`)
	// uploaded finds the folder that the usual actions publish.
	uploaded = regexp.MustCompile(`(?:upload-pages-artifact|gh-pages|github-pages)\S*\s` +
		`(?:[^-]|\S-)*?\b(?:path|publish_dir|folder):[ \t]*["']?([\w./-]+)`)
)

// findPages looks for a site in the workflows, then on the branch gh-pages, in docs/ and at the root.
func findPages(repo fs.FS, pagesBranch bool) (p Pages) {
	workflows, _ := fs.Glob(repo, workflowDir+"/*.y*ml") // The pattern is valid.
	for _, file := range workflows {
		if text, _ := fs.ReadFile(repo, file); p.Publisher == "" && deploysPages.Match(text) && !isOurs(text) {
			p.Publisher, p.Built = file, unknownFolder
			if m := uploaded.FindSubmatch(text); m != nil {
				p.Built = path.Clean(string(m[1]))
			} else if bytes.Contains(text, []byte("upload-pages-artifact")) && !bytes.Contains(text, []byte("path:")) {
				p.Built = "_site" // That action's default.
			}
		}
	}
	switch {
	case p.Publisher != "":
	case pagesBranch:
		p.Publisher, p.Built = PagesBranch, unknownFolder
	case isSite(repo, "docs") && !layout.Has(repo, ".", "mkdocs.yml", "docs/conf.py"): // Those are sources, which GitHub does not build.
		p.Folder = "docs"
	case isSite(repo, "."):
		p.Folder = "."
	default:
		return p
	}
	p.Subfolder = "benchmarks"
	if taken, _ := fs.Glob(repo, path.Join(cmp.Or(p.Folder, "docs"), p.Subfolder+"*")); taken != nil {
		p.Subfolder = "benchbook"
	}
	return p
}

func isSite(repo fs.FS, dir string) bool {
	return layout.Has(repo, dir, "index.html", "index.md", "_config.yml", ".nojekyll", "CNAME")
}

const workflowDir = ".github/workflows"

// isOurs recognises a workflow that init wrote.
func isOurs(workflow []byte) bool {
	return bytes.Contains(workflow, []byte("benchbook validate --archive"))
}

// workflowPath returns the place for one of our workflows, beside any of the owner's that has its name.
func workflowPath(repo fs.FS, name string) string {
	if text, err := fs.ReadFile(repo, path.Join(workflowDir, name)); err == nil && !isOurs(text) {
		name = "benchbook-" + name
	}
	return path.Join(workflowDir, name)
}
