package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/marked"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/schema"
)

// markedTables rewrites the marked tables of a Markdown file, or only checks them.
func (a *app) markedTables(archive *schema.Archive, file string, write bool) error {
	if archive.Blocked() {
		return errors.New("the tables would lack results; correct these errors first")
	}
	stale, err := refreshTables(archive, file, write)
	switch {
	case err != nil:
		return err
	case len(stale) == 0:
		fmt.Fprintf(a.stdout, "%s is up to date.\n", plain.Line(file))
	case write:
		fmt.Fprintf(a.stdout, "Updated %s in %s.\n", plain.Count(len(stale), "table"), plain.Line(file))
	default:
		for _, m := range stale {
			fmt.Fprintf(a.stderr, "%s:%d: this table is out of date\n", plain.Line(file), m.Line)
		}
		return fmt.Errorf("run `benchbook table --update %s`, and commit the file", plain.ShellQuote(file))
	}
	return nil
}

// refreshTables returns the tables that are out of date, and replaces them if write is set.
func refreshTables(archive *schema.Archive, file string, write bool) ([]marked.Table, error) {
	text, err := limits.ReadOrdinary(afero.NewOsFs(), file, limits.MetaBytes)
	if err != nil {
		return nil, err
	}
	places, err := marked.Find(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", file, err)
	}
	if len(places) == 0 {
		return nil, fmt.Errorf("%s has no table; put <!-- benchbook:table NAME --> and <!-- /benchbook --> where one belongs", file)
	}
	list, tables := views.Home(archive.Views, compare.Results(archive.Runs)), make([]string, len(places))
	for i, p := range places {
		if tables[i], err = markdownTable(list, p.View); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, p.Line, err)
		}
	}
	updated, stale := marked.Replace(text, places, tables)
	if len(updated) > limits.MetaBytes {
		return nil, fmt.Errorf("with its tables, %s would pass the limit of %d MiB; narrow the views with filters", file, limits.MetaBytes>>20)
	}
	if !write || len(stale) == 0 {
		return stale, nil
	}
	return stale, disk.Rewrite(file, updated)
}

func markdownTable(list []views.View, name string) (string, error) {
	if len(list) == 0 && name == "" {
		return "There are no results to rank yet.\n", nil
	}
	var table strings.Builder
	view, err := findView(list, name)
	if err == nil {
		err = report.Grid(&table, view.Table(), "markdown")
	}
	return table.String(), err
}
