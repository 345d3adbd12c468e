package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

func newSuggestCommand(a *app) *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Propose the config that the archive seems to need",
		Long: `Print path rules, aliases, column maps and patterns to ignore, each with its
evidence. What the files cannot tell, such as the machine, is asked in a comment.`,
		Example: `  benchbook suggest
  benchbook suggest --write`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.suggest(cmd.Context(), write) },
	}
	cmd.Flags().BoolVar(&write, "write", false, "merge it into benchbook.yaml, keeping what is there")
	return cmd
}

func (a *app) suggest(ctx context.Context, write bool) error {
	fsys, err := a.openArchive()
	if err != nil {
		return err
	}
	defer fsys.Close()
	if write {
		lock, err := disk.LockFolder(ctx, a.archive)
		if err != nil {
			return err
		}
		defer lock.Close()
	}
	archive, err := a.loadFrom(ctx, fsys)
	if err != nil {
		return err
	}
	if broken := func(f schema.Finding) bool { return f.File == layout.Config && f.Blocks() }; slices.ContainsFunc(archive.Findings, broken) {
		return errors.Join(a.printErrors(a.stderr, archive, broken), errors.New("correct benchbook.yaml first"))
	}
	text, err := afero.ReadFile(fsys, layout.Config)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	config, err := suggest.ParseConfig(string(plain.Decode(text)))
	if err != nil {
		return err
	}
	suggestion, err := suggest.Propose(ctx, fsys, archive, config)
	if err != nil {
		return err
	}
	alone, err := new(suggest.Config).Merge(suggestion)
	if err != nil {
		return err
	}
	fmt.Fprint(a.stdout, alone)

	name := plain.Line(filepath.Join(a.archive, layout.Config))
	switch {
	case suggestion.Entries()+suggestion.Questions() == 0:
		a.hintIfEmpty(archive)
		fmt.Fprintln(a.stderr, "Nothing to suggest.")
	case write:
		return a.writeSuggestion(name, text, config, suggestion)
	case suggestion.Entries() > 0:
		fmt.Fprintf(a.stderr, "\n`benchbook suggest --write` merges this into %s.\n", name)
	}
	return nil
}

func (a *app) writeSuggestion(name string, original []byte, config *suggest.Config, suggestion *suggest.Suggestion) error {
	merged, err := config.Merge(suggestion)
	if err != nil {
		return err
	}
	if merged.String() == config.String() {
		fmt.Fprintf(a.stderr, "\nNothing new to write to %s.\n", name)
		return nil
	}
	data, err := plain.EncodeLike(original, []byte(merged.String()))
	if err != nil {
		return err
	}
	if len(data) > limits.MetaBytes {
		return fmt.Errorf("with these entries, %s would pass the limit of %d MiB; copy those that you need", name, limits.MetaBytes>>20)
	}
	if err := disk.Rewrite(filepath.Join(a.archive, layout.Config), data); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "\nMerged into %s. Read it, answer any questions at its end, and run `benchbook validate`.\n", name)
	return nil
}

// hintAtSuggest points to suggest where it would probably settle findings.
func (a *app) hintAtSuggest(archive *schema.Archive) {
	if suggest.Helps(archive) {
		fmt.Fprintln(a.stderr, "`benchbook suggest` proposes config that takes missing facts from paths, and ignores files that are no results.")
	}
}
