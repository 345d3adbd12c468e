package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

type suggestOptions struct {
	write, ask bool
	format     string
}

func newSuggestCommand(a *app) *cobra.Command {
	var opts suggestOptions
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Propose the config that the archive needs",
		Long: `Print maps for the archive's tables and JSON, and rules for the facts in its paths.
Each rests on an unambiguous name, on arithmetic or on your answer, and is tried
on the archive first. What the files cannot tell is asked.`,
		Example: `  benchbook suggest
  benchbook suggest --ask --write`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.suggest(cmd.Context(), opts) },
	}
	cmd.Flags().BoolVar(&opts.write, "write", false, "merge it into benchbook.yaml, keeping what is there")
	cmd.Flags().BoolVar(&opts.ask, "ask", false, "put the questions on the terminal, and use the answers")
	addFormatFlag(cmd, &opts.format, "text", "json")
	return cmd
}

func (a *app) suggest(ctx context.Context, opts suggestOptions) error {
	fsys, err := a.openArchive()
	if err != nil {
		return err
	}
	defer fsys.Close()
	if opts.write {
		lock, err := disk.LockFolder(ctx, a.archive)
		if err != nil {
			return err
		}
		defer lock.Close()
		if err := a.convertConfig(fsys); err != nil {
			return err
		}
	}
	bar, cache := a.progress("Reading"), new(ingest.Cache)
	archive, err := ingest.Load(ctx, fsys, ingest.Options{Progress: bar.update, Cache: cache})
	bar.clear()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(archive.Findings, suggest.BreaksConfig) {
		a.printErrors(a.stderr, archive, suggest.BreaksConfig)
		return errors.New("correct benchbook.yaml first")
	}
	suggestion, err := suggest.Propose(ctx, fsys, archive, cache)
	if err != nil {
		return err
	}
	if opts.ask {
		put := func(questions []suggest.Question) ([]string, error) { return a.askAll(ctx, questions) }
		if err := suggestion.Ask(ctx, put); err != nil {
			return err
		}
	}
	if err := report.Suggestion(a.stdout, suggestion, opts.format); err != nil {
		return err
	}
	return a.finishSuggestion(archive, suggestion, opts.write)
}

// convertConfig saves a config in another encoding as UTF-8.
func (a *app) convertConfig(fsys afero.Fs) error {
	data, _ := limits.ReadOrdinary(fsys, layout.Config, limits.MetaBytes) // Loading reports why it cannot be read.
	if data = suggest.AsUTF8(data); data == nil {
		return nil
	}
	fmt.Fprintf(a.stderr, "Saving %s as UTF-8. Check its names.\n", layout.Config)
	return disk.Rewrite(filepath.Join(a.archive, layout.Config), data)
}

// finishSuggestion writes the config, or says how to.
func (a *app) finishSuggestion(archive *schema.Archive, suggestion *suggest.Suggestion, write bool) error {
	name := filepath.Join(a.archive, layout.Config)
	data, changed, err := suggestion.Config()
	switch {
	case err != nil:
		return err
	case !changed && len(suggestion.Questions) == 0:
		a.hintIfEmpty(archive)
		fmt.Fprintln(a.stderr, "Nothing to suggest.")
	case !changed:
		fmt.Fprintf(a.stderr, "\nNothing new to write to %s.\n", plain.Line(name))
	case write:
		if err := disk.Rewrite(name, data); err != nil {
			return err
		}
		fmt.Fprintf(a.stderr, "\nMerged into %s.\n", plain.Line(name))
	default:
		fmt.Fprintf(a.stderr, "\n`benchbook suggest --write` merges this into %s.\n", plain.Line(name))
	}
	if slices.ContainsFunc(suggestion.Questions, suggest.Question.Answerable) {
		fmt.Fprintln(a.stderr, "`benchbook suggest --ask --write` puts the questions to you, and writes your answers.")
	}
	return nil
}

// hintAtSuggest points to suggest where it would probably settle findings.
func (a *app) hintAtSuggest(archive *schema.Archive) {
	if suggest.Helps(archive) {
		fmt.Fprintln(a.stderr, "`benchbook suggest` proposes config that maps your tables, and takes missing facts from paths.")
	}
}
