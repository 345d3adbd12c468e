package show

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A menu is the cards of one question under all of its workloads.
type menu struct {
	// lines has the cards of one measure whose workloads differ along one axis alone.
	lines map[line][]*Card
	// cards has the first ones.
	cards []*Card
}

type line struct {
	measure compare.Measure
	axis    string
	rest    compare.Workload
}

func newMenu(answers []*Answer) *menu {
	m := &menu{lines: map[line][]*Card{}}
	for _, c := range lo.FlatMap(answers, func(a *Answer, _ int) []*Card { return a.Cards }) {
		if c.parts, c.implied = c.workloadParts(); len(m.cards) < maxCards {
			m.cards = append(m.cards, c)
		}
		for _, axis := range compare.WorkloadAxes {
			if _, ok := axis.Along(c.Layer.Workload); ok {
				k := line{c.Measure, axis.Name, axis.Without(c.Layer.Workload)}
				m.lines[k] = append(m.lines[k], c)
			}
		}
	}
	return m
}

// place words a place on an axis, such as "512 tokens in" or "8 users".
func place(axis compare.Axis, text string) string {
	switch axis.Name {
	case schema.FieldInputTokens:
		return text + " tokens in"
	case schema.FieldOutputTokens:
		return text + " tokens out"
	}
	return DimensionValue(axis.Dimension, text)
}

// Place writes a place on an axis as it was stated.
func Place(x float64) string {
	if x >= 1000 {
		return plain.Int(int64(x))
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

const promptsPart, testPart = "prompts", "test"

// workloadParts words each part of a card's workload. A part that is a row gives its contests' range. Those that
// go without saying on the card itself are implied: the test in its heading, its single user, and an empty context.
func (c *Card) workloadParts() (parts, implied map[string]string) {
	w, workloads := c.Layer.Workload, c.Standings.Workloads()
	if len(workloads) == 0 {
		workloads = lo.Map(c.Boards, func(b *compare.Leaderboard, _ int) compare.Workload { return b.Workload })
	}
	parts = map[string]string{promptsPart: Join(" · ", w.Suite, w.Prompts())}
	implied = map[string]string{schema.FieldDepth: DimensionValue(compare.ByField(schema.FieldDepth), "0")}
	if w.SinglePhase() {
		implied[testPart] = compare.Workload{Input: w.Input, Output: w.Output}.String()
		if w.Concurrency == 1 {
			implied[schema.FieldConcurrency] = DimensionValue(compare.ByField(schema.FieldConcurrency), "1")
		}
	}
	for _, axis := range compare.WorkloadAxes {
		var xs []float64
		for _, b := range workloads {
			if x, ok := axis.Along(b); ok && (!b.SinglePhase() || axis.Name == schema.FieldDepth || axis.IsLoad() && x > 1) {
				xs = append(xs, x)
			}
		}
		if parts[axis.Name] = ""; lo.Max(xs) > 0 {
			parts[axis.Name] = place(axis, strings.Join(lo.Uniq([]string{Place(slices.Min(xs)), Place(slices.Max(xs))}), " to "))
		}
	}
	return parts, implied
}

var partOrder = []string{
	promptsPart, testPart, schema.FieldInputTokens, schema.FieldOutputTokens, schema.FieldConcurrency, schema.FieldRate, schema.FieldDepth,
}

// condition names a card's workload by the fewest parts that tell it from the others of the
// menu, such as "With 512 tokens in", and by all in which it differs from the card that it is said under.
func (m *menu) condition(c, under *Card) string {
	own, needed := c.parts, map[string]bool{}
	others := lo.Filter(m.cards, func(o *Card, _ int) bool { return o.Table != c.Table })
	for {
		telling, fewest := "", len(others)
		for _, name := range partOrder {
			// A part that the workload lacks says nothing, but for an empty context.
			if text := own[name]; text != "" || name == schema.FieldDepth {
				if sharing := lo.CountBy(others, func(o *Card) bool { return o.parts[name] == text }); sharing < fewest {
					telling, fewest = name, sharing
				}
			}
		}
		if telling == "" {
			break
		}
		needed[telling] = true
		others = slices.DeleteFunc(others, func(o *Card) bool { return o.parts[telling] != own[telling] })
	}
	named := lo.Filter(partOrder, func(p string, _ int) bool {
		return own[p] != "" && needed[p] || c.part(p) != "" && c.part(p) != under.part(p)
	})
	// Parts that share a preposition make one phrase: "On sharegpt with 8 users at depth 4,096".
	var phrases []string
	for i, names := range lo.PartitionBy(named, prepositionOf) {
		preposition := prepositionOf(names[0])
		if i > 0 {
			preposition = strings.ToLower(preposition)
		}
		phrases = append(phrases, preposition+" "+List(lo.Map(names, func(name string, _ int) string { return c.part(name) })))
	}
	return strings.Join(phrases, " ")
}

func (c *Card) part(name string) string { return cmp.Or(c.parts[name], c.implied[name]) }

func prepositionOf(part string) string {
	switch part {
	case testPart:
		return "In"
	case promptsPart:
		return "On"
	case schema.FieldRate, schema.FieldDepth:
		return "At"
	}
	return "With"
}

// rowAxis returns the axis that is all that tells a card's contests apart, or nil.
func (c *Card) rowAxis() *compare.Axis {
	for i, axis := range compare.WorkloadAxes {
		if axis.In(c.Table.Query.Axes()) && len(c.Standings.LeadersBy(axis.Dimension)) == c.Standings.Contests {
			return &compare.WorkloadAxes[i]
		}
	}
	return nil
}

// A step is who leads at one place on an axis.
type step struct {
	x    float64
	text string
	// key is equal for the same leaders. Changed marks leaders that a reader of the card would not expect.
	key     string
	changed bool
}

// step sets the leaders of one of a card's contests, or of another card, against the card's own.
func (c *Card) step(x float64, of *Card, leaders []*compare.Rival) step {
	names := of.names(leaders)
	s := step{x: x, text: leading(names), key: strings.Join(slices.Sorted(slices.Values(names)), "\x00")}
	switch tied := len(leaders) == len(of.Standings.Rivals); {
	case len(leaders) == 0:
		s.text = "none leads"
	case tied:
		s.text, s.changed = "they tie", len(c.Standings.Leaders) == 1
	default:
		s.changed = !lo.Some(names, c.names(c.Standings.Leaders)) || len(c.Standings.Leaders) == len(c.Standings.Rivals)
	}
	return s
}

// otherLeaders says where the lead changes: along the table's own rows, else along an axis
// of the menu, else under the first other workload. It is empty if it never does.
func (m *menu) otherLeaders(c *Card) string {
	if axis := c.rowAxis(); axis != nil {
		if text := along(*axis, lo.Map(c.Standings.LeadersBy(axis.Dimension), func(s compare.Stage, _ int) step {
			x, _ := axis.Along(s.At.Workload)
			return c.step(x, c, s.Leaders)
		})); text != "" {
			return text
		}
	}
	// A card that follows another figure's choice of setups shows other setups under another workload.
	if len(c.Standings.Leaders) == 0 || c.Follows {
		return ""
	}
	// Another leads only where this card's leader took part.
	top := c.Name(c.Standings.Top)
	// The lead passes along an axis only between rivals that are at both places.
	passes := func(o *Card, _ int) bool {
		return o.hasAny(top) && (len(o.Standings.Leaders) == 0 || c.hasAny(o.names(o.Standings.Leaders)...))
	}
	for _, axis := range compare.WorkloadAxes {
		cards := m.lines[line{c.Measure, axis.Name, axis.Without(c.Layer.Workload)}]
		if len(cards) > maxLine || !slices.Contains(cards, c) {
			continue
		}
		steps := lo.Map(append([]*Card{c}, lo.Filter(cards, passes)...), func(o *Card, _ int) step {
			x, _ := axis.Along(o.Layer.Workload)
			return c.step(x, o, o.Standings.Leaders)
		})
		if text := along(axis, lo.UniqBy(steps, func(s step) float64 { return s.x })); text != "" {
			return text
		}
	}
	for _, o := range m.cards {
		if o.Measure != c.Measure || o.Workload == c.Workload && maps.Equal(o.parts, c.parts) {
			continue
		}
		if s := c.step(0, o, o.Standings.Leaders); s.changed && o.hasAny(top) {
			if condition := m.condition(o, c); condition != "" {
				return condition + ", " + s.text + "."
			}
		}
	}
	return ""
}

// hasAny reports whether a rival of one of these names is in a contest.
func (c *Card) hasAny(names ...string) bool {
	return slices.ContainsFunc(c.Standings.Rivals, func(r *compare.Rival) bool { return r.Contests > 0 && slices.Contains(names, c.Name(r)) })
}

const (
	// maxCards and maxLine bound the cards of a menu, and of one axis, that a card is set against.
	maxCards, maxLine = 256, 64
	// maxStretches is the most changes of the lead that a line can hold and still be read once.
	maxStretches = 3
)

// along words the leaders along an axis, such as "With 512 tokens in, A leads; from 2,048, B leads."
func along(axis compare.Axis, steps []step) string {
	slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.x, b.x) })
	var stretches [][]step
	for i, s := range steps {
		if i == 0 || s.key != steps[i-1].key {
			stretches = append(stretches, nil)
		}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], s)
	}
	if len(stretches) < 2 || len(stretches) > maxStretches || !slices.ContainsFunc(steps, func(s step) bool { return s.changed }) {
		return ""
	}
	var clauses []string
	for i, own := range stretches {
		span := strings.Join(lo.Uniq([]string{Place(own[0].x), Place(own[len(own)-1].x)}), " to ")
		switch {
		case i == 0:
			span = prepositionOf(axis.Name) + " " + place(axis, span)
		case i == len(stretches)-1 && len(own) > 1:
			span = "from " + Place(own[0].x)
		default:
			span = "at " + span
		}
		clauses = append(clauses, span+", "+own[0].text)
	}
	if text := strings.Join(clauses, "; ") + "."; withinMaxWords(text) {
		return text
	}
	return "The lead changes with the " + axis.Noun + "."
}
