package intake

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

// A Survey says what to read of a repository in place: what `add` would copy of it.
type Survey struct {
	// Sources holds the folders and documents at the top that have results, the fullest first.
	// It is "." if data files lie at the top, or if no folder has any.
	Sources []string
	// Ignore holds patterns for the files that would be read or published by mistake.
	Ignore []string
	// Accept holds the errors of copies and broken files, which `add` would refuse. Accepted, they
	// stay visible, and stop neither the site nor a stranger's pull request.
	Accept []Acceptance
}

// An Acceptance is about the findings of one rule in the file that a pattern fits.
type Acceptance struct {
	Rule schema.Rule
	Path string
}

// SurveyOf looks through all of a repository that git does not ignore. Found is false if it holds no results.
func SurveyOf(ctx context.Context, repo afero.Fs, opts ingest.Options) (s Survey, found bool, err error) {
	whole, err := suggest.WithConfig(repo, []byte(`sources: [".", notes]`)) // Listed, notes/ is a folder like any other.
	if err != nil {
		return s, false, err
	}
	archive, err := ingest.Load(ctx, whole, opts)
	if err != nil {
		return s, false, err
	}
	about, counts := subjects(repo, archive), map[string]int{}
	for file, subject := range about {
		if top, _, _ := strings.Cut(file, "/"); subject == inference {
			counts[top]++
		}
	}
	s.Sources = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	isFolder := func(name string) bool { ok, _ := afero.IsDir(repo, name); return ok }
	isData := func(name string) bool { return !isFolder(name) && !layout.IsDocument(name) }
	if slices.ContainsFunc(s.Sources, isData) || !slices.ContainsFunc(s.Sources, isFolder) {
		s.Sources = []string{"."}
		if counts[layout.Notes] > 0 {
			s.Sources = append(s.Sources, layout.Notes)
		}
	}
	read := func(file string) bool {
		return slices.ContainsFunc(s.Sources, func(source string) bool { return layout.Within(file, source) })
	}
	for file, subject := range about {
		if subject != inference && read(file) {
			s.Ignore = append(s.Ignore, onlyFile(file))
		}
	}
	refusals := []schema.Rule{schema.RuleDuplicate, schema.RuleUnreadable, schema.RuleSchema}
	for _, f := range archive.Findings {
		refused := f.Level == schema.Error && slices.Contains(refusals, f.Rule) && f.Cause != schema.CauseEncoding
		if refused && f.File != layout.Config && read(f.File) && !slices.Contains(s.Ignore, onlyFile(f.File)) {
			s.Accept = append(s.Accept, Acceptance{f.Rule, onlyFile(f.File)})
		}
	}
	s.Accept = lo.Uniq(s.Accept)
	if isFolder(layout.Theme) && counts[layout.Theme] == 0 {
		s.Ignore = append(s.Ignore, "/"+layout.Theme)
	}
	slices.Sort(s.Ignore)
	return s, len(counts) > 0, nil
}

// onlyFile returns the pattern that fits one file.
func onlyFile(file string) string { return "/" + pathmatch.Escape(file) }

// subjects says of each result file, table and JSON file what it is about. A meta.yaml that is not ours is unrelated.
func subjects(repo afero.Fs, archive *schema.Archive) map[string]subject {
	look := func(file string) subject {
		data, _ := limits.ReadOrdinary(repo, file, limits.FileBytes) // One that cannot be read cannot be mapped either.
		return subjectOf(data)
	}
	about := map[string]subject{}
	for _, f := range archive.Files {
		if about[f.Path] = inference; f.Format == plainTable && look(f.Path) == people {
			about[f.Path] = people
		}
	}
	for _, o := range archive.Others {
		if !mayBeMapped(o.Kind, o.Path) {
			continue
		}
		// Unrelated prose and data are left alone by suggest, and need no entry.
		if s := look(o.Path); s != unrelated || o.Kind == schema.FileTable {
			about[o.Path] = s
		}
	}
	for _, f := range archive.Findings {
		if path.Base(f.File) == layout.Defaults && f.Rule == schema.RuleSchema {
			about[f.File] = unrelated
		}
	}
	return about
}
