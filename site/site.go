// Package site builds the static comparison site of an archive. It is the last
// stage: it knows runs and findings, and no input format.
//
// The same archive gives the same bytes. Links are relative, so the site works
// from disk and under any path, and it asks no other host for anything.
package site

import (
	"cmp"
	"context"
	"io"
	"io/fs"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/export"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/pages"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/templates"
)

// Options adjusts a build. The zero value is ready to use.
type Options struct {
	// Progress, if set, is called after each piece of work, one call at a time.
	Progress func(done, total int)
}

// Summary describes a finished site.
type Summary struct {
	// Pages counts the HTML files, and Bytes the size of all files.
	Pages int
	Bytes int64
}

// Build writes the site of an archive into out, which should be empty and must
// allow writes from several goroutines. It first ranks the archive's runs, which
// sets Cohort and Rank of their metrics. After an error, out holds part of a site.
func Build(ctx context.Context, archive *schema.Archive, out afero.Fs, opts Options) (Summary, error) {
	o := &output{ctx: ctx, fs: out}
	jobs := plan(archive, o)
	err := parallel.Do(ctx, len(jobs), opts.Progress, func(i int) error { return jobs[i].Run() })
	return Summary{Pages: int(o.pages.Load()), Bytes: o.bytes.Load()}, err
}

// Above gzipAbove figures, about 10 MB of JSON, the downloads are compressed.
const gzipAbove = 40_000

// plan ranks an archive's runs, and returns the jobs that write its site to o.
func plan(archive *schema.Archive, o *output) []pages.Job {
	compare.Rank(archive.Runs)
	runs := archive.Listed()
	index := compare.NewIndex(runs)
	download := func(name string, write func(io.Writer, *schema.Archive) error) pages.Job {
		if lo.SumBy(archive.Runs, func(r *schema.Run) int { return len(r.Metrics) }) > gzipAbove {
			name += ".gz"
		}
		return pages.Job{Path: name, Run: func() error { return o.create(name, func(w io.Writer) error { return write(w, archive) }) }}
	}
	json, csv := download("data/runs.json", export.JSON), download("data/runs.csv", export.CSV)
	builder := pages.New(archive, index, []string{json.Path, csv.Path}, o.write)
	data := script.Data{Runs: runs, Index: index, Lacks: builder.Lacks, Detail: builder.Detail}
	jobs := []pages.Job{json, csv, {Path: "data", Run: func() error { return data.Write(o.write) }}}
	return append(append(jobs, builder.Jobs()...), pages.Job{Run: func() error { return assets(o.write) }})
}

// assets writes the files that are the same in every site.
func assets(write pages.Writer) error {
	files := templates.Assets()
	files[".nojekyll"] = nil // Without it, GitHub Pages would run Jekyll over the site.
	names, err := fs.Glob(schema.JSONSchemas(), "*.json")
	for _, name := range names {
		data, readErr := fs.ReadFile(schema.JSONSchemas(), name)
		files["schemas/"+name], err = data, cmp.Or(err, readErr)
	}
	for name, data := range files {
		err = cmp.Or(err, write(name, data))
	}
	return err
}
