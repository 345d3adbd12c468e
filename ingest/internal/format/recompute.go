package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// A Mismatch is a figure that does not follow from the others.
type Mismatch struct {
	Pointer string
	Line    int
	// Fields names the metrics that are in doubt, which are then not ranked, nor
	// are those that follow from them.
	Fields []string
	// WholeRun puts all of the run's times and rates in doubt.
	WholeRun bool
	Message  string
}

// Contradict records a mismatch at a node.
func (d *Draft) Contradict(at *tree.Node, message string, fields ...string) {
	d.Mismatches = append(d.Mismatches, Mismatch{Pointer: at.Pointer(), Line: at.Line(), Fields: fields, Message: message})
}

// ContradictRun records a mismatch that voids all of the run's times and rates.
func (d *Draft) ContradictRun(at *tree.Node, message string) {
	d.Mismatches = append(d.Mismatches, Mismatch{Pointer: at.Pointer(), Line: at.Line(), WholeRun: true, Message: message})
}

// CheckRequested compares the average length of the replies with the length that
// was asked for. A server may stop early, but does not go far beyond it.
func (d *Draft) CheckRequested(at *tree.Node, average, requested float64) {
	if requested > 0 && average > 1.5*requested+2 {
		d.Contradict(at, "replies average "+Short(average)+" tokens where "+Short(requested)+" were asked for, so tokens were overcounted", schema.OutputTokens)
	}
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

// RoundingShare returns the relative error that rounding may have given a printed figure.
func RoundingShare(v float64) float64 {
	if !(v > 0) {
		return 0
	}
	return 2 * Rounding(v) / v
}
