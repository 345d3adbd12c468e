package main

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/plain"
)

// usageError is a mistake in the command line. It gives exit status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// splitSetting reads the value of --setting. The error does not repeat it, as it
// may be a key.
func splitSetting(setting string) (name, value string, err error) {
	if name, value, _ = strings.Cut(setting, "="); name == "" || value == "" {
		err = usagef("--setting takes NAME=VALUE, such as context=8192")
	}
	return name, value, err
}

// limited applies --limit, and returns a line that says what was left out, or "".
func limited[T any](items []T, limit uint, noun string) ([]T, string) {
	if limit == 0 || uint(len(items)) <= limit {
		return items, ""
	}
	return items[:limit], fmt.Sprintf("These are the first %d of %s.\n", limit, plain.Count(len(items), noun))
}

func webAddress(flag, value string) error {
	u, err := url.Parse(value)
	web := err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != ""
	if value == "" || web && u.User == nil && !strings.ContainsAny(value, "?# ") {
		return nil
	}
	return usagef("--%s needs an http or https address without a password or a query", flag)
}

func addFormatFlag(cmd *cobra.Command, value *string, formats ...string) {
	addChoiceFlag(cmd, value, "format", "the `FORMAT`", formats...)
}

// addChoiceFlag gives a command a flag that takes one of a few words, with their completion. The first is the default.
func addChoiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	*value = words[0]
	cmd.Flags().Func(name, fmt.Sprintf("%s: %s (default %s)", usage, strings.Join(words, ", "), words[0]), func(word string) error {
		if *value = word; !slices.Contains(words, word) {
			return errors.New("use one of " + strings.Join(words, ", "))
		}
		return nil
	})
	// This fails only for a flag that is not there.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
