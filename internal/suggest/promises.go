package suggest

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// A breach is what a new config would do to a file. Only the change of a fact is the owner's to allow.
type breach struct {
	file, harm string
	ofFact     bool
}

// maxTrials bounds how often the archive is loaded to find the rules that do harm.
const maxTrials = 4

// adopt adds to the config those rules with which the loaded archive loses nothing and gains no error. The others become questions.
func (s *Suggestion) adopt(ctx context.Context, e entries) error {
	// A rule that stands there already is overruled by another, or does not reach its files.
	present := lo.Map(yamltext.Member(s.config.Root, "paths").Content, func(n *yaml.Node, _ int) string { return yamltext.Spell(n) })
	e.rules = slices.DeleteFunc(e.rules, func(r rule) bool { return slices.Contains(present, yamltext.Spell(r.node())) })
	for trial := 1; len(e.rules) > 0; trial++ {
		merged, err := e.mergedInto(s.config)
		if err != nil {
			return err
		}
		after, err := s.load(ctx, merged)
		if err != nil {
			return err
		}
		broken := slices.Concat(addedErrors(s.archive, after), losses(s.archive, after))
		broken = slices.DeleteFunc(broken, func(b breach) bool { return e.upgrade && b.file != layout.Config })
		if len(broken) == 0 {
			s.config, s.archive = merged, after
			s.added.add(e)
			return nil
		}
		e.rules = slices.DeleteFunc(e.rules, func(r rule) bool {
			files := lo.Keyify(lo.Map(r.gives, func(o reading, _ int) string { return o.file.path }))
			i := slices.IndexFunc(broken, func(b breach) bool { return lo.HasKey(files, b.file) })
			if i < 0 && trial < maxTrials {
				return false
			}
			b := broken[max(i, 0)]
			q := Question{Text: "The rule for " + examples(r.match) + " is left out, as it would " + b.harm + "."}
			if b.ofFact {
				q = confirm(q.Text+" Add it all the same?", 0, entries{rules: []rule{r}})
			}
			s.ask(q)
			return true
		})
	}
	return nil
}

func findingKey(f schema.Finding) string { return f.File + blank + string(f.Rule) }

func addedErrors(before, after *schema.Archive) (broken []breach) {
	isError := func(f schema.Finding, _ int) bool { return f.Level == schema.Error }
	allowed := lo.CountValuesBy(lo.Filter(before.Findings, isError), findingKey)
	for _, f := range lo.Filter(after.Findings, isError) {
		if allowed[findingKey(f)]--; allowed[findingKey(f)] < 0 {
			broken = append(broken, breach{file: f.File, harm: "add an error to " + f.File + ": " + f.Message})
		}
	}
	return broken
}

// settledByConfig lists the rules whose findings say that config is missing, or compare
// runs that config may tell apart. All others must stay.
var settledByConfig = []schema.Rule{
	schema.RuleUnknownFormat, schema.RuleMissingIdentity, schema.RuleMissingTelemetry, schema.RuleUnmatched, schema.RuleEncoding,
	schema.RuleDuplicate, schema.RuleOutlier, schema.RuleRegression,
}

// losses finds the files that lose a finding or a result, or of which a map changes a fact. Rules of facts only fill gaps.
func losses(before, after *schema.Archive) (broken []breach) {
	reported := lo.KeyBy(after.Findings, findingKey)
	for _, f := range before.Findings {
		if !lo.HasKey(reported, findingKey(f)) && !slices.Contains(settledByConfig, f.Rule) {
			broken = append(broken, breach{file: f.File, harm: "hide a finding in " + f.File + ": " + f.Message})
		}
	}
	now, regrouped := map[string]*schema.Run{}, map[string]bool{}
	for _, r := range after.Runs {
		now[r.ID], regrouped[r.Source.File] = r, len(r.Requests) > 0 && r.Source.Format == "table"
	}
	for _, old := range before.Runs {
		switch r := now[old.ID]; {
		case regrouped[old.Source.File]: // Its rows are now the requests of a run.
		case r == nil:
			broken = append(broken, breach{file: old.Source.File, harm: "hide the result " + old.ID})
		default:
			for _, fd := range schema.Fields() {
				if was, is := valueOf(old, fd), valueOf(r, fd); was != "" && was != is && r.SourceOf(fd.Name).From == schema.FromFile {
					broken = append(broken, breach{old.Source.File, fmt.Sprintf("change the %s %q to %q", fd.Name, was, is), true})
				}
			}
		}
	}
	return broken
}
