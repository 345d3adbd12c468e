// Package suggest proposes the config that a loaded archive needs: maps for its tables, and
// rules for the facts in its paths. An entry rests on an unambiguous name, on arithmetic or
// on the owner's answer. What has none of these grounds is asked. Only an answer overrules a file:
// other rules of facts have `override: false`.
package suggest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// A Suggestion is a config that has been tried on its archive, and what is still open.
type Suggestion struct {
	// Questions has the few most useful of those that are open, in that order.
	Questions []Question
	open      []Question

	fsys  afero.Fs
	cache *ingest.Cache
	// original is the config's file. Config and archive are what the edits make of it, and added has those alone.
	original      []byte
	config, added *yamltext.Document
	archive       *schema.Archive
	// sampled holds the sheets of each file that has been looked into.
	sampled map[string][]*sheet
}

// analysis is the state of one pass over a suggestion's archive.
type analysis struct {
	*Suggestion
	// files has all files, and results those with runs.
	files, results []*file
	// shared counts the folders that hold all results.
	shared int
	// unpacking keeps all but one packed file out of memory, as each may be large.
	unpacking sync.Mutex
}

func (s *Suggestion) analyse() *analysis {
	a := &analysis{Suggestion: s}
	for _, result := range s.archive.Files {
		f := a.addFile(result.Path)
		f.runs, f.encoding = result.Runs, result.Encoding
		if f.unmapped = result.Format == "table" && !result.Mapped; f.runs != nil {
			a.results = append(a.results, f)
		}
	}
	for _, o := range s.archive.Others {
		f := a.addFile(o.Path)
		f.encoding = o.Encoding
		f.unmapped = !o.Mapped && (o.Kind == schema.FileTable || o.Kind == schema.FileData || o.Kind == schema.FileText && f.isDocument())
	}
	if common := layout.CommonFolder(ids(a.results)); common != "." {
		a.shared = strings.Count(common, "/") + 1
	}
	return a
}

func (a *analysis) addFile(name string) *file {
	a.files = append(a.files, newFile(name, a.archive.Config.ID(name)))
	return a.files[len(a.files)-1]
}

// Propose returns what the config of the archive in fsys lacks. The archive was loaded from
// there, and neither is changed. The cache is the one that it was loaded with, or nil.
func Propose(ctx context.Context, fsys afero.Fs, archive *schema.Archive, cache *ingest.Cache) (*Suggestion, error) {
	original, err := afero.ReadFile(fsys, layout.Config)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	config, err := yamltext.Parse(string(plain.Decode(original)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", layout.Config, err)
	}
	s := &Suggestion{fsys: fsys, cache: cache, original: original, config: config, archive: archive, sampled: map[string][]*sheet{}}
	s.added, _ = yamltext.Parse("")
	return s, s.propose(ctx)
}

// Each stage proposes rules, and needs the runs that the one before makes readable.
var stages = []func(*analysis) []rule{(*analysis).encodings, (*analysis).data, (*analysis).paths, (*analysis).documents}

// maxPasses bounds how often the stages are repeated.
const maxPasses = 3

// propose repeats the stages until they add nothing, so that a second suggestion is empty.
func (s *Suggestion) propose(ctx context.Context) error {
	var tried *yamltext.Document
	for pass := 0; pass < maxPasses && tried != s.config; pass++ {
		tried, s.open = s.config, nil
		for _, stage := range stages {
			if err := s.adopt(ctx, stage(s.analyse())); err != nil {
				return err
			}
		}
	}
	s.analyse().askAboutRuns()
	slices.SortStableFunc(s.open, func(a, b Question) int { return b.weight - a.weight })
	s.Questions = s.open[:min(len(s.open), maxQuestions)]
	return nil
}

// Apply loads the archive in fsys as it would be with the suggestions in its config. Nothing is written.
func Apply(ctx context.Context, fsys afero.Fs, opts ingest.Options) (*schema.Archive, error) {
	archive, err := ingest.Load(ctx, fsys, opts)
	if err != nil || slices.ContainsFunc(archive.Findings, BreaksConfig) {
		return archive, err
	}
	s, err := Propose(ctx, fsys, archive, opts.Cache)
	if err != nil {
		return nil, err
	}
	return s.archive, nil
}

// BreaksConfig reports a finding that must be corrected before anything is suggested.
func BreaksConfig(f schema.Finding) bool { return f.File == layout.Config && f.Blocks() }

// WithConfig returns an archive as it would be with that config. Nothing is written.
func WithConfig(fsys afero.Fs, config []byte) (afero.Fs, error) {
	layer := afero.NewMemMapFs()
	return afero.NewCopyOnWriteFs(fsys, layer), afero.WriteFile(layer, layout.Config, config, 0o644)
}

// Entries returns the new entries as YAML, or "" if there are none.
func (s *Suggestion) Entries() string { return s.added.String() }

// A config of up to readableLines, without the owner's comments, is read as a whole. Questions that would make
// it longer are left to the terminal, but for the first few.
const readableLines, fewQuestions = 40, 2

// Config returns the whole new config, with the questions as comments, in the encoding
// of the old. Changed reports whether it differs from that.
func (s *Suggestion) Config() (data []byte, changed bool, err error) {
	var comments []string
	for i, q := range s.Questions {
		if i < fewQuestions || s.config.Len()+len(comments)+len(q.Comment()) <= readableLines {
			comments = append(comments, q.Comment()...)
		}
	}
	data, err = plain.EncodeLike(s.original, []byte(s.config.WithComments(questionMark, comments)))
	return data, !slices.Equal(data, s.original), err
}

// Helps reports, at little cost, whether an archive has findings of a kind that
// Propose often settles. Files that path rules describe already do not count.
func Helps(archive *schema.Archive) bool {
	const several = 3
	ruled, open := map[string]bool{}, map[string]bool{}
	for _, r := range archive.Runs {
		ruled[r.Source.File] = slices.ContainsFunc(r.Stated, func(s schema.Statement) bool { return s.From == schema.FromPath })
	}
	for _, f := range archive.Findings {
		settled := f.Rule == schema.RuleMissingIdentity || f.Rule == schema.RuleUnknownFormat && f.Level != schema.Note
		if settled && f.Accepted == "" && !ruled[f.File] {
			open[f.File] = true
		}
	}
	return len(open) >= several
}
