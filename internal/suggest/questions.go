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
	// An answer either adds entries, or gives the columns of an own figure a meaning.
	entries func(answer string) entries
	metric  string
	meaning func(answer string) *yaml.Node
}

// Yes is the one option of a question that asks for consent.
const Yes = "yes"

func confirm(text string, weight int, e entries, samples ...string) Question {
	return Question{Text: text, Samples: samples, Options: []string{Yes}, weight: weight, entries: func(string) entries { return e }}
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
func (q Question) Answerable() bool { return q.entries != nil || q.meaning != nil }

// Sample returns a few of the samples, in one line.
func (q Question) Sample() string { return plain.Line(examples(q.Samples)) }

// Hint returns how to answer the question in the config, in one line.
func (q Question) Hint() string {
	switch {
	case q.meaning != nil:
		meanings := lo.Map(q.Options, func(option string, _ int) string { return yamltext.Spell(q.meaning(option)) })
		return "In place of " + q.metric + ", write one of: " + strings.Join(meanings, ", ")
	case q.entries == nil:
		return ""
	}
	e := q.entries(lo.FirstOr(q.Options, "ANSWER")).String()
	hint, _ := yamltext.Flow([]string{e}) // It was just written.
	if len(hint) > 2*lineWidth || strings.HasPrefix(e, "metrics:") || e == "" {
		return "`benchbook suggest --ask --write` writes the answer."
	}
	key, inside, _ := strings.Cut(hint, ": ")
	return "Under " + key + ": " + inside[1:len(inside)-1]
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
func (s *Suggestion) Ask(ctx context.Context, put func([]Question) ([]string, error)) error {
	asked := map[string]bool{}
	for {
		round := lo.Filter(s.open, func(q Question, _ int) bool { return q.Answerable() && !asked[q.Text] })
		round = lo.Slice(round, 0, maxQuestions-len(asked))
		if len(round) == 0 {
			return nil
		}
		for _, q := range round {
			asked[q.Text] = true
		}
		answers, err := put(round)
		if err != nil || strings.TrimSpace(strings.Join(answers, "")) == "" {
			return err
		}
		if err := s.answer(ctx, round, answers); err != nil {
			return err
		}
	}
}

// answer acts on some answers, and then proposes what follows from them. The owner may overrule files
// and merge names, but answers that add an error are refused.
func (s *Suggestion) answer(ctx context.Context, questions []Question, answers []string) (err error) {
	edited := s.config
	for i, q := range questions {
		switch answer := strings.TrimSpace(answers[i]); {
		case answer == "":
		case q.meaning != nil:
			edited, err = edited.Substitute("metrics", "paths", q.metric, q.meaning(answer))
		default:
			e := q.entries(answer)
			for i := range e.rules {
				e.rules[i].ground = answered
			}
			edited, err = e.mergedInto(edited)
			s.added.add(e)
		}
		if err != nil {
			return err
		}
	}
	after, err := s.load(ctx, edited)
	if err != nil {
		return err
	}
	if broken := addedErrors(s.archive, after); broken != nil {
		return fmt.Errorf("nothing was written, as these answers would %s", broken[0].harm)
	}
	s.config, s.archive = edited, after
	return s.propose(ctx)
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
	m := meaning{stat: names.Pointer(title).Stat}
	q := Question{metric: name, Text: "What does " + column + " hold?", weight: len(runs)}
	q.Samples = lo.Map(lo.Slice(runs, 0, 3), func(r *schema.Run, _ int) string { return fmt.Sprintf("%.5g", r.Metric(name).Value) })
	switch unit {
	case "tok/s":
		q.Options = []string{schema.DecodeTPS, schema.PrefillTPS, schema.RequestOutputTPS, schema.TotalOutputTPS, schema.TotalTokenTPS}
	case "W":
		q.Options = []string{schema.SystemPower, schema.Power}
	default:
		m.field, q.Text, q.Options = schema.TTFT, "In which unit is "+column+"?", []string{"s", "ms"}
	}
	q.meaning = func(answer string) *yaml.Node {
		chosen := m
		if m.field == "" {
			chosen.field = answer
		} else {
			chosen.provenUnit = answer
		}
		return chosen.entry("").Value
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
		a.ask(confirm(text, runsOf(disputed), entries{rules: rules}, samples...))
	}
}
