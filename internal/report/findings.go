package report

import (
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Report is the findings about an archive, with what is needed to place them.
type Report struct {
	Findings    []schema.Finding
	Runs, Files int
	// Dir leads from the reader's folder, or from the repository's root, to the
	// archive. It has forward slashes.
	Dir string
	// Verbose lists every finding on a line of its own, and Brief gives fewer and shorter examples.
	Verbose, Brief, Colour bool
	// Focus, unless it is nil, picks the findings that are new. Text only counts
	// the other warnings and notes, and GitHub lists them last.
	Focus func(*schema.Finding) bool
}

// New returns the report about an archive.
func New(archive *schema.Archive, dir string) *Report {
	return &Report{Findings: archive.Findings, Runs: len(archive.Listed()), Files: len(archive.Files), Dir: dir}
}

// Counts is how many findings there are. Accepted ones count under no level.
type Counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
	Accepted int `json:"accepted"`
}

// open returns the findings that are not accepted.
func (r *Report) open() []*schema.Finding {
	return lo.Filter(lo.ToSlicePtr(r.Findings), func(f *schema.Finding, _ int) bool { return f.Accepted == "" })
}

// Counts counts the findings.
func (r *Report) Counts() Counts {
	open := r.open()
	count := lo.CountValuesBy(open, func(f *schema.Finding) schema.Level { return f.Level })
	return Counts{count[schema.Error], count[schema.Warning], count[schema.Note], len(r.Findings) - len(open)}
}

// Causes counts the causes of the findings of one level that are not accepted.
func (r *Report) Causes(level schema.Level) int {
	return len(schema.ByCause(lo.Filter(r.open(), func(f *schema.Finding, _ int) bool { return f.Level == level })))
}

func (r *Report) path(f *schema.Finding) string { return path.Join(r.Dir, f.File) }

// sentence is a finding's message, led by the run that it is about.
func sentence(f *schema.Finding) string {
	if f.Run == "" {
		return f.Message
	}
	return runKey(f) + ": " + f.Message
}

// runKey returns the part of the run's id that follows its file's name.
func runKey(f *schema.Finding) string {
	_, key, found := strings.Cut("/"+f.Run, "/"+path.Base(f.File)+"/")
	switch {
	case !found:
		return f.Run
	case key != "" && key[0] >= '0' && key[0] <= '9':
		return "run " + key
	}
	return key
}
