package suggest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// A breach is what a new config would do to a file.
type breach struct {
	file, harm string
	// isError marks an added error, which nobody may allow, and ofFact the change of a fact, which the owner is asked about.
	isError, ofFact bool
}

// try loads the archive under an edited config. It keeps both, unless that gives breaches which are not allowed, and returns those.
func (s *Suggestion) try(ctx context.Context, allowed func(breach) bool, edits ...edit) ([]breach, error) {
	config, added := s.config.Clone(), s.added.Clone()
	for _, change := range edits {
		if err := cmp.Or(change(config), change(added)); err != nil {
			return nil, fmt.Errorf("%s: %w", layout.Config, err)
		}
	}
	fsys, err := WithConfig(s.fsys, []byte(config.String()))
	if err != nil {
		return nil, err
	}
	after, err := ingest.Load(ctx, fsys, ingest.Options{Cache: s.cache})
	if err != nil {
		return nil, err
	}
	broken := slices.DeleteFunc(append(changedFindings(s.archive, after), changedRuns(s.archive, after)...), allowed)
	if len(broken) == 0 {
		s.config, s.added, s.archive = config, added, after
	}
	return broken, nil
}

// maxTrials bounds how often the archive is loaded to find the rules that do harm.
const maxTrials = 4

// adopt adds to the config those rules with which the loaded archive loses nothing and gains no error. The others become questions.
func (s *Suggestion) adopt(ctx context.Context, rules []rule) error {
	// A rule that stands there already is overruled by another, or does not reach its files.
	present := lo.Map(yamltext.Member(s.config.Root, "paths").Content, func(n *yaml.Node, _ int) string { return yamltext.Spell(n) })
	rules = slices.DeleteFunc(rules, func(r rule) bool { return slices.Contains(present, yamltext.Spell(r.node())) })
	for trial := 1; len(rules) > 0; trial++ {
		broken, err := s.try(ctx, func(b breach) bool { return rules[0].upgrade && b.file != layout.Config }, addRules(rules...))
		if len(broken) == 0 {
			return err
		}
		rules = slices.DeleteFunc(rules, func(r rule) bool {
			files := lo.KeyBy(r.gives, func(o reading) string { return o.file.path })
			i := slices.IndexFunc(broken, func(b breach) bool { return lo.HasKey(files, b.file) })
			if i < 0 && trial < maxTrials {
				return false
			}
			b := broken[max(i, 0)]
			q := Question{Text: "The rule for " + examples(r.match) + " is left out, as it would " + b.harm + "."}
			if b.ofFact {
				q = confirm(q.Text+" Add it all the same?", 0, addAnswered(r))
			}
			s.ask(q)
			return true
		})
	}
	return nil
}

// settledByConfig lists the rules whose findings say that config is missing, or compare
// runs that config may tell apart. All others must stay.
var settledByConfig = []schema.Rule{
	schema.RuleUnknownFormat, schema.RuleMissingIdentity, schema.RuleMissingTelemetry, schema.RuleUnmatched, schema.RuleEncoding,
	schema.RuleDuplicate, schema.RuleOutlier, schema.RuleRegression,
}

// changedFindings finds the files that gain an error or lose a finding.
func changedFindings(before, after *schema.Archive) (broken []breach) {
	key := func(f schema.Finding) string { return f.File + blank + string(f.Rule) }
	isError := func(f schema.Finding, _ int) bool { return f.Level == schema.Error }
	allowed, reported := lo.CountValuesBy(lo.Filter(before.Findings, isError), key), lo.CountValuesBy(after.Findings, key)
	for _, f := range lo.Filter(after.Findings, isError) {
		if allowed[key(f)]--; allowed[key(f)] < 0 {
			broken = append(broken, breach{file: f.File, harm: "add an error to " + f.File + ": " + f.Message, isError: true})
		}
	}
	for _, f := range before.Findings {
		if reported[key(f)] == 0 && !slices.Contains(settledByConfig, f.Rule) {
			broken = append(broken, breach{file: f.File, harm: "hide a finding in " + f.File + ": " + f.Message})
		}
	}
	return broken
}

// changedRuns finds the files that lose a result, or of which a map changes a fact. Rules of facts only fill gaps.
func changedRuns(before, after *schema.Archive) (broken []breach) {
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
					harm := fmt.Sprintf("change the %s %q to %q", fd.Name, was, is)
					broken = append(broken, breach{file: old.Source.File, harm: harm, ofFact: true})
				}
			}
		}
	}
	return broken
}
