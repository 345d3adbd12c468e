package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
)

// Paths of the pages that every site has.
const (
	homePath     = "index.html"
	machinesPath = "hardware/index.html"
	modelsPath   = "models/index.html"
	studiesPath  = "studies/index.html"
	explorePath  = "explore.html"
	comparePath  = "compare.html"
	auditPath    = "audit.html"
	gapsPath     = "gaps.html"
	methodPath   = "method.html"
)

// A Writer stores one file of the site. It must not keep data.
type Writer func(path string, data []byte) error

// A Job writes one page with the files beside it, or other files.
type Job struct {
	// Path is the page or file. It is empty for a quick job whose files have no common name.
	Path string
	Run  func() error
}

// Owners returns the paths that the job which writes a file may have: the file's
// own, and then those of the pages that it may lie beside.
func Owners(file string) []string {
	owners := []string{file}
	for i := len(file) - 1; i > 0 && file[i] != '/'; i-- {
		if file[i] == '_' {
			owners = append(owners, file[:i]+".html")
		}
	}
	return owners
}

// Jobs returns the work that writes every page, the longest first. The jobs may
// run in any order, and at once.
func (b *Builder) Jobs() []Job {
	var jobs []Job
	add := func(path string, build func(*page)) {
		jobs = append(jobs, Job{path, func() error {
			p := newPage(b, path)
			build(p)
			return p.err
		}})
	}
	add(homePath, (*page).home)
	add(auditPath, (*page).audit)
	add(gapsPath, (*page).gaps)
	add(machinesPath, (*page).machineIndex)
	add(modelsPath, (*page).modelIndex)
	add(studiesPath, (*page).studyIndex)
	add(explorePath, (*page).explore)
	add(comparePath, (*page).compare)
	add(methodPath, (*page).method)
	if b.archive.Config.Repository.URL != "" {
		add(contributePath, (*page).contribute)
	}
	for _, s := range b.machines {
		add(s.path, func(p *page) { p.machine(s) })
	}
	for _, s := range b.models {
		add(s.path, func(p *page) { p.model(s) })
	}
	// A table may name a card where its JSON names the whole machine. Such addresses stay valid.
	listed := lo.KeyBy(jobs, func(j Job) string { return j.Path })
	for _, by := range []*side{byMachine, byModel} {
		for _, s := range subjects(b.forms, nil, by) {
			if !lo.HasKey(listed, s.path) {
				add(s.path, func(p *page) { p.formSubject(s, by) })
			}
		}
	}
	for _, s := range b.archive.Studies {
		add(layout.StudyURL(s.ID), func(p *page) { p.study(s) })
	}
	for _, r := range slices.Concat(b.archive.Runs, b.forms) {
		add(b.runPaths[r], func(p *page) { p.run(b.runs[r.ID]) })
	}
	paths := lo.Map(jobs, func(j Job, _ int) string { return j.Path })
	b.paths = lo.Keyify(paths)
	add("404.html", (*page).notFound)
	add("", (*page).themeFiles)
	if b.archive.Config.BaseURL != "" {
		add(feedPath, (*page).feed)
		add("", func(p *page) { p.sitemap(paths) })
	}
	return jobs
}
