// Package site builds the static comparison site of an archive. It is the last
// stage: it knows runs and findings, and no input format.
//
// The same archive gives the same bytes. Links are relative, so the site works
// from disk and under any path, and it asks no other host for anything.
package site

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/spf13/afero"
	"golang.org/x/sync/errgroup"

	"github.com/benchbook/benchbook/internal/compare"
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
	cohorts := compare.Rank(archive.Runs)
	o := &output{ctx: ctx, fs: out}
	jobs, paths := downloads(archive, o)
	jobs = slices.Concat(jobs, dataJobs(archive.Runs, o), pages.New(archive, cohorts, paths).Jobs(), []pages.Job{assets})
	err := run(ctx, jobs, o.write, opts.Progress)
	return Summary{Pages: int(o.pages.Load()), Bytes: o.bytes.Load()}, err
}

// run works through the jobs on every core, and stops at the first error.
func run(ctx context.Context, jobs []pages.Job, write pages.Writer, progress func(done, total int)) error {
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			var buf bytes.Buffer
			for i := next.Add(1); i <= int64(len(jobs)) && ctx.Err() == nil; i = next.Add(1) {
				if err := jobs[i-1](&buf, write); err != nil {
					return err
				}
				if progress != nil {
					mu.Lock()
					done++
					progress(done, len(jobs))
					mu.Unlock()
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func dataJobs(runs []*schema.Run, o *output) []pages.Job {
	jobs := []pages.Job{o.job("data/explore.js", func(w io.Writer) error { return script.Explore(w, runs) })}
	for i, shard := range slices.Collect(slices.Chunk(runs, script.PerShard)) {
		jobs = append(jobs, o.job("data/compare-"+strconv.Itoa(i)+".js", func(w io.Writer) error { return script.Shard(w, i, shard) }))
	}
	return jobs
}

// assets writes the files that are the same in every site.
func assets(_ *bytes.Buffer, write pages.Writer) error {
	if err := templates.Assets(write); err != nil {
		return err
	}
	schemas := schema.JSONSchemas()
	names, err := fs.Glob(schemas, "*.json")
	if err != nil {
		return err
	}
	for _, name := range names {
		data, err := fs.ReadFile(schemas, name)
		if err != nil {
			return err
		}
		if err := write("schemas/"+name, data); err != nil {
			return err
		}
	}
	// Without this, GitHub Pages would run Jekyll over the site.
	return write(".nojekyll", nil)
}
