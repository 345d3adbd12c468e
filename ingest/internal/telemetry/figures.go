package telemetry

import (
	"fmt"
	"math"
	"strings"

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

// Apply gives a run the figures that its own file lacks. Sharing counts the runs
// that the log is linked to.
func (l *Log) Apply(r *schema.Run, file string, sharing int) {
	w, caveat := l.windowOf(r, sharing)
	r.Telemetry = &schema.Telemetry{File: file, Samples: l.whole.samples, GPUs: l.GPUs(), Seconds: l.whole.seconds(), Runs: sharing, Caveat: caveat}
	base := schema.Metric{File: file, Line: l.line, Clock: schema.ClockUnknown, Derived: true}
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
		watts := p.sum / float64(p.n)
		add(schema.Power, schema.StatMean, watts, p.n, l.formula("mean of", power, w))
		if output := r.Metric(schema.TotalOutputTPS); caveat == "" && output != nil && output.Value > 0 && 2*p.n > w.samples {
			add(schema.Energy, schema.StatSingle, watts/output.Value, p.n, l.formula("mean of", power, w)+" / total output tokens a second")
		}
	}
	peak := func(name string, of sensor) {
		add(name, schema.StatMax, w.sensors[of].max, w.sensors[of].n, l.formula("highest", of, w))
	}
	peak(schema.Temperature, temperature)
	peak(schema.HostMemory, hostMemory)
	if !l.uneven {
		peak(schema.GPUMemory, gpuMemory)
	}
}

// windowOf returns the samples that stand for a run, or else all of them and the reason.
func (l *Log) windowOf(r *schema.Run, sharing int) (*window, string) {
	duration := r.Metric(schema.WallTime)
	switch used := r.Devices.Count(); {
	case l.whole.samples == 0:
		return &l.whole, "The log holds no samples."
	case l.uneven:
		return &l.whole, "The log's rows cannot be sorted by GPU, so power and memory cannot be added up."
	case sharing > 1:
		return &l.whole, fmt.Sprintf("The log covers %d runs, and does not say when each ran.", sharing)
	case used > 0 && used != l.GPUs():
		return &l.whole, fmt.Sprintf("The log covers %s, and the run used %d.", plain.Count(l.GPUs(), "GPU"), used)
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

func (l *Log) formula(statistic string, of sensor, w *window) string {
	names := l.header.namesOf(of)
	summed := of == power || of == gpuMemory
	joint := ", "
	if summed {
		joint = " + "
	}
	text := statistic + " " + plain.Shorten(strings.Join(names, joint), 200)
	for _, c := range l.header.columns {
		if c.sensor == of && c.scale != 1 {
			text += fmt.Sprintf(" / %.0f", 1/c.scale)
			break
		}
	}
	var remarks []string
	if summed && l.gpus > 1 {
		remarks = append(remarks, fmt.Sprintf("summed over %d GPUs", l.gpus))
	}
	if idle := l.whole.samples - w.samples; idle > 0 {
		remarks = append(remarks, "without "+plain.Count(idle, "idle sample")+" at the log's ends")
	}
	if remark := strings.Join(remarks, ", "); remark != "" {
		return text + " (" + remark + ")"
	}
	return text
}
