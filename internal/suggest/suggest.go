// Package suggest proposes the config that a loaded archive seems to need: path
// rules, aliases, column maps and patterns to ignore. Loading itself guesses nothing.
package suggest

import (
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// A Suggestion is what to add to benchbook.yaml.
type Suggestion struct {
	Rules   []Rule
	Aliases []Alias
	Ignore  []Ignore
	// Questions are about what only the owner can know.
	Questions []string
}

// A Rule is an entry of `paths`.
type Rule struct {
	Match string
	// Facts has its other keys as YAML, one line each, and Block those that need
	// several lines.
	Facts, Block []string
	Evidence     string
}

// An Alias is an entry of `aliases`.
type Alias struct {
	Field, From, To string
}

// An Ignore is an entry of `ignore`.
type Ignore struct {
	Pattern, Evidence string
}

// Entries counts the rules, aliases and patterns.
func (s *Suggestion) Entries() int { return len(s.Rules) + len(s.Aliases) + len(s.Ignore) }

// A file is a result file, with its runs as they would be under the rules so far.
type file struct {
	id    string
	parts []string
	runs  []*schema.Run
	// unread is parts, with all that was recognised in them blanked.
	unread []string
	// model is the text of the path that names the model, if any.
	model string
}

func (f *file) name() string { return f.parts[len(f.parts)-1] }

// analysis is the state of one Propose.
type analysis struct {
	Suggestion
	fsys    afero.Fs
	archive *schema.Archive
	config  *Config
	files   []*file
}

// Propose returns what the config lacks. The archive was loaded from fsys with
// that config, and is not changed.
func Propose(fsys afero.Fs, archive *schema.Archive, config *Config) *Suggestion {
	a := &analysis{fsys: fsys, archive: archive, config: config}
	for _, f := range archive.Files {
		if id := layout.ID(f.Path); len(f.Runs) > 0 && !config.maps(id) {
			a.files = append(a.files, newFile(id, f.Runs))
		}
	}
	a.models()
	a.engines()
	a.backends()
	a.quants()
	a.dates()
	a.numbers()
	a.datasets()
	a.speculation()
	a.machines()
	a.variants()
	a.mergeRules()
	a.similarNames()
	a.telemetry()
	a.ignore(a.tables())
	a.askForIdentity()
	return a.without(config)
}

func newFile(id string, runs []*schema.Run) *file {
	f := &file{id: id, parts: strings.Split(id, "/")}
	f.unread = slices.Clone(f.parts)
	f.unread[len(f.parts)-1] = stem(f.name())
	for _, r := range runs {
		own := *r
		own.Settings, own.Stated = slices.Clone(r.Settings), slices.Clone(r.Stated)
		f.runs = append(f.runs, &own)
	}
	return f
}

// stem returns a file's name without its extension, and that of its compression.
func stem(name string) string {
	name = strings.TrimSuffix(name, ".gz")
	return strings.TrimSuffix(name, path.Ext(name))
}

// Helps reports, at little cost, whether an archive has findings of a kind that
// Propose often settles.
func Helps(findings []schema.Finding) bool {
	const several = 3
	files := map[string]bool{}
	for _, f := range findings {
		if f.Accepted == "" && (f.Rule == schema.RuleMissingIdentity || f.Rule == schema.RuleUnknownFormat && f.Level == schema.Error) {
			if files[f.File] = true; len(files) >= several {
				return true
			}
		}
	}
	return false
}
