package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// A Draft is a run, with the evidence about it that only its reader has.
type Draft struct {
	*schema.Run
	From *Output

	// OwnID is the id that the file gives the row, if any. Global marks one that
	// is meant to be unique beyond its file.
	OwnID  string
	Global bool
	// Declared is what the run says that it duplicates. It need not be an id.
	Declared string
	// Supersedes holds the ids, or tails of ids, of the runs that this replaces.
	Supersedes []string

	// Expect lists the metrics, the settings and the "date" that this kind of
	// run should have. Those that do not apply to its workload are passed over.
	Expect []string
	// Partial lists what was recorded for only some of the run's cases.
	Partial []Coverage
	// Failures says in words which requests failed or are missing.
	Failures []string
	// Mismatches holds the stated figures that the file contradicts.
	Mismatches []Mismatch

	// Print is the audit's summary of the run's measurements.
	Print Fingerprint
}

// A Fingerprint is equal for runs with equal times and rates. Digits and Figures
// say how much evidence such a match is.
type Fingerprint struct {
	Hash            uint64
	Digits, Figures int
}

// Coverage says that a field was recorded for Have of Of cases.
type Coverage struct {
	Field    string
	Have, Of int
}

// A Mismatch is a figure that does not follow from the others.
type Mismatch struct {
	Pointer string
	Line    int
	// Fields names the metrics that are in doubt, which are then not ranked.
	Fields  []string
	Message string
}

// Contradict records a mismatch at a node.
func (d *Draft) Contradict(at *tree.Node, message string, fields ...string) {
	d.Mismatches = append(d.Mismatches, Mismatch{at.Pointer(), at.Line(), fields, message})
}

// Recompute checks a stated figure against the value that a formula gives,
// where both exist. Field is the metric that a mismatch puts in doubt, or "".
func (d *Draft) Recompute(stated *tree.Node, want float64, formula, field string) {
	d.RecomputeWithin(stated, want, 0, formula, field)
}

// RecomputeWithin is Recompute for a formula over rounded inputs. Slack is the
// share of want by which their rounding can move it.
func (d *Draft) RecomputeWithin(stated *tree.Node, want, slack float64, formula, field string) {
	got, ok := stated.Float()
	if !ok || Agrees(got, want, slack) {
		return
	}
	d.Contradict(stated, stated.Pointer()+" is "+Short(got)+", but "+formula+" gives "+Short(want), strings.Fields(field)...)
}

// Tolerance is the share by which a recomputed figure may always differ.
const Tolerance = 0.005

// Agrees reports whether a stated figure equals a computed one, to the larger
// of its own rounding and Tolerance, plus slack. A want that is not finite
// stands for a formula that lacked an input, and agrees with everything.
func Agrees(stated, want, slack float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return true
	}
	off := math.Abs(stated-want) - slack*math.Abs(want)
	return off <= Tolerance*math.Abs(want) || off <= Rounding(stated)*(1+1e-9)
}

// Rounding returns half a unit of a figure's last decimal place.
func Rounding(v float64) float64 {
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], v, 'e', 11, 64)
	mantissa, exponent, _ := strings.Cut(string(text), "e")
	power, _ := strconv.Atoi(exponent)
	_, decimals, _ := strings.Cut(strings.TrimRight(mantissa, "0"), ".")
	return math.Pow10(min(0, power-len(decimals))) / 2
}

// Short prints a figure for a message.
func Short(v float64) string {
	if math.Abs(v) >= 1e5 && math.Abs(v) < 1e15 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 5, 64)
}

// Detail keeps a scalar that is shown but not compared, if it is there.
func (d *Draft) Detail(name string, n *tree.Node) {
	d.Details = AppendDetail(d.Details, name, n)
}

// AppendDetail appends a scalar as a detail, if it is there.
func AppendDetail(details []schema.Detail, name string, n *tree.Node) []schema.Detail {
	if text := n.Text(); text != "" {
		details = append(details, schema.Detail{Name: name, Value: text, Pointer: n.Pointer()})
	}
	return details
}

// SetFrom records a scalar as a setting, if it is there.
func (d *Draft) SetFrom(name string, n *tree.Node) {
	if value := SettingText(n); value != "" {
		d.Set(name, value, schema.FromFile)
	}
}

// SettingText spells a scalar as settings do, with "on" and "off" for booleans.
func SettingText(n *tree.Node) string {
	switch {
	case n.Is(true):
		return "on"
	case n.Is(false):
		return "off"
	}
	return strings.TrimSpace(n.Text())
}

// Spelled returns a fact that is yet to be normalised.
func Spelled(n *tree.Node) schema.Fact { return schema.Fact{Spelling: strings.TrimSpace(n.Text())} }
