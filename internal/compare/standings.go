package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Form is what standings show.
type Form string

// The forms of standings.
const (
	FormLead Form = "lead"
	FormTie  Form = "tie"
	FormNone Form = "none"
)

// An Obstacle is why standings have no leader.
type Obstacle int

// The obstacles.
const (
	// NoContest means that no two rivals meet.
	NoContest Obstacle = iota + 1
	// AllLose means that each rival loses to another.
	AllLose
	// TooNoisy means that the gap at the top is too noisy to tell.
	TooNoisy
)

// Standings sum up a layer, from the cells that it shows and from nothing else. Rivals
// meet in contests: the like figures of a row, or of a column where the rivals are rows.
type Standings struct {
	Form     Form
	Obstacle Obstacle
	// Rivals has the Leaders first, then the rest by their ratio. Rivals that did not meet the Reference come last.
	Rivals, Leaders []*Rival
	// Reference is what each rival is drawn against. It is nil without a rival.
	Reference *Rival
	Contests  int
	// Top is the first leader, or the rival whose lead is too noisy. Next is
	// its closest rival that is no leader, or the baseline. Either may be nil.
	Top, Next *Rival
	// Unmet is a rival that loses to none, never met Top, and beats as many or is best more often. It is mostly nil.
	Unmet *Rival
	// Gap is the ratio of Top against Next, and Pairs are their figures, with Top's as B.
	Gap   float64
	Pairs []Pair
	// Exception is nil if there is none.
	Exception *Exception
	// AlsoDiffers has what differs within contests, besides the rivals.
	AlsoDiffers []Confounder

	contests contests
}

// A Rival is one value of the dimensions that compete.
type Rival struct {
	// Result is one that has its values.
	Result *Result
	// Values are the figures of its cells.
	Values []*Value
	// Ratios has its gain over the reference in each contest of both, in rising order, and
	// Ratio is their median. A figure of zero makes a gain of 0 or infinity.
	Ratios []float64
	Ratio  float64
	// It is best, or tied for that, in BestIn of its Contests.
	Contests, BestIn int

	// index is its place by name, which settles what figures leave open.
	index int
}

// HasRatio reports a rival that met the reference, with figures that have a ratio.
func (r *Rival) HasRatio() bool { return r.Ratio > 0 && !math.IsInf(r.Ratio, 1) }

// A Confounder is a dimension that differs within a number of contests.
type Confounder struct {
	Dimension
	Contests int
}

// Figure returns the figure of a rival in the only contest.
func (s *Standings) Figure(r *Rival) *Value {
	return s.contests[0].cellOf(r).Value
}

// Workloads returns the workload of each contest.
func (s *Standings) Workloads() []Workload {
	return lo.Map(s.contests, func(c contest, _ int) Workload { return c[0].Result.Workload })
}

// A contest is the cells of two rivals or more, best first.
type contest []*Cell

// contests can be asked who leads them.
type contests []contest

func standingsOf(q Query, cells []*Cell) Standings {
	dims := q.Rivals()
	slices.SortFunc(cells, func(a, b *Cell) int {
		if c := compareIn(dims, a.Result, b.Result); c != 0 {
			return c
		}
		return cmp.Or(strings.Compare(a.Value.Run.ID, b.Value.Run.ID), strings.Compare(a.Result.Case, b.Result.Case))
	})
	var s Standings
	for i, own := range Partition(cells, func(c *Cell) Key { return KeyOf(dims, c.Result) }) {
		s.Rivals = append(s.Rivals, &Rival{Result: own[0].Result, Values: make([]*Value, len(own)), index: i})
		for j, c := range own {
			c.rival, s.Rivals[i].Values[j] = s.Rivals[i], c.Value
		}
	}
	s.contests = contestsOf(q, cells)
	s.Contests = len(s.contests)
	for _, c := range s.contests {
		for i, cell := range c {
			cell.rival.Contests++
			if cell.Star = Tie(cell.entry(), c[0].entry()); cell.Star {
				cell.rival.BestIn++
			}
			if i > 0 {
				cell.Against = cell.Value.Against(c[0].Value)
			}
		}
	}
	s.findLeaders(q.Baseline)
	s.Exception = s.exception(q)
	s.AlsoDiffers = s.contests.confounders(dims)
	s.drawAgainstReference(q.Baseline)
	return s
}

// contestsOf groups the cells that may be ranked against each other. Different models
// meet only where they are the rivals, and an unknown model meets nothing.
func contestsOf(q Query, cells []*Cell) contests {
	shared := q.Rows
	if q.RanksDown() {
		shared = q.Columns
	}
	if shared = append(slices.Clip(shared), ByWorkload, ByCase); !ByModel.In(q.Rivals()) {
		shared = append(shared, ByKnownModel)
	}
	known := lo.Filter(cells, func(c *Cell, _ int) bool { return ByKnownModel.Known(c.Result) })
	all := AppendGroups(nil, known, 2, func(c *Cell) Key { return KeyOf(shared, c.Result) })
	return lo.Map(all, func(c []*Cell, _ int) contest {
		sortBestFirst(c)
		for _, cell := range c {
			cell.contest = c
		}
		return c
	})
}

// cellOf returns a rival's cell, or nil.
func (c contest) cellOf(rival *Rival) *Cell {
	cell, _ := lo.Find(c, func(cell *Cell) bool { return cell.rival == rival })
	return cell
}

// gains returns those of one rival over another in the contests of both, in rising order.
func (all contests) gains(rival, other *Rival) (gains []float64) {
	for _, c := range all {
		if own, theirs := c.cellOf(rival), c.cellOf(other); own != nil && theirs != nil {
			gains = append(gains, cellGain(own, theirs))
		}
	}
	slices.Sort(gains)
	return gains
}

// setRatios sets the Ratios and the Ratio of every other rival against one.
func (s *Standings) setRatios(reference *Rival) {
	for _, r := range s.Rivals {
		r.Ratios, r.Ratio = r.Ratios[:0], 0
	}
	for _, c := range s.contests {
		own := c.cellOf(reference)
		for _, other := range c {
			if own != nil && other != own {
				other.rival.Ratios = append(other.rival.Ratios, cellGain(other, own))
			}
		}
	}
	for _, r := range s.Rivals {
		if slices.Sort(r.Ratios); len(r.Ratios) > 0 {
			r.Ratio = medianGain(r.Ratios)
		}
	}
}

// cellGain is Gain, but also orders figures that are not above zero.
func cellGain(c, reference *Cell) float64 {
	switch gain := Gain(c.Value.Metric, reference.Value.Metric); {
	case gain > 0:
		return gain
	case Tie(c.Value.Entry, reference.Value.Entry):
		return 1
	case bestFirst(c.entry(), reference.entry()) < 0:
		return math.Inf(1)
	}
	return 0
}

// medianGain takes the geometric mean of two middle gains, so that A against B is the
// inverse of B against A.
func medianGain(sorted []float64) float64 {
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	switch {
	case low == high:
		return low
	case low == 0 && math.IsInf(high, 1):
		return 1
	}
	return math.Sqrt(low * high)
}

// beats reports a median gain beyond the tie margin.
func (all contests) beats(gain float64) bool {
	margin := schema.Define(all[0][0].Value.Metric.Name).Display().TieMargin
	return 1-1/gain > margin*(1+1e-9)
}

// findLeaders sets the form, and the rivals that the sentence is about.
func (s *Standings) findLeaders(baseline string) {
	unbeaten := s.contests.unbeaten()
	if s.Form = FormNone; len(unbeaten) == 0 {
		if s.Obstacle = AllLose; s.Contests == 0 {
			s.Obstacle = NoContest
		}
		return
	}
	leaders := s.contests.leadersAmong(unbeaten)
	leads := lo.Keyify(leaders)
	if r, ok := lo.Find(unbeaten, func(r record) bool {
		return !lo.HasKey(leads, r.rival) && (r.wins == unbeaten[0].wins || r.bestIn > unbeaten[0].bestIn)
	}); ok {
		s.Unmet = r.rival
	}
	s.Top = leaders[0]
	s.setRatios(s.Top)
	for _, r := range s.Rivals {
		if len(r.Ratios) == 0 || lo.HasKey(leads, r) {
			continue
		}
		// A rival that ties with the top, but loses to another, is not behind it.
		gap, isBaseline := 1/r.Ratio, baseline != "" && r.Result.Run.Arm == baseline
		if s.contests.beats(gap) && (s.Next == nil || gap < s.Gap || isBaseline) {
			s.Next, s.Gap = r, gap
			if isBaseline {
				break
			}
		}
	}
	if s.Next != nil {
		s.Pairs = s.contests.pairs(s.Next, s.Top)
	}
	noisy := lo.CountBy(s.Pairs, func(p Pair) bool { return p.Outcome == Noisy })
	switch {
	case len(leaders) > 1:
		s.Form = FormTie
	case 2*noisy > len(s.Pairs):
		s.Obstacle = TooNoisy
		return
	default:
		s.Form = FormLead
	}
	s.Leaders = leaders
}

// GapIsShared reports whether each leader beats Next, by as much as Top does, within the tie margin.
func (s *Standings) GapIsShared() bool {
	agrees := func(own float64) bool { return s.contests.beats(own) && !s.contests.beats(max(own/s.Gap, s.Gap/own)) }
	return lo.EveryBy(s.Leaders, func(r *Rival) bool {
		gains := s.contests.gains(r, s.Next)
		return gains != nil && agrees(medianGain(gains))
	})
}

// pairs returns the figures of two rivals in each contest of both.
func (all contests) pairs(a, b *Rival) (pairs []Pair) {
	for _, c := range all {
		if x, y := c.cellOf(a), c.cellOf(b); x != nil && y != nil {
			pairs = append(pairs, newPair(x.Value, y.Value))
		}
	}
	return pairs
}

// drawAgainstReference chooses the reference, and sorts the rivals by their ratios to it.
func (s *Standings) drawAgainstReference(baseline string) {
	if len(s.Rivals) == 0 {
		return
	}
	isBaseline := func(r *Rival) bool { return baseline != "" && r.Result.Run.Arm == baseline && r.Contests > 0 }
	place := make([]int, len(s.Rivals))
	for i, r := range s.Leaders {
		if s.Contests > 1 { // In a single contest, the figures give the order.
			place[r.index] = i - len(s.Leaders)
		}
	}
	fullestFirst := func(a, b *Rival) int {
		return cmp.Or(TrueFirst(isBaseline(a), isBaseline(b)), TrueFirst(a.Contests > 0, b.Contests > 0), len(b.Values)-len(a.Values))
	}
	s.Reference = slices.MinFunc(s.Rivals, func(a, b *Rival) int { return cmp.Or(fullestFirst(a, b), TrueFirst(a == s.Top, b == s.Top)) })
	if s.Reference != s.Top { // The ratios are against Top so far.
		s.setRatios(s.Reference)
		most := 1.0
		for _, r := range s.Rivals {
			if r.Ratio > most && fullestFirst(r, s.Reference) == 0 {
				s.Reference, most = r, r.Ratio
			}
		}
		s.setRatios(s.Reference)
	}
	if r := s.Reference; r.Contests > 0 {
		r.Ratios, r.Ratio = slices.Repeat([]float64{1}, r.Contests), 1
	}
	slices.SortStableFunc(s.Rivals, func(a, b *Rival) int {
		return cmp.Or(place[a.index]-place[b.index], TrueFirst(len(a.Ratios) > 0, len(b.Ratios) > 0), cmp.Compare(b.Ratio, a.Ratio), b.BestIn-a.BestIn)
	})
}

// confounders counts, for each dimension besides the rivals', the contests in which it differs.
// Where models are the rivals, every setup is known to be another.
func (all contests) confounders(rivals []Dimension) (list []Confounder) {
	if ByModel.In(rivals) {
		return nil
	}
	var differing []Dimension
	for _, c := range all {
		differing = append(differing, Varying(lo.Map(c, func(cell *Cell, _ int) *Result { return cell.Result }))...)
	}
	for _, same := range Partition(differing, KeyFor) {
		if d := same[0]; !d.Among(rivals) && d != ByArm {
			list = append(list, Confounder{d, len(same)})
		}
	}
	slices.SortStableFunc(list, func(a, b Confounder) int { return b.Contests - a.Contests })
	return list
}
