package show

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
)

// An Answer is a table in words. Every command and page renders one, and adds no arithmetic.
type Answer struct {
	Table *compare.Table
	// Rows and Columns name the table's heads. Scope has what all of its results share, such as their machine.
	Rows, Columns []Name
	Scope         Name
	// Cards has one for each layer.
	Cards []*Card
}

// A Card is one figure's standings in words.
type Card struct {
	*compare.Layer
	// Heading names the figure, and Workload what is known of its test.
	Heading, Workload string
	Verdict           Sentence
	// Lines stand under the verdict. Footnotes cast no doubt on it, and stand below the table.
	Lines, Footnotes []string

	// byKey names the values of the rivals.
	rivals []compare.Dimension
	byKey  map[compare.Key]Name
	// parts and implied have its workload in words.
	parts, implied map[string]string
}

// Name names a rival of the card.
func (c *Card) Name(r *compare.Rival) string { return c.Parts(r).String() }

// Parts is Name in its parts.
func (c *Card) Parts(r *compare.Rival) Name {
	if r == nil {
		return nil
	}
	return c.byKey[compare.KeyOf(c.rivals, r.Result)]
}

func (c *Card) names(rivals []*compare.Rival) []string {
	return lo.Map(rivals, func(r *compare.Rival, _ int) string { return c.Name(r) })
}

// Lead returns the card of the table's lead layer.
func (a *Answer) Lead() *Card { return a.Cards[slices.Index(a.Table.Layers, a.Table.Lead())] }

// StarNote explains the table's stars.
func (a *Answer) StarNote() string {
	if a.Table.Query.RanksDown() {
		return "★ marks the best of a column, and what ties with it."
	}
	return "★ marks the best of a row, and what ties with it."
}

// AnswerOf words one table.
func AnswerOf(t *compare.Table) *Answer { return Answers([]*compare.Table{t})[0] }

// Answers words the tables of one menu of workloads. Each sentence then names its workload,
// and a line says where another rival leads.
func Answers(tables []*compare.Table) []*Answer {
	answers := lo.Map(tables, func(t *compare.Table, _ int) *Answer { return newAnswer(t) })
	menu := newMenu(answers)
	for _, a := range answers {
		for _, c := range a.Cards {
			c.Verdict = c.verdict(menu.condition(c, c))
			c.Lines = lo.Compact([]string{c.exception(), menu.otherLeaders(c)})
			c.addCaveats()
		}
	}
	return answers
}

func newAnswer(t *compare.Table) *Answer {
	q := t.Query
	results := func(heads []compare.Head) []*compare.Result {
		return lo.Map(heads, func(h compare.Head, _ int) *compare.Result { return h.Result })
	}
	a := &Answer{Table: t, Rows: headNames(q.Rows, results(t.Rows)), Columns: headNames(q.Columns, results(t.Columns)), Scope: scope(t)}
	// Rivals have the same names in every card.
	rivals, heads := q.Rivals(), results(t.Columns)
	if q.RanksDown() {
		heads = results(t.Rows)
	}
	heads = lo.UniqBy(heads, func(r *compare.Result) compare.Key { return compare.KeyOf(rivals, r) })
	names := make(map[compare.Key]Name, len(heads))
	for i, name := range headNames(rivals, heads) {
		if len(name) == 0 {
			name = Name{{Text: Title(heads[i].Run)}}
		}
		names[compare.KeyOf(rivals, heads[i])] = name
	}
	for _, l := range t.Layers {
		c := &Card{Layer: l, Heading: MeasureHeading(l.Measure), rivals: rivals, byKey: names}
		c.Workload = Workload(l.Workload, compare.Representatives(compare.ResultsOf(c.Values()))...)
		a.Cards = append(a.Cards, c)
	}
	return a
}

// scope names the main facts that all of a table's results share.
func scope(t *compare.Table) Name {
	ran := lo.Reject(t.Results, func(r *compare.Result, _ int) bool { return r.Failed() })
	if len(ran) == 0 {
		return nil
	}
	dims := []compare.Dimension{compare.ByMachine, compare.ByModel, compare.ByQuant, compare.ByEngine, compare.ByBackend}
	for _, d := range t.Query.Axes() {
		if d.OfSetup() && !d.In(compare.Parallelism) {
			dims = append(dims, d)
		}
	}
	for _, f := range t.Query.Where {
		if !f.OfWorkload() {
			dims = append(dims, f.Dimension)
		}
	}
	return NameBy(slices.DeleteFunc(lo.Uniq(dims), func(d compare.Dimension) bool { return d.Varies(ran) }), ran[0])
}

// Basis lists the statistics and clocks of the card's ranked figures.
func (c *Card) Basis() string {
	var bases []string
	for _, b := range c.Boards {
		if len(b.Ranked) == 0 {
			continue
		}
		m := new(*b.Ranked[0].Metric)
		if m.Suite == b.Workload.Suite {
			m.Suite = ""
		}
		if m.Case != "" && b.Ranked[0].Result.Case == "" {
			bases = append(bases, Join(", ", "case "+m.Case, Basis(m)))
		} else {
			bases = append(bases, Basis(m))
		}
	}
	slices.Sort(bases)
	return Join("; ", slices.Compact(bases)...)
}
