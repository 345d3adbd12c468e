package main

import (
	"context"
	"os"
	"testing/iotest"

	"charm.land/huh/v2"
	"golang.org/x/term"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

// askAll returns an answer for each question, or "" for none. Without a terminal, it reads
// a line for each: a name, or the number of an option.
func (a *app) askAll(ctx context.Context, questions []suggest.Question) ([]string, error) {
	answers := make([]string, len(questions))
	var groups []*huh.Group
	for i, q := range questions {
		groups = append(groups, huh.NewGroup(formField(q, &answers[i])))
	}
	form := huh.NewForm(groups...).WithOutput(a.stderr).WithInput(a.stdin)
	if in, ok := a.stdin.(*os.File); !ok || !term.IsTerminal(int(in.Fd())) || !isTerminal(a.stderr) {
		// Each prompt buffers its own input, and would take the next one's lines.
		form = form.WithAccessible(true).WithInput(iotest.OneByteReader(a.stdin))
		form = form.WithTheme(huh.ThemeFunc(func(bool) *huh.Styles { return new(huh.Styles) })) // No colours.
	}
	return answers, form.RunWithContext(ctx)
}

func formField(q suggest.Question, answer *string) huh.Field {
	title := plain.Line(q.Text)
	if len(q.Samples) > 0 {
		title += " (" + q.Sample() + ")"
	}
	if q.Options == nil {
		return huh.NewInput().Title(title).Placeholder("nothing leaves it open").Value(answer)
	}
	options := []huh.Option[string]{huh.NewOption("Leave it as it is", "")}
	for _, option := range q.Options {
		label := option
		if meaning := schema.Define(option).Meaning; meaning != "" {
			label += ": " + meaning
		}
		options = append(options, huh.NewOption(label, option))
	}
	return huh.NewSelect[string]().Title(title).Options(options...).Value(answer)
}
