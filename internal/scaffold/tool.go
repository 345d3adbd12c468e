package scaffold

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/secret"
)

// A Tool says where a repository's hook and workflows get benchbook. Its zero
// value says that this is not known.
type Tool struct{ URL, Revision string }

// Unpinned is the revision of a Tool that names none.
const Unpinned = "HEAD"

var (
	// host matches up to the path of https://user@host/path and of user@host:path.
	host     = regexp.MustCompile(`^([a-z+]+://[^/]*|[^/\\:]{2,}:)`)
	revision = regexp.MustCompile(`^\w[\w./+-]*$`)
)

// ParseTool reads URL or URL@REVISION. A local path is made absolute.
func ParseTool(spec string) (Tool, error) {
	t, start := Tool{spec, Unpinned}, len(host.FindString(spec))
	if i := strings.LastIndexByte(spec, '@'); i >= start {
		t = Tool{spec[:i], spec[i+1:]}
	}
	switch {
	case len(secret.Scan([]byte(spec))) > 0:
		return Tool{}, errors.New("the address holds a credential, which would be committed")
	case t.URL == "" || t.URL[0] == '-' || strings.Contains(t.URL, "${{") || plain.Line(t.URL) != t.URL:
		return Tool{}, errors.New("expected a git URL, then @ and a tag or commit")
	case !revision.MatchString(t.Revision):
		return Tool{}, errors.New("expected a tag, a commit or a branch after the @")
	case start > 0:
		return t, nil
	}
	var err error
	t.URL, err = filepath.Abs(t.URL)
	return t, err
}

// Local reports whether only this machine can reach the tool's repository.
func (t Tool) Local() bool { return strings.HasPrefix(t.URL, "file:") || filepath.IsAbs(t.URL) }
