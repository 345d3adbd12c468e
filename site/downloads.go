package site

import (
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/benchbook/benchbook/internal/export"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/pages"
)

// Above gzipAbove figures, about 10 MB of JSON, the downloads are compressed. Level 6 takes
// nearly twice as long, to save a seventh.
const (
	gzipAbove = 40_000
	gzipLevel = 2
)

// downloads returns the jobs that write the exports, and their paths.
func downloads(archive *schema.Archive, o *output) (jobs []pages.Job, paths []string) {
	figures := 0
	for _, r := range archive.Runs {
		figures += len(r.Metrics)
	}

	add := func(name string, write func(io.Writer, *schema.Archive) error) {
		fill := func(w io.Writer) error { return write(w, archive) }
		if figures > gzipAbove {
			name, fill = name+".gz", gzipped(fill)
		}
		jobs, paths = append(jobs, o.job(name, fill)), append(paths, name)
	}
	add("data/runs.json", export.JSON)
	add("data/runs.csv", export.CSV)
	return jobs, paths
}

func gzipped(fill func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		zw, err := gzip.NewWriterLevel(w, gzipLevel)
		if err != nil {
			return err
		}
		return errors.Join(fill(zw), zw.Close())
	}
}
