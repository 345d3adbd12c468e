package show

import (
	"fmt"
	"math"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Range writes an estimate's range, such as "104 to 139".
func Range(e estimate.Estimate) string {
	metric := e.Like.Metric.Name
	return Value(metric, e.Low) + " to " + Value(metric, e.High)
}

// About writes an estimate with its range, such as "about 121 tok/s (104 to 139)".
func About(e estimate.Estimate) string {
	return "about " + Amount(&schema.Metric{Name: e.Like.Metric.Name, Value: e.Value}) + " (" + Range(e) + ")"
}

// NoEstimate says why an estimate has no figure. It is empty where it has one.
func NoEstimate(e estimate.Estimate, metric string) string {
	s := e.Sizes
	switch {
	case e.Method != "":
		return ""
	case e.Fit == estimate.TooLarge && s.Bytes == 0:
		return fmt.Sprintf("The weights would not fit in its devices' %s GiB, even at %d bits each.",
			Number(s.MemoryBytes/(1<<30)), estimate.FewestBits)
	case e.Fit == estimate.TooLarge:
		return fmt.Sprintf("The weights would not fit: they take %s GiB, and its devices have %s GiB.",
			Number(s.Bytes/(1<<30)), Number(s.MemoryBytes/(1<<30)))
	case e.Scattered:
		return "The results that it would rest on disagree too much for a useful range."
	case metric != schema.DecodeTPS:
		return unrelated + "."
	case s.Kind == "":
		return unrelated + ", and it is not known whether the model is dense or sparse; state that under models: in benchbook.yaml."
	case s.BytesPerToken == 0:
		return unrelated + ", and the size of the weights is unknown; name a quant, or state the parameters in benchbook.yaml."
	case s.GBPerS == 0:
		return unrelated + ", and its memory bandwidth is unknown; state it under devices: or machines: in benchbook.yaml."
	}
	return unrelated + ", and no " + s.Kind + " model ran for one user on as many devices of a known bandwidth."
}

const unrelated = "This machine shares no model of the same kind with one that ran these weights"

var grounds = map[estimate.Method]string{
	estimate.Ratios:    "the ratios between machines on the models that both ran",
	estimate.Size:      "this machine's other models, scaled by their size",
	estimate.Bandwidth: "other machines, scaled by their memory bandwidth",
}

// Grounds says how an estimate was made, and how well that works in the archive. It is empty without a figure.
func Grounds(e estimate.Estimate) string {
	if e.Method == "" {
		return ""
	}
	s := "The estimate comes from " + grounds[e.Method] + "."
	if e.Trials > 0 {
		s += fmt.Sprintf(" With %s left out in turn, the median error is %.1f%%.", plain.Count(e.Trials, "measured cell"), e.MedianErrorPct)
	}
	if e.Trials < estimate.FewTrials {
		s += " Too few cells can test that here, so the range is at least as wide as other archives need."
	}
	return s
}

// Usual judges the figure that a run is known by against its estimate, or is empty without
// one. An honest figure in five lies outside the range, so only twice as far is unusual.
func Usual(r *schema.Run, e estimate.Estimate) string {
	if e.Method == "" {
		return ""
	}
	off, side := math.Log(compare.Headline(r).Value/e.Value)/e.Margin(), "high"
	if off < 0 {
		side = "low"
	}
	switch {
	case math.Abs(off) > 2:
		return "unusually " + side
	case math.Abs(off) > 1:
		return "a little " + side
	}
	return "normal"
}

// Normal is Usual as a sentence, with the estimate.
func Normal(r *schema.Run, e estimate.Estimate) Sentence {
	if e.Method == "" {
		return nil
	}
	return say("Its %s is %s: other results suggest %s for this machine's best setup.",
		text(Noun(e.Like.Metric.Name)), strong(Usual(r, e)), text(About(e)))
}
