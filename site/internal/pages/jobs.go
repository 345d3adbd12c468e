package pages

import (
	"bytes"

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

// A Job writes one page with its continuations, or another file. Buf is scratch
// space, which one goroutine can pass to job after job.
type Job func(buf *bytes.Buffer, write Writer) error

// Jobs returns the work that writes every page, the longest first. The jobs may
// run in any order, and at once.
func (b *Builder) Jobs() []Job {
	var jobs []Job
	var paths []string
	add := func(path string, build func(*page)) {
		paths = append(paths, path)
		jobs = append(jobs, func(buf *bytes.Buffer, write Writer) error {
			p := newPage(b, path, buf, write)
			build(p)
			return p.err
		})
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
	for _, s := range b.machines {
		add(s.path, func(p *page) { p.machine(s) })
	}
	for _, s := range b.models {
		add(s.path, func(p *page) { p.model(s) })
	}
	for _, s := range b.archive.Studies {
		add(layout.StudyURL(s.ID), func(p *page) { p.study(s) })
	}
	for _, r := range b.archive.Runs {
		rec := b.runs[r.ID]
		add(rec.path, func(p *page) { p.run(rec) })
	}
	for _, r := range b.forms {
		rec := b.runs[r.ID]
		add(rec.path, func(p *page) { p.otherForm(rec) })
	}
	if len(b.notes) > 0 || b.archive.Theme.Footer.Path != "" {
		for _, path := range paths {
			b.paths[path] = true
		}
	}
	jobs = append(jobs, b.notFound, b.themeFiles)
	if b.archive.Config.BaseURL != "" {
		jobs = append(jobs, b.feed, func(buf *bytes.Buffer, write Writer) error { return b.sitemap(paths, buf, write) })
	}
	return jobs
}
