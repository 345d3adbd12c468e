package audit

import (
	"math"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// maxCandidates bounds the runs that one run is compared with figure by figure,
// which keeps matching linear. Exact copies are found without it.
const maxCandidates = 24

// matcher sorts runs into classes that hold one measurement each.
type matcher struct {
	drafts []*format.Draft
	// parent links the runs of a class, by their index, as a union-find.
	parent []int
	first  map[uint64]int
	// weak holds, by a key that is weak evidence, the first runs that had it.
	weak     map[uint64][]int
	contents map[*format.Output]format.Fingerprint
}

func (m *matcher) root(i int) int {
	for m.parent[i] != i {
		m.parent[i] = m.parent[m.parent[i]]
		i = m.parent[i]
	}
	return i
}

func (m *matcher) join(i, j int) {
	i, j = m.root(i), m.root(j)
	m.parent[max(i, j)] = min(i, j)
}

// classes returns each class at the index of its first run, and nil at the others.
func (m *matcher) classes() [][]*format.Draft {
	classes := make([][]*format.Draft, len(m.drafts))
	for i, d := range m.drafts {
		classes[m.root(i)] = append(classes[m.root(i)], d)
	}
	return classes
}

// joinByKey joins a run with the first that had the same key.
func (m *matcher) joinByKey(i int, key uint64) {
	if j, ok := m.first[key]; ok {
		m.join(i, j)
	} else {
		m.first[key] = i
	}
}

// joinUnlessApart is joinByKey for weak evidence, which another machine, day or
// build defeats.
func (m *matcher) joinUnlessApart(i int, key uint64) {
	d := m.drafts[i]
	m.joinByKey(i, key+hash([3]string{d.Hardware.Value, d.Date.Value, d.EngineVersion.Value}))
	earlier := m.weak[key]
	if j, ok := lo.Find(earlier, func(j int) bool { return !apart(d, m.drafts[j]) && !apart(d, m.drafts[m.root(j)]) }); ok {
		m.join(i, j)
	} else if len(earlier) < maxCandidates {
		m.weak[key] = append(earlier, i)
	}
}

// apart reports whether two runs are known to differ in machine, time or build. Two
// forms of one result can name its machine in other words, and differ in its time.
func apart(a, b *format.Draft) bool {
	differ := func(x, y string) bool { return x != y && x != "" && y != "" }
	oneForm := a.Source.Format == b.Source.Format && a.From.Form == b.From.Form
	stated := a.Hardware.From != schema.FromFile && b.Hardware.From != schema.FromFile
	timed := oneForm && a.Date.Value != a.Day() && b.Date.Value != b.Day()
	return ((oneForm || stated) && differ(a.Hardware.Value, b.Hardware.Value)) || differ(a.Day(), b.Day()) ||
		(timed && differ(a.Date.Value, b.Date.Value)) || differ(a.EngineVersion.Value, b.EngineVersion.Value)
}

// match finds the runs whose measurements are the same.
func match(drafts []*format.Draft) *matcher {
	m := &matcher{
		drafts: drafts, parent: lo.Range(len(drafts)), first: make(map[uint64]int, len(drafts)),
		weak: map[uint64][]int{}, contents: map[*format.Output]format.Fingerprint{},
	}
	for i, d := range drafts {
		if d.Fingerprint.Noise >= rowNoise {
			m.joinByKey(i, d.Fingerprint.Hash)
		} else {
			m.matchWeak(i)
		}
	}
	m.matchRounded()
	return m
}

// content hashes a file's rows, with their keys and whatever their order.
func (m *matcher) content(out *format.Output) format.Fingerprint {
	sum, known := m.contents[out]
	if known {
		return sum
	}
	for _, d := range out.Drafts {
		sum.Hash += hash([2]uint64{hash(d.Key), d.Fingerprint.Hash})
		sum.Digits += d.Fingerprint.Digits
		sum.Noise += d.Fingerprint.Noise
	}
	m.contents[out] = sum
	return sum
}

// namedByForm lists what a copy may lack, or have in other words, as those come from its place in the archive.
var namedByForm = compare.By(schema.FieldHardware, schema.FieldAccelerator, schema.FieldEngineVersion, schema.FieldModel, compare.ArmName)

// matchWeak matches a run whose few rounded figures could repeat by chance. It
// takes more to make it a duplicate: a whole file that matches, a neighbouring
// row that does, the same id and label, or the same setup and workload.
func (m *matcher) matchWeak(i int) {
	key := func(kind string, own, other uint64) uint64 { return hash([3]uint64{hash(kind), own, other}) }
	d := m.drafts[i]
	own, file := d.Fingerprint, m.content(d.From)
	if own.Digits >= conclusiveDigits && own.Figures > 1 {
		m.joinUnlessApart(i, own.Hash)
	}
	switch whole := key("file", hash(d.Key), file.Hash); {
	case file.Noise >= fileNoise:
		m.joinByKey(i, whole)
	case file.Digits >= conclusiveDigits:
		m.joinUnlessApart(i, whole)
	default:
		m.joinUnlessApart(i, key("bytes", hash(d.Key), d.From.TextHash))
	}
	if d.OwnID != "" && (d.Label != "" || d.Global) {
		m.joinByKey(i, key("id", own.Hash, hash([4]string{d.OwnID, d.Label, d.Hardware.Spelling, d.Model.Spelling})))
	}
	for j := max(i-1, 0); j <= min(i+1, len(m.drafts)-1); j++ {
		next, supported := m.drafts[j].Fingerprint, own.Figures > 1 || own.Figures == 1 && own.Digits > supportingDigits
		if supported && m.drafts[j].From == d.From && next.Hash != own.Hash && own.Digits+next.Digits >= conclusiveDigits {
			m.joinUnlessApart(i, key("neighbour", own.Hash, next.Hash+hash(j-i)))
		}
	}
	if own.Figures > 1 && own.Digits > supportingDigits {
		setup := hash(familyOf(d.Run, namedByForm...)) + hash([2]string{d.Model.Spelling, d.Quant.Value})
		m.joinUnlessApart(i, key("setup", own.Hash, setup))
	}
}

// matchRounded finds a result that was saved in two forms, or copied in part.
// Every form prints its leading rates to at least two decimals, so those pick
// the candidates.
func (m *matcher) matchRounded() {
	type anchor struct {
		metric     string
		hundredths float64
	}
	earlier, candidates := make(map[anchor][]int, len(m.drafts)), make([][]int, len(m.drafts))
	for i, d := range m.drafts {
		m.parent[i] = m.root(i) // So that the search below only reads the classes.
		if lead := leadingRate(d.Run); lead != nil {
			key := anchor{lead.Name, math.Round(lead.Value * 100)}
			known := earlier[key]
			candidates[i], earlier[key] = known[max(0, len(known)-maxCandidates):], append(known, i)
		}
	}
	same := make([][]int, len(m.drafts))
	parallel.Each(m.drafts, func(i int, d *format.Draft) {
		for _, j := range candidates[i] {
			if m.parent[j] != m.parent[i] && sameRounded(d, m.drafts[j]) {
				same[i] = append(same[i], j)
			}
		}
	})
	for i := range same {
		for _, j := range same[i] {
			m.join(i, j)
		}
	}
}

func leadingRate(r *schema.Run) *schema.Metric {
	for _, name := range []string{schema.TotalOutputTPS, schema.DecodeTPS, schema.PrefillTPS, schema.CombinedTPS, schema.TotalTokenTPS} {
		if m := r.Metric(name); m != nil {
			return m
		}
	}
	return nil
}

func lengths(d *format.Draft) [2]int {
	return [2]int{lo.FromPtrOr(d.Workload.InputTokens, -1), lo.FromPtrOr(d.Workload.OutputTokens, -1)}
}

func sameRounded(a, b *format.Draft) bool {
	matched, values := alike(a.Run, b.Run)
	if values < 2 || (matched.Noise < rowNoise && apart(a, b)) {
		return false
	}
	// The leading rates are equal to the hundredth, so the zeros of 484.00 count too.
	x, y := leadingRate(a.Run).Value, leadingRate(b.Run).Value
	zeros := max(0, int(math.Log10(x))+3-min(digits(x), digits(y)))
	otherForm := a.Source.Format == b.Source.Format && a.From.Form != b.From.Form && lengths(a) == lengths(b)
	return matched.Noise >= rowNoise || (matched.Digits >= conclusiveDigits && matched.Figures > 1) ||
		(matched.Digits+zeros >= supportingDigits && otherForm)
}
