package telemetry

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A log stands for a run if their times differ by no more than this share of the run
// and two intervals, and if it has minSamples.
const (
	tolerance  = 0.1
	minSamples = 3
)

// GPUs returns how many GPUs the log covers, as rows or as columns.
func (l *Log) GPUs() int {
	return max(1, l.gpus) * max(1, len(l.header.namesOf(power)), len(l.header.namesOf(gpuMemory)))
}

// Apply gives the runs that the log is linked to the figures that their own files lack.
// To split the log among several, it reads the file again through reread.
func (l *Log) Apply(runs []*schema.Run, file string, reread func(...Span) *Log) {
	var parts map[*schema.Run]*window
	var unsplit string
	if len(runs) > 1 {
		parts, unsplit = l.split(runs, reread)
	}
	for _, r := range runs {
		w, caveat := parts[r], cmp.Or(l.unfitFor(r), unsplit)
		remark := "the run's part of a log of " + plain.Count(len(runs), "run")
		switch {
		case caveat != "":
		case len(runs) == 1:
			w, caveat = l.windowOf(r)
			remark = "without " + plain.Count(l.whole.samples-w.samples, "idle sample") + " at the log's ends"
		case w == nil:
			caveat = fmt.Sprintf("The log covers %d runs, and this one is too short to be told from its neighbours.", len(runs))
		}
		if caveat != "" || w.samples == l.whole.samples {
			w, remark = &l.whole, ""
		}
		r.Telemetry = &schema.Telemetry{File: file, Samples: l.whole.samples, GPUs: l.GPUs(), Seconds: l.whole.seconds(), Runs: len(runs),
			Caveat: caveat}
		l.addFigures(r, w, remark)
		if r.Setting(schema.SettingPowerLimit) == "" && l.unfitFor(r) == "" {
			r.Set(schema.SettingPowerLimit, l.powerLimit(w), schema.FromFile)
		}
	}
}

// powerLimit spells the limit during a window as the runner does: "350", or "250/350" for
// GPUs that differ. It is "" if the limit is unknown, or changed within the window.
func (l *Log) powerLimit(w *window) string {
	highest := w.sensors[powerLimit]
	switch {
	case highest.max == 0 || highest.min != highest.max:
		return ""
	case l.GPUs() == 1:
		return fmt.Sprintf("%.0f", highest.max)
	case l.whole.sensors[powerLimit].min != l.whole.sensors[powerLimit].max || len(l.limits) > l.GPUs():
		return ""
	}
	var limits []string
	for _, watts := range slices.Sorted(slices.Values(l.limits)) {
		limits = append(limits, fmt.Sprint(watts))
	}
	return strings.Join(limits, "/")
}

// addFigures adds a window's figures to a run that has its Telemetry. The remark says
// which samples the window has, if not all.
func (l *Log) addFigures(r *schema.Run, w *window, remark string) {
	caveat := r.Telemetry.Caveat
	base := schema.Metric{File: r.Telemetry.File, Line: l.line, Clock: schema.ClockUnknown, Derived: true}
	if caveat != "" {
		base.Case = schema.CaseWholeLog
	}
	add := func(name, stat string, value float64, n int, formula string) {
		if m := base; r.Metric(name) == nil && value > 0 {
			m.Name, m.Stat, m.Value, m.N, m.Formula = name, stat, value, n, formula
			r.Metrics = append(r.Metrics, m)
		}
	}
	if p := w.sensors[power]; p.n > 0 && !l.uneven {
		watts, mean := p.sum/float64(p.n), l.formula("mean of", power, remark)
		add(schema.Power, schema.StatMean, watts, p.n, mean)
		if output := r.Metric(schema.TotalOutputTPS); caveat == "" && output != nil && output.Value > 0 && 2*p.n > w.samples {
			add(schema.Energy, schema.StatSingle, watts/output.Value, p.n, mean+" / total output tokens a second")
		}
	}
	peak := func(name string, of sensor) {
		add(name, schema.StatMax, w.sensors[of].max, w.sensors[of].n, l.formula("highest", of, remark))
	}
	peak(schema.Temperature, temperature)
	peak(schema.HostMemory, hostMemory)
	if !l.uneven {
		peak(schema.GPUMemory, gpuMemory)
	}
}

// unfitFor says why no part of the log can stand for a run, or is "".
func (l *Log) unfitFor(r *schema.Run) string {
	switch used, _ := r.GPUsUsed(); {
	case l.whole.samples == 0:
		return "The log holds no samples."
	case l.uneven:
		return "The log's rows cannot be sorted by GPU, so power and memory cannot be added up."
	case r.Accelerator.Value == schema.NoAccelerator:
		return "The run used no GPU."
	case r.SpansMachines():
		return "The run spans machines, and the log covers one."
	case used > 0 && used != l.GPUs():
		return fmt.Sprintf("The log covers %s, and the run used %d.", plain.Count(l.GPUs(), "GPU"), used)
	case l.idle():
		return "No GPU was at work in the log, so it may be of another GPU or another time."
	}
	return ""
}

// idle reports a log in which no GPU was ever busy. Some samplers write utilisation as a
// fraction, which a mean from 0.3 to 1 gives away.
func (l *Log) idle() bool {
	u := l.whole.sensors[utilisation]
	return u.n > 0 && l.busy.samples == 0 && (u.max > 1 || u.sum < 0.3*float64(u.n))
}

// windowOf returns the samples that stand for the log's only run, or else all of them
// and the reason.
func (l *Log) windowOf(r *schema.Run) (*window, string) {
	duration := r.Metric(schema.WallTime)
	switch {
	case duration == nil:
		return &l.whole, "The run does not record how long it took, so the log may cover more."
	case l.whole.samples < minSamples:
		return &l.whole, "The log has too few samples to stand for the run."
	case l.whole.elapsed == 0:
		return &l.whole, "The log has no times, so it may cover more than the run."
	}
	best := &l.whole
	off := func(w *window) float64 { return math.Abs(w.seconds() - duration.Value) }
	if l.busy.samples >= minSamples && off(&l.busy) < off(best) {
		best = &l.busy
	}
	if off(best) > tolerance*duration.Value+min(2*best.interval(), duration.Value/2) {
		return &l.whole, fmt.Sprintf("The log covers %.0f s, and the run took %.0f s.", l.whole.seconds(), duration.Value)
	}
	return best, ""
}

func (l *Log) formula(statistic string, of sensor, remark string) string {
	joint, remarks := ", ", ""
	if of.summed() {
		joint = " + "
	}
	text := statistic + " " + plain.Shorten(strings.Join(l.header.namesOf(of), joint), 200)
	if c, scaled := lo.Find(l.header.columns, func(c column) bool { return c.sensor == of && c.scale != 1 }); c.scale > 1 {
		text += fmt.Sprintf(" × %.0f", c.scale)
	} else if scaled {
		text += fmt.Sprintf(" / %.0f", 1/c.scale)
	}
	if of.summed() && l.gpus > 1 {
		remarks = fmt.Sprintf("summed over %d GPUs, ", l.gpus)
	}
	if remarks = strings.TrimSuffix(remarks+remark, ", "); remarks != "" {
		return text + " (" + remarks + ")"
	}
	return text
}
