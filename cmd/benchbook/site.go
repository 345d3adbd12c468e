package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/site"
)

// GitHub Pages publishes at most pagesLimit bytes. A site is near that from
// nearLimit on.
const (
	pagesLimit = 1_000_000_000
	nearLimit  = pagesLimit * 8 / 10
)

type siteOptions struct {
	out                          string
	baseURL, repoURL, repoBranch string
	keepGoing                    bool
}

func newSiteCommand(a *app) *cobra.Command {
	var opts siteOptions
	cmd := &cobra.Command{
		Use:   "site",
		Short: "Build the static comparison site",
		Long: `Build the site into a folder. The folder is replaced whole, and only once the
new site is complete. It must hold nothing but an earlier site.`,
		Example: `  benchbook site
  benchbook site --archive ~/results --out ~/www/benchmarks
  benchbook site --base-url https://example.org/benchmarks/`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.site(cmd.Context(), opts) },
	}
	cmd.Flags().StringVar(&opts.out, "out", "public", "the site's folder `DIR`")
	cmd.Flags().BoolVar(&opts.keepGoing, "keep-going", false, "write what is sound although some files or rows are not")
	cmd.Flags().StringVar(&opts.baseURL, "base-url", "", "the `URL` that the site is published at, in place of the config's")
	cmd.Flags().StringVar(&opts.repoURL, "repo-url", "", "the `URL` of the repository that source links point to, in place of the config's")
	cmd.Flags().StringVar(&opts.repoBranch, "repo-branch", "", "the `BRANCH` or commit that source links point to")
	return cmd
}

func (a *app) site(ctx context.Context, opts siteOptions) error {
	if err := cmp.Or(webAddress("base-url", opts.baseURL), webAddress("repo-url", opts.repoURL)); err != nil {
		return err
	}
	dir, err := disk.OpenOutDir(opts.out)
	if err != nil {
		return err
	}
	archive, err := a.loadSound(ctx, opts.keepGoing)
	if err != nil {
		return err
	}
	config, repo := &archive.Config, &archive.Config.Repository
	config.BaseURL, repo.Branch = cmp.Or(opts.baseURL, config.BaseURL), cmp.Or(opts.repoBranch, repo.Branch, "main")
	if opts.repoURL != "" {
		repo.URL, repo.Path = opts.repoURL, a.pathInRepository(ctx)
		if !filepath.IsLocal(repo.Path) {
			repo.Path = "archive"
		}
	}

	var summary site.Summary
	bar := a.progress("Writing")
	err = dir.Replace(ctx, func(out afero.Fs) (err error) {
		summary, err = site.Build(ctx, archive, out, site.Options{Progress: bar.update})
		return err
	})
	if bar.clear(); err != nil {
		return err
	}

	fmt.Fprintf(a.stdout, "Wrote %s about %s (%.1f MB). Open %s\n", plain.Count(summary.Pages, "page"),
		plain.Count(len(archive.Listed()), "run"), float64(summary.Bytes)/1e6, plain.Line(filepath.Join(opts.out, "index.html")))
	fmt.Fprint(a.stderr, sizeWarning(summary.Bytes, len(archive.Listed())))
	if errors := report.New(archive, "").Counts().Errors; errors > 0 && !archive.Blocked() {
		fmt.Fprintf(a.stderr, "warning: the archive has %s; `benchbook validate` and the Audit page list them\n", plain.Count(errors, "error"))
	}
	return errIfBlocked(archive)
}

// sizeWarning says how many runs fit on GitHub Pages, once a site is near the limit.
func sizeWarning(bytes int64, runs int) string {
	if bytes < nearLimit {
		return ""
	}
	verdict := "the site takes %s MB of the %s MB that GitHub Pages allows"
	if bytes > pagesLimit {
		verdict = "the site takes %s MB, more than the %s MB that GitHub Pages allows"
	}
	fit := int(int64(runs) * pagesLimit / bytes)
	if fit >= 1000 {
		fit -= fit % 100 // It is an estimate.
	}
	return fmt.Sprintf("warning: "+verdict+". It has %s, and at their size about %s would fit.\n"+
		"Split the archive into several sites, list old files under `ignore` in benchbook.yaml, or publish on another static host.\n",
		plain.Int(bytes/1e6), plain.Int(pagesLimit/int64(1e6)), plain.Count(runs, "run"), plain.Int(fit))
}
