package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// doubtful reports the figures that a run's own observations put in doubt. Nothing
// is wrong with the file, so the finding is a note.
func doubtful(rep *report, d *format.Draft) {
	doubtCutContext(d)
	doubtBacklog(d)
	reportDoubts(rep, d)
}

func reportDoubts(rep *report, d *format.Draft) {
	for _, doubt := range d.Doubts {
		if doubt.Unless != nil && doubt.Unless(d.Run) {
			continue
		}
		fields := taintIf(d.Run, schema.RuleDoubtful, doubt.Covers)
		if slices.Contains(fields, schema.TotalOutputTPS) { // A telemetry log's energy follows from it.
			fields = lo.Union(fields, taint(d.Run, schema.RuleDoubtful, present(d.Run, []string{schema.Energy})))
		}
		if len(fields) > 0 {
			remedy := cmp.Or(doubt.Remedy, "Remove the cause, and measure again. The metrics concerned are not ranked.")
			rep.add(d.Run, schema.RuleDoubtful, schema.Note, doubt.Reason, remedy, fields...)
		}
	}
}

// doubtCutContext doubts a single request that did not fit its context.
func doubtCutContext(d *format.Draft) {
	const padding = 1.05 // Engines round the context up.
	tokens := statOf(d.Run, schema.InputTokens, schema.StatSingle) + statOf(d.Run, schema.OutputTokens, schema.StatSingle)
	if context := float64(d.SettingCount(schema.SettingContext)); context > 0 && tokens > padding*context && len(d.Doubts) == 0 {
		d.Doubt(fmt.Sprintf("the request has %.0f tokens and the context holds %.0f, "+
			"so the server cut it, and its rates are those of a shorter one", tokens, context))
	}
}

// doubtBacklog doubts the latencies at a fixed rate if requests waited in the client, where no
// latency counts them. The evidence is a recorded delay, or a limit on users that slowed the sending.
func doubtBacklog(d *format.Draft) {
	// A delay counts from a tenth of a second, which timers and threads explain, and a tenth of the latency.
	const leastDelay, leastShare = 0.1, 0.1
	const effect = ", which the latencies leave out"
	r, load := d.Run, d.Workload.Load()
	latencies := []string{schema.TTFT, schema.E2E, schema.RequestOutputTPS}
	if d.SendDelay >= max(leastDelay, leastShare*firstKnown(meanOf(r, schema.TTFT), meanOf(r, schema.E2E), 0)) {
		d.Doubt(fmt.Sprintf("requests waited %.3g s in the client on average before they were sent"+effect, d.SendDelay), latencies...)
		return
	}
	if load.Rate == 0 || load.Users == 0 || d.InRounds || d.Pauses {
		return
	}
	served, latency := meanOf(r, schema.RequestsPerS), firstKnown(meanOf(r, schema.E2E), meanLatency(r))
	requests := served * meanOf(r, schema.WallTime)
	// By Little's law, the rate needs rate × latency users. Random arrivals miss it by the square root of their number.
	if needed := load.Rate * latency; requests > float64(load.Users) && needed > float64(load.Users)*(1.1+2/math.Sqrt(requests)) {
		d.Doubt(fmt.Sprintf("%s requests a second need %.0f in flight, and the client allowed %d, so requests waited there"+effect,
			format.Short(load.Rate), needed, load.Users), latencies...)
	}
}

// untimedReasoning doubts the runs of a tool that overlooks reasoning, where another run shows
// that their model reasons. Their first token is then that of the answer.
func untimedReasoning(rep *report, drafts []*format.Draft) {
	reasoned := map[string]string{}
	for _, d := range drafts {
		if key := d.Model.Key(); d.Reasoned && key != "" {
			reasoned[key] = cmp.Or(reasoned[key], d.ID)
		}
	}
	for _, d := range drafts {
		if proof := reasoned[d.Model.Key()]; proof != "" && d.SkipsReasoning && d.Counts() {
			d.Doubt("the model reasons, as "+proof+" shows, and this tool neither times nor counts reasoning: "+
				"its first token is that of the answer",
				schema.TTFT, schema.RequestOutputTPS, schema.TotalOutputTPS, schema.TotalTokenTPS)
			reportDoubts(rep, d)
		}
	}
}
