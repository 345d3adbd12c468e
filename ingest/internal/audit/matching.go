package audit

import (
	"math"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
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

// joinByKey joins a run with the first that had the same key.
func (m *matcher) joinByKey(i int, key uint64) {
	if j, ok := m.first[key]; ok {
		m.join(i, j)
	} else {
		m.first[key] = i
	}
}

// match finds the runs whose measurements are the same.
func match(drafts []*format.Draft) *matcher {
	m := &matcher{drafts, make([]int, len(drafts)), make(map[uint64]int, len(drafts))}
	for i := range drafts {
		m.parent[i] = i
	}
	contents := map[*format.Output]format.Fingerprint{}
	for i, d := range drafts {
		if d.Fingerprint.Digits >= conclusiveDigits {
			m.joinByKey(i, d.Fingerprint.Hash)
			continue
		}
		if _, ok := contents[d.From]; !ok {
			contents[d.From] = content(d.From)
		}
		m.matchWeak(i, contents[d.From])
	}
	m.matchRounded()
	return m
}

// content hashes a file's rows, with their keys and whatever their order.
func content(out *format.Output) (sum format.Fingerprint) {
	for _, d := range out.Drafts {
		sum.Hash += hash([2]uint64{hash(d.Key), d.Fingerprint.Hash})
		sum.Digits += d.Fingerprint.Digits
	}
	return sum
}

// matchWeak matches a run whose few rounded figures could repeat by chance. It
// takes more to make it a duplicate: a whole file that matches, a neighbouring
// row that does, the same id and label, or the same setup and workload.
func (m *matcher) matchWeak(i int, file format.Fingerprint) {
	type key struct {
		kind       string
		own, other uint64
	}
	d := m.drafts[i]
	if file.Digits >= conclusiveDigits {
		m.joinByKey(i, hash(key{"file", hash(d.Key), file.Hash}))
	}
	m.joinByKey(i, hash(key{"bytes", hash(d.Key), d.From.TextHash}))
	if d.OwnID != "" && (d.Label != "" || d.Global) {
		m.joinByKey(i, hash(key{"id", d.Fingerprint.Hash, hash([4]string{d.OwnID, d.Label, d.Hardware.Spelling, d.Model.Spelling})}))
	}
	if d.Fingerprint.Figures == 0 {
		return
	}
	for _, side := range []struct {
		name string
		at   int
	}{{"before", i - 1}, {"after", i + 1}} {
		if side.at < 0 || side.at >= len(m.drafts) {
			continue
		}
		if next := m.drafts[side.at]; next.From == d.From && next.Fingerprint.Hash != d.Fingerprint.Hash &&
			d.Fingerprint.Digits+next.Fingerprint.Digits >= conclusiveDigits && d.Fingerprint.Figures > 1 {
			m.joinByKey(i, hash(key{side.name, d.Fingerprint.Hash, next.Fingerprint.Hash}))
		}
	}
	if d.Fingerprint.Figures > 1 && d.Fingerprint.Digits > supportingDigits {
		fields := fieldsOf(d.Run, schema.FieldHardware, schema.FieldAccelerator, schema.FieldEngineVersion, schema.FieldModel)
		m.joinByKey(i, hash(key{"setup", d.Fingerprint.Hash, fields + hash(d.Model.Spelling) + settingsOf(d.Run)}))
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
	// earlier chains the runs of one anchor, from the latest back.
	type link struct{ run, before int }
	var earlier []link
	latest := make(map[anchor]int, len(m.drafts))
	for i, d := range m.drafts {
		lead := leadingRate(d.Run)
		if lead == nil {
			continue
		}
		key := anchor{lead.Name, math.Round(lead.Value * 100)}
		at, tried := latest[key], 0
		for ; at > 0 && tried < maxCandidates; at, tried = earlier[at-1].before, tried+1 {
			if j := earlier[at-1].run; m.root(j) != m.root(i) && sameRounded(d, m.drafts[j]) {
				m.join(i, j)
			}
		}
		earlier = append(earlier, link{i, latest[key]})
		latest[key] = len(earlier)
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
	matched, figures := alike(a.Run, b.Run)
	if figures < 2 {
		return false
	}
	// The leading rates are equal to the hundredth, so the zeros of 484.00 count too.
	x, y := leadingRate(a.Run).Value, leadingRate(b.Run).Value
	zeros := max(0, int(math.Log10(x))+3-min(digits(x), digits(y)))
	return matched >= conclusiveDigits || (matched+zeros >= supportingDigits && a.Source.Format == b.Source.Format && a.From.Form != b.From.Form &&
		lengths(a) == lengths(b))
}
