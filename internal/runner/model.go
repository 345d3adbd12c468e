package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
)

// chooseModel prefers a server's own spelling of the wanted name to the archive's.
func (s *Session) chooseModel(ctx context.Context) error {
	models, want := s.server.Models, s.target.Model
	where := func(keep func(id string) bool) []string {
		return lo.Filter(models, func(id string, _ int) bool { return keep(id) })
	}
	matches := where(func(id string) bool {
		return want == "" || id == want || id == want+":latest" || slices.Contains(s.server.Aliases(id), want)
	})
	if want != "" && len(matches) == 0 {
		if s.server.ChooseUnlisted(ctx, want, probeText(probeBytes)) {
			return nil
		}
		name := names.Model(want).Name
		matches = where(func(id string) bool { return strings.EqualFold(names.Model(id).Name, name) })
	}
	if want == "" && s.target.Expect.Value != "" && len(models) > 1 {
		if matches = where(s.target.isExpected); len(matches) == 0 {
			return s.target.wrongModel(models...)
		}
	}
	switch {
	case len(matches) == 1:
		s.server.Model = matches[0]
	case len(matches) > 1:
		return fmt.Errorf("it serves %s; choose one with --model", quoted(matches))
	case len(models) == 0 && want == "":
		return errors.New("it lists no model at /v1/models; check the address, or name one with --model")
	case s.server.AnswersToAnyName():
		s.server.Model = models[0]
		s.progress.Warn(fmt.Sprintf("the server has no model %q; measuring %q, which it serves", want, models[0]))
	case len(models) == 0:
		s.server.Model = want
	default:
		return fmt.Errorf("it has no model %q; it serves %s", want, quoted(models))
	}
	return nil
}

func quoted(list []string) string {
	const longest = 400
	return plain.Shorten(strings.Join(lo.Map(list, func(s string, _ int) string { return strconv.Quote(s) }), ", "), longest)
}

// checkModel decides the name to record. A server can use an alias, so the name
// of its weights may be the one that was expected.
func (s *Session) checkModel() error {
	s.setup.Model, s.setup.Weights = flags.WithoutFolders(s.server.Model), flags.WithoutFolders(s.server.Weights)
	if stated := s.target.Stated.Model; stated != "" {
		s.setup.Model, s.setup.Weights = stated, cmp.Or(s.setup.Weights, s.setup.Model)
	}
	switch {
	case s.target.Expect.Value == "" || s.target.isExpected(s.setup.Model):
	case s.setup.Weights != "" && s.target.Stated.Model == "" && s.target.isExpected(s.setup.Weights):
		s.setup.Model = s.setup.Weights
	default:
		return s.target.wrongModel(s.setup.Model)
	}
	if s.setup.Weights == s.setup.Model {
		s.setup.Weights = ""
	}
	return nil
}

// isExpected reports whether a served model is the expected one, under the archive's spelling or its file's own.
func (t *Target) isExpected(served string) bool {
	name := names.Model(served).Name
	return name != "" && (strings.EqualFold(name, t.Expect.Value) || strings.EqualFold(name, names.Model(t.Expect.Spelling).Name))
}

func (t *Target) wrongModel(served ...string) error {
	return fmt.Errorf("the server serves %s, but the run's model is %q; "+
		"pass --any-model to measure it anyway, or --model-name if it is the same model", quoted(served), t.Expect.Value)
}
