// Package suggest proposes the config that a loaded archive seems to need: path
// rules, aliases, column maps and patterns to ignore. Loading itself guesses nothing.
package suggest

import (
	"context"
	"path"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// A Suggestion is what to add to benchbook.yaml.
type Suggestion struct {
	rules     []rule
	aliases   []alias
	ignored   []ignorePattern
	questions []question
}

// A rule is an entry of `paths`.
type rule struct {
	match string
	facts []value
	// block has any other keys, as lines of YAML.
	block []string
	// evidence says which files it fits, and notes what the rule itself does not show.
	evidence string
	notes    []string
}

// An alias is an entry of `aliases`.
type alias struct{ field, from, to, evidence string }

// An ignorePattern is an entry of `ignore`.
type ignorePattern struct{ pattern, evidence string }

// Entries counts the rules, aliases and patterns to ignore.
func (s *Suggestion) Entries() int { return len(s.rules) + len(s.aliases) + len(s.ignored) }

// Questions counts the questions about what only the owner can know.
func (s *Suggestion) Questions() int { return len(s.questions) }

// analysis is the state of one Propose.
type analysis struct {
	Suggestion
	fsys    afero.Fs
	archive *schema.Archive
	config  *Config
	files   []*file
	// byFolder and sortedIDs index the files.
	byFolder  map[string][]*file
	sortedIDs []string
	// aboutTables holds the questions that the maps leave open.
	aboutTables []question
}

// Propose returns what the config lacks. The archive was loaded from fsys with
// that config, and is not changed.
func Propose(ctx context.Context, fsys afero.Fs, archive *schema.Archive, config *Config) (*Suggestion, error) {
	a := analyse(fsys, archive, config)
	// The runs that a new map gives need their models and machines too.
	maps := lo.Filter(a.rules, func(r rule, _ int) bool { return r.block != nil })
	if mapped, err := config.Merge(&Suggestion{rules: maps}); err == nil && len(maps) > 0 {
		if archive, err = loadWith(ctx, fsys, mapped); err != nil {
			return nil, err
		}
		open := a.aboutTables
		a = analyse(fsys, archive, mapped)
		a.rules, a.aboutTables = append(a.rules, maps...), open
	}
	a.questions = append(a.aboutTables, a.questions...)
	return a.without(config), nil
}

// loadWith loads the archive as it would be with another config.
func loadWith(ctx context.Context, fsys afero.Fs, config *Config) (*schema.Archive, error) {
	layer := afero.NewMemMapFs()
	if err := afero.WriteFile(layer, layout.Config, []byte(config.String()), 0o644); err != nil {
		return nil, err
	}
	return ingest.Load(ctx, afero.NewCopyOnWriteFs(fsys, layer), ingest.Options{})
}

func analyse(fsys afero.Fs, archive *schema.Archive, config *Config) *analysis {
	a := &analysis{fsys: fsys, archive: archive, config: config}
	for _, f := range archive.Files {
		if id := layout.ID(f.Path); len(f.Runs) > 0 {
			a.files = append(a.files, newFile(id, f.Runs))
		}
	}
	a.byFolder = lo.GroupBy(a.files, func(f *file) string { return path.Dir(f.id) })
	a.sortedIDs = slices.Sorted(slices.Values(lo.Map(a.files, func(f *file, _ int) string { return f.id })))
	// Each step reads what the earlier ones left of the paths, and sees the runs as their rules would make them.
	a.models()
	a.engines()
	a.backends()
	a.quants()
	a.dates()
	a.numbers()
	a.datasets()
	a.speculation()
	a.descriptions()
	a.sameMachines()
	a.gpus()
	a.computers()
	a.machinesOfFailures()
	a.exceptOverviews(a.variants)
	a.joinRules()
	a.describeRules()
	a.similarNames()
	a.telemetry()
	a.ignore(a.tables())
	a.askForIdentity()
	a.askForLengths()
	a.exceptOverviews(a.askAboutMachines)
	a.offerTargets()
	return a
}

// exceptOverviews runs a step without the mapped tables whose paths name no model. Their owner
// chose the names in them, and a README that repeats another's rows is no variant of it.
func (a *analysis) exceptOverviews(step func()) {
	all := a.files
	a.files = lo.Reject(all, func(f *file, _ int) bool {
		return f.runs[0].Source.Format == "table" && f.model == "" && a.config.maps(f.id)
	})
	step()
	a.files = all
}

// Helps reports, at little cost, whether an archive has findings of a kind that
// Propose often settles. Files that path rules describe already do not count.
func Helps(archive *schema.Archive) bool {
	const several = 3
	ruled := lo.FilterSliceToMap(archive.Runs, func(r *schema.Run) (string, bool, bool) {
		return r.Source.File, true, slices.ContainsFunc(schema.SetupFields(), func(fd schema.Field) bool { return fd.Fact(r).From == schema.FromPath })
	})
	files := map[string]bool{}
	for _, f := range archive.Findings {
		if f.Accepted == "" && !ruled[f.File] && (f.Rule == schema.RuleMissingIdentity || f.Rule == schema.RuleUnknownFormat && f.Level == schema.Error) {
			files[f.File] = true
		}
	}
	return len(files) >= several
}
