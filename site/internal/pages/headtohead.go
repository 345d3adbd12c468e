package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	headToHeadRows    = 15
	headToHeadColumns = 3
)

// rivalFacts are the facts that a page sets head to head, the most telling first.
// Models are no rivals: they do different work.
var rivalFacts = compare.By(schema.FieldHardware, schema.FieldEngine, schema.FieldBackend, schema.FieldQuant, schema.FieldAccelerator, schema.FieldEngineVersion)

// rivalMatchers returns one for each of rivalFacts, and for each setting that was changed on its own.
func rivalMatchers(effects []compare.Effect) []*compare.Matcher {
	settings := lo.FilterMap(effects, func(e compare.Effect, _ int) (string, bool) {
		_, isFact := schema.LookupField(e.Factor)
		return schema.SettingPrefix + e.Factor, !isFact && e.Factor != compare.ArmName && len(e.OneSided) == 0
	})
	dims := slices.Concat(rivalFacts, compare.By(slices.Sorted(slices.Values(lo.Uniq(settings)))...))
	return lo.Map(dims, func(d compare.Dimension, _ int) *compare.Matcher { return compare.NewMatcher(d) })
}

// A rivalry is the head-to-heads of one dimension's values, in a leading measure.
type rivalry struct {
	*compare.Matcher
	results []*compare.Result
	lead    compare.Measure
	// paired have matched pairs, and unpaired counts the others.
	paired   []*compare.Versus
	unpaired int
}

// rivalries returns those of the dimensions in which the results differ.
func rivalries(results []*compare.Result, dims []*compare.Matcher, lead compare.Measure) (all []rivalry) {
	for _, d := range dims {
		if !slices.ContainsFunc(results, func(r *compare.Result) bool { return d.Key(r.Run) != d.Key(results[0].Run) }) {
			continue
		}
		each := d.HeadToHeads(results, lead)
		paired := filter(each, hasPairs)
		slices.SortStableFunc(paired, func(a, b *compare.Versus) int {
			return cmp.Or(len(b.Pairs)-len(a.Pairs), cmp.Compare(b.Ratio, a.Ratio))
		})
		// An accelerator or a version that only changes with its machine or engine is no rival.
		if len(paired) > 0 || len(each) > 0 && d.Kind == schema.KindSetup && d.Follows == "" {
			all = append(all, rivalry{d, results, lead, paired, len(each) - len(paired)})
		}
	}
	return all
}

func hasPairs(v *compare.Versus) bool { return len(v.Pairs) > 0 }

// in returns the head-to-heads that have pairs in a measure.
func (r rivalry) in(m compare.Measure) []*compare.Versus {
	if m == r.lead || len(r.paired) == 0 {
		return r.paired
	}
	return filter(r.HeadToHeads(r.results, m), hasPairs)
}

func (st *standings) rivals(dims []*compare.Matcher) []rivalry {
	return rivalries(st.results, dims, st.boards[0].measure)
}

// measures returns the leading measure, and those that readers want next.
func (st *standings) measures() []compare.Measure {
	measures := lo.Uniq(lo.Map(st.boards, func(b *figureBoard, _ int) compare.Measure { return b.measure }))
	return first(filter(measures, func(m compare.Measure) bool { return m == measures[0] || speedOrQuality(m) }), headToHeadColumns)
}

func speedOrQuality(m compare.Measure) bool {
	return schema.Define(m.Metric).Timed || m.Metric == schema.Quality
}

// mainRivalry returns that of the machines if there are several, else of the first fact that has pairs.
// A setting comes only where no fact varies.
func mainRivalry(rivals []rivalry) (rivalry, bool) {
	if r, ok := lo.Find(rivals, func(r rivalry) bool {
		return r.Name == schema.FieldHardware || r.Kind == schema.KindSetup && len(r.paired) > 0
	}); ok {
		return r, true
	}
	return lo.First(rivals)
}

// mainHeadToHead says what matched pairs show in a board's figure. Where the leading setup's
// machine, engine or the like is in no pair, it says that first.
func (p *page) mainHeadToHead(b *figureBoard, rivals []rivalry) ui.Block {
	r, ok := mainRivalry(rivals)
	if !ok {
		return nil
	}
	results, leader := b.Results(), r.Text(b.Ranked[0].Run)
	next, found := lo.Find(b.Ranked, func(o compare.Placed) bool { return r.Text(o.Run) != leader && r.Text(o.Run) != "" })
	if !found {
		return nil
	}
	top := r.Compare(results, leader, r.Text(next.Run), b.measure)
	paired := filter([]*compare.Versus{top}, hasPairs)
	// Of machines, the two best matter. Of engines and the like, those that win most.
	if len(r.paired) > 0 && (len(paired) == 0 || r.Name != schema.FieldHardware) {
		paired = lo.CoalesceSliceOrEmpty(filter(r.HeadToHeads(results, b.measure), hasPairs), paired)
	}
	var unmatched, matched ui.HTML
	if leader != "" && !hasPairs(top) && !slices.ContainsFunc(paired, func(v *compare.Versus) bool { return v.A == leader || v.B == leader }) {
		unmatched = p.noPair(b, top, next.Value)
	}
	if len(paired) > 0 {
		matched = p.sentence(show.HeadToHead(show.Strongest(paired)))
	}
	return ui.Stack(ui.Paragraph(unmatched), ui.Answer(matched))
}

// noPair says that the leader's value of a dimension, A, has no pair with B, whose best figure is next.
func (p *page) noPair(b *figureBoard, v *compare.Versus, next *compare.Value) ui.HTML {
	var caveat string
	// The sentences on the leader, and on a near pair, have caveats of their own.
	if next != b.Ranked[1].Value && len(v.Near()) == 0 {
		caveat = show.SpeculationCaveat(b.Ranked[0].Entry, next.Entry, v.A, v.B)
	}
	return ui.Join(" ", p.sentence(show.HeadToHead(v)), ui.If("In their best setups, %s", ui.Text(caveat)), ui.F("%s has what to measure.", p.link(gapsPath, "Gaps")))
}

// headToHeads compares what varies over all of a subject's workloads. It is nil where that
// would only repeat the table of one workload.
func (p *page) headToHeads(results []*compare.Result, dims []*compare.Matcher) ui.Block {
	if distinct(results, sharedWorkload) < 2 {
		return nil
	}
	lead := compare.Lead(results)
	rivals := rivalries(results, dims, lead)
	workloads := map[compare.Workload]bool{}
	for _, r := range rivals {
		for _, v := range r.paired {
			for _, pair := range v.Pairs {
				workloads[sharedWorkload(pair.A.Result)] = true
			}
		}
	}
	if len(workloads) < 2 {
		return nil
	}
	measures := []compare.Measure{lead}
	for _, metric := range lo.Ternary(lead.Metric == schema.TotalOutputTPS, wantedUnderLoad, wantedAlone) {
		m := compare.Measure{Metric: metric}
		if m != lead && speedOrQuality(m) && len(measures) < headToHeadColumns && slices.ContainsFunc(results, func(r *compare.Result) bool { return r.Value(m) != nil }) {
			measures = append(measures, m)
		}
	}
	return p.headToHeadTable(rivals, measures)
}

// headToHeadTable has a row for each two values that have matched pairs, and says where some have none.
func (p *page) headToHeadTable(rivals []rivalry, measures []compare.Measure) ui.Block {
	t := &ui.Table{Class: "versus", Head: []ui.Cell{ui.Words("With all else equal")}}
	for _, m := range measures {
		t.Head = append(t.Head, ui.Num(ui.Text(schema.Define(m.Metric).Label)))
	}
	var unpaired []ui.HTML
	for _, r := range rivals {
		if r.unpaired > 0 {
			unpaired = append(unpaired, ui.Name(show.DimensionNoun(r.Dimension)))
		}
		columns := lo.Map(measures, func(m compare.Measure, _ int) map[[2]string]*compare.Versus {
			return lo.KeyBy(r.in(m), func(v *compare.Versus) [2]string { return [2]string{v.A, v.B} })
		})
		for _, v := range r.paired {
			row := []ui.Cell{ui.Words(ui.F("**%s** against %s", ui.Name(show.DimensionValue(v.Dimension, v.B)), ui.Name(show.DimensionValue(v.Dimension, v.A))) +
				ui.Small(ui.Join(" · ", ui.Name(show.DimensionNoun(v.Dimension)), p.pairsLink(v))))}
			for _, column := range columns {
				same := column[[2]string{v.A, v.B}]
				if swapped := column[[2]string{v.B, v.A}]; swapped != nil {
					same = swapped.Swapped()
				}
				row = append(row, versusCell(same))
			}
			t.Add(row...)
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return ui.Stack(p.table("Head to head", t.Trim(), headToHeadRows), ui.Note(ui.Join(" ",
		"A ratio is the geometric mean over pairs of results that differ in nothing else. Above 1× is better, for times too.",
		lo.Ternary(len(unpaired) > 0, ui.F("Some values of %s have no such pair; %s has what to measure.", ui.List(unpaired), p.link(gapsPath, "Gaps")), ""))))
}

func (p *page) pairsLink(v *compare.Versus) ui.HTML {
	return p.compareLink(lo.Ternary[ui.HTML](len(v.Pairs) == 1, "compare the pair", "compare a pair"), v.Pairs[0].A.Run, v.Pairs[0].B.Run)
}

// versusCell shows B's ratio to A, and in how many pairs it is ahead.
func versusCell(v *compare.Versus) ui.Cell {
	if v == nil {
		return ui.Cell{Body: ui.Small("no pair"), Absent: true}
	}
	n, size := len(v.Pairs), show.Ratio(v.Ratio)
	if show.Unit(v.Measure.Metric) == "%" {
		size = show.Signed(v.Difference) + " points"
	}
	var body ui.HTML
	switch {
	case v.Ties == n:
		body = outcome(compare.Verdict{Outcome: compare.Tied}, size)
	case v.Wins+v.Losses == 0:
		body = outcome(compare.Verdict{Outcome: compare.Noisy}, size)
	case v.Losses == 0:
		body = outcome(compare.Verdict{Outcome: compare.Better}, size)
	case v.Wins == 0:
		body = outcome(compare.Verdict{Outcome: compare.Worse}, size)
	default:
		body = ui.Text(size) + " mixed"
	}
	part := func(count int, words ui.HTML) ui.HTML { return lo.Ternary(count > 0, ui.Int(count)+words, "") }
	tally := ui.Count(n, "pair")
	if n > 1 {
		tally += ": " + ui.Join(", ", part(v.Wins, " ahead"), part(v.Ties, " tied"), part(v.Losses, " behind"), part(v.Noisy, " too noisy"))
	}
	speculating := lo.CountBy(v.Pairs, func(pair compare.Pair) bool {
		return show.Speculation(pair.A.Entry)+show.Speculation(pair.B.Entry) != ""
	})
	otherDays := lo.CountBy(v.Pairs, func(pair compare.Pair) bool { return !pair.SameDay && pair.A.Run.Day() != "" && pair.B.Run.Day() != "" })
	return ui.Num(body + ui.Small(tally) + ui.Small(ui.Join(", ", part(lo.CountBy(v.Pairs, compare.Pair.FollowsRate), " set by the rate offered"),
		part(lo.CountBy(v.Pairs, compare.Pair.WinnerQueues), " with a far longer wait"), part(speculating, " with speculation"), part(otherDays, " across days"))))
}
