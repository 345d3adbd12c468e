package suggest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// maxQuestions bounds what an owner is asked at once.
const maxQuestions = 7

// A Question is about what only the owner can know. No answer is always safe, and changes nothing.
type Question struct {
	Text string
	// Samples are values or files that it is about.
	Samples []string
	// Options lists the answers, where there are only a few.
	Options []string

	// weight is about the number of results that the answer helps.
	weight int
	// record returns what an answer does to the config. Hint says how to do that by hand, unless it is to add the same entries.
	record func(answer string) edit
	hint   string
}

// Yes is the one option of a question that asks for consent.
const Yes = "yes"

func confirm(text string, weight int, change edit, samples ...string) Question {
	return Question{Text: text, Samples: samples, Options: []string{Yes}, weight: weight, record: func(string) edit { return change }}
}

// ask adds a question, or its samples to one with the same text.
func (s *Suggestion) ask(q Question) {
	i := slices.IndexFunc(s.open, func(o Question) bool { return o.Text == q.Text })
	if i < 0 {
		i, s.open = len(s.open), append(s.open, q)
	}
	s.open[i].Samples = lo.Union(s.open[i].Samples, q.Samples)
}

// Answerable reports whether Ask puts the question. The others only say what is left to do by hand.
func (q Question) Answerable() bool { return q.record != nil }

// Sample returns a few of the samples, in one line.
func (q Question) Sample() string { return plain.Line(examples(q.Samples)) }

// Hint returns how to answer the question in the config, in one line.
func (q Question) Hint() string {
	if q.hint != "" || q.record == nil {
		return q.hint
	}
	config, _ := yamltext.Parse("")
	_ = q.record(lo.FirstOr(q.Options, "ANSWER"))(config) // An empty config takes any entry.
	if keys := yamltext.Pairs(config.Root); len(keys) == 1 && len(yamltext.Inline(keys...)) <= 2*lineWidth {
		return "Under " + keys[0].Key + ": " + yamltext.Inside(keys[0].Value)
	}
	return "`benchbook suggest --ask --write` writes the answer."
}

// questionMark starts each line of a question, so that the next suggestion can replace them.
const questionMark = "#? "

// Comment returns the question as the lines of a comment.
func (q Question) Comment() []string {
	lines := []string{questionMark + plain.Line(q.Text)}
	if len(q.Samples) > 0 {
		lines[0] += " (" + q.Sample() + ")"
	}
	if hint := q.Hint(); hint != "" {
		lines = append(lines, questionMark+"  "+plain.Line(hint))
	}
	return lines
}

// Ask puts the questions in rounds, as answers raise new ones. It puts maxQuestions in all and none twice, and ends
// with a round that gets no answer. Put returns an answer for each question, or "" for none.
// The owner may overrule files and merge names, but answers that add an error are refused.
func (s *Suggestion) Ask(ctx context.Context, put func([]Question) ([]string, error)) error {
	asked := map[string]bool{}
	for {
		round := lo.Filter(s.open, func(q Question, _ int) bool { return q.Answerable() && !asked[q.Text] })
		if round = lo.Slice(round, 0, maxQuestions-len(asked)); len(round) == 0 {
			return nil
		}
		answers, err := put(round)
		if err != nil || strings.TrimSpace(strings.Join(answers, "")) == "" {
			return err
		}
		var edits []edit
		for i, q := range round {
			asked[q.Text] = true
			if answer := strings.TrimSpace(answers[i]); answer != "" {
				edits = append(edits, q.record(answer))
			}
		}
		if broken, err := s.try(ctx, func(b breach) bool { return !b.isError }, edits...); err != nil {
			return err
		} else if len(broken) > 0 {
			return fmt.Errorf("nothing was written, as these answers would %s", broken[0].harm)
		}
		if err := s.propose(ctx); err != nil {
			return err
		}
	}
}

// askAboutRuns asks what the runs still lack under the new config.
func (a *analysis) askAboutRuns() {
	for _, m := range yamltext.Pairs(yamltext.Member(a.config.Root, "metrics")) {
		if strings.Contains(m.Value.LineComment, unproved) {
			a.askAboutMetric(m.Key, yamltext.Member(m.Value, "title").Value, yamltext.Member(m.Value, "unit").Value)
		}
	}
	for _, name := range []string{schema.FieldHardware, schema.FieldModel, schema.FieldEngine} {
		a.askForFact("Which "+strings.ToLower(field(name).Label)+" did they use?", value{field: name}, a.results)
	}
	for _, name := range []string{schema.FieldInputTokens, schema.FieldOutputTokens} {
		tables := lo.Filter(a.results, func(f *file, _ int) bool { return f.isTable() && f.lacks(schema.FieldSuite) && f.lacks(name) })
		if len(tables) > 1 {
			a.askForFact("Which "+name+" did all use? Without it, only the rows of one file are compared.", value{field: name}, tables)
		}
	}
	a.askAboutCards()
	card := a.soleCard()
	if card != "" {
		a.askAboutCounts(card)
	}
	a.askAboutMachines(card)
	a.askAboutSpellings(field(schema.FieldHardware))
	a.askAboutSpellings(field(schema.FieldModel))
}

func (a *analysis) askAboutMetric(name, title, unit string) {
	runs := lo.Filter(a.archive.Runs, func(r *schema.Run, _ int) bool { return r.Metric(name) != nil })
	if len(runs) == 0 {
		return
	}
	column := fmt.Sprintf("the column %q of %s", title, a.archive.Config.ID(runs[0].Source.File))
	q := Question{Text: "What does " + column + " hold?", weight: len(runs)}
	q.Samples = lo.Map(lo.Slice(runs, 0, 3), func(r *schema.Run, _ int) string { return fmt.Sprintf("%.5g", r.Metric(name).Value) })
	stat := names.Pointer(title).Stat
	entry := func(metric string) *yaml.Node { return meaning{field: metric, stat: stat}.entry("").Value }
	switch unit {
	case "tok/s":
		q.Options = []string{schema.DecodeTPS, schema.PrefillTPS, schema.RequestOutputTPS, schema.TotalOutputTPS, schema.TotalTokenTPS}
	case "W":
		q.Options = []string{schema.SystemPower, schema.Power}
	default:
		q.Text, q.Options = "In which unit is "+column+"?", []string{"s", "ms"}
		entry = func(unit string) *yaml.Node {
			return meaning{field: schema.TTFT, stat: stat, provenUnit: unit}.entry("").Value
		}
	}
	entries := lo.Map(q.Options, func(option string, _ int) string { return yamltext.Spell(entry(option)) })
	q.hint = "In place of " + name + ", write one of: " + strings.Join(entries, ", ")
	q.record = func(answer string) edit {
		return func(config *yamltext.Document) error {
			return config.Substitute("metrics", "paths", name, entry(answer))
		}
	}
	a.ask(q)
}

// askAboutDispute asks whether the paths or the files are right about a field, if they disagree in more than spelling.
func (a *analysis) askAboutDispute(fd schema.Field, named []reading) {
	disputed := lo.Filter(named, func(r reading, _ int) bool {
		return r.file.contradicts(r.value) && letters(valueOf(r.file.runs[0], fd)) != letters(r.normalised().text)
	})
	if len(disputed) == 0 {
		return
	}
	samples := lo.Map(disputed, func(r reading, _ int) string {
		return valueOf(r.file.runs[0], fd) + " under the name " + r.file.text(r.at)
	})
	// Paths that disagree without a pattern mean something else.
	if rules, _ := a.factRules(named, true, answered); len(rules) > 0 && len(rules) <= fewRules {
		text := "Files and their paths disagree on the " + strings.ToLower(fd.Label) + ". Are the paths right?"
		a.ask(confirm(text, runsOf(disputed), addAnswered(rules...), samples...))
	}
}
