package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/preview"
	"github.com/benchbook/benchbook/internal/scaffold"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site"
)

// defaultPort keeps clear of 8000 and 8080, where inference servers listen.
const defaultPort = 8420

func newServeCommand(a *app) *cobra.Command {
	var port uint16
	var firstLook bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Preview the site, and rebuild it on every change",
		Long: `Serve the site from memory on 127.0.0.1, and write nothing. Each page is built
when it is first asked for. When a file of the archive changes, open pages
reload. Errors appear in the browser, over the last good site, and so does a
file that was cut short or has lost runs. Ctrl-C stops it.

--suggest gives a first look at any folder: it shows all that is sound, as
` + "`init --here` and `suggest --write`" + ` would configure it.`,
		Example: `  benchbook serve
  benchbook serve --archive . --suggest
  benchbook serve --port 0`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), port, firstLook) },
	}
	cmd.Flags().Uint16Var(&port, "port", defaultPort, "the `PORT` to listen on; 0 picks a free one")
	cmd.Flags().BoolVar(&firstLook, "suggest", false, "apply the safe suggestions, in memory")
	return cmd
}

func (a *app) serve(ctx context.Context, port uint16, firstLook bool) error {
	archive, err := a.openArchive()
	if err != nil {
		return err
	}
	_ = archive.Close() // Each build opens it anew, because git may replace the folder.
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(int(port)))
	if err != nil {
		return fmt.Errorf("%w; choose another port with --port, or a free one with --port 0", err)
	}
	defer listener.Close()
	p := &previewer{app: a, address: "http://" + listener.Addr().String() + "/", firstLook: firstLook}
	server, started := &http.Server{Handler: &p.pages, ReadHeaderTimeout: 10 * time.Second}, false
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer server.Close()
		return preview.Watch(ctx, a.archive, func() {
			p.rebuild(ctx)
			if !started && ctx.Err() == nil {
				started = true
				fmt.Fprintf(a.stdout, "Serving %s\n", p.address)
				group.Go(func() error { return server.Serve(listener) })
			}
		})
	})
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// A previewer builds the site of one serve command, again after each change.
type previewer struct {
	*app
	address string
	// firstLook applies the suggestions, and shows what is sound in spite of errors.
	firstLook bool
	pages     preview.Server
	losses    preview.Losses
}

func (p *previewer) rebuild(ctx context.Context) {
	var problem strings.Builder
	built, lost, err := p.build(ctx, &problem)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		fmt.Fprintln(&problem, plain.Lines(err.Error()))
	}
	p.pages.Show(built, problem.String(), lost)
	fmt.Fprint(p.stderr, problem.String(), lost)
	if built == nil {
		fmt.Fprintln(p.stderr, "The site was not rebuilt. Waiting for a change.")
	}
}

// build writes the archive's errors to problem, and returns no site if one of them
// would stop `site`, or has cost a file all its runs.
func (p *previewer) build(ctx context.Context, problem io.Writer) (built preview.Site, lost string, err error) {
	load := p.load
	if p.firstLook {
		load = p.loadWithSuggestions
	}
	archive, err := load(ctx)
	if err != nil {
		return nil, "", err
	}
	p.printErrors(problem, archive, func(f schema.Finding) bool { return f.Level == schema.Error && f.Accepted == "" })
	if !p.firstLook && archive.Blocked() {
		return nil, "", nil
	}
	if lost, err = p.losses.Check(archive, filepath.ToSlash(p.archive)); err != nil {
		return nil, "", err
	}
	archive.Config.BaseURL = p.address // No link leaves the preview for the published site.
	fmt.Fprintf(p.stderr, "Showing %s.\n", plain.Count(len(archive.Listed()), "run"))
	return site.NewPreview(ctx, archive), lost, nil
}

// loadWithSuggestions loads a folder as `init --here` and `suggest --write` would leave it.
func (a *app) loadWithSuggestions(ctx context.Context) (*schema.Archive, error) {
	root, err := a.openArchive()
	if err != nil {
		return nil, err
	}
	defer root.Close()
	bar := a.progress("Reading")
	defer bar.clear()
	opts := ingest.Options{Progress: bar.update, Cache: new(ingest.Cache)}
	if _, err := root.Stat(layout.Config); err == nil {
		return suggest.Apply(ctx, root, opts)
	}
	survey, _, err := intake.SurveyOf(ctx, root, opts)
	if err != nil {
		return nil, err
	}
	config, err := scaffold.Config(scaffold.Options{Archive: ".", InPlace: true, Survey: survey})
	if err != nil {
		return nil, err
	}
	configured, err := suggest.WithConfig(root, config)
	if err != nil {
		return nil, err
	}
	return suggest.Apply(ctx, configured, opts)
}
