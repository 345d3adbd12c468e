// Package llamatimings reads the timings that llama.cpp gives for one request: those
// that its programs print at the end, llama-server's log, and the `timings` of a
// reply. One request is one run, except in a long log. Printed timings become an
// object with the keys of a reply's.
package llamatimings

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "llama-timings".
type Reader struct{}

// FormServerLog is the Form of a file that llama-server logged.
const FormServerLog = "server-log"

// Name implements format.Reader.
func (Reader) Name() string { return "llama-timings" }

// Detect implements format.Reader.
func (Reader) Detect(in *format.Input) float64 {
	if isLog(in) && printed(in.Text, 1) != nil {
		return format.Sure
	}
	return withoutEvents(in).Best(likeness)
}

// isLog also takes the JSON lines that llama-server logged in 2024.
func isLog(in *format.Input) bool {
	return in.Prints("eval time") || in.Prints("t/s | Generation:") ||
		(len(in.JSON().Docs) > 1 && bytes.Contains(in.Text, []byte(`"function":"print_timings"`)))
}

// withoutEvents makes JSON lines of a streamed reply's server-sent events.
func withoutEvents(in *format.Input) *format.Input {
	if !in.Prints(`"predicted_ms"`) || !in.Prints("data: {") {
		return in
	}
	return &format.Input{Text: bytes.ReplaceAll(in.Text, []byte("data: {"), []byte("{"))}
}

// timingsOf returns a reply's timings, or the row itself if it was saved without its reply.
func timingsOf(row *tree.Node) *tree.Node { return cmp.Or(row.Get("timings"), row) }

func likeness(row *tree.Node) float64 {
	return format.Marked(timingsOf(row), "prompt_n", "prompt_ms", "predicted_n", "predicted_ms")
}

// A source is the part of llama.cpp that timed a request.
type source int

const (
	// fromServer counts the first token of a reply, but not its time.
	fromServer source = iota
	// fromContext times forward passes, and counts those after the first token.
	fromContext
	// fromChat is llama-cli's summary of the server's rates, without counts.
	fromChat
)

// A request is one set of timings, with what the text around it says.
type request struct {
	row    *tree.Node
	source source
	// start is nil for a reply.
	start *llamalog.Start
	// task is nil unless the request stands among a server's own lines.
	task *task
	// reused marks a prompt of which an unknown part came from cache.
	reused bool
}

// Read implements format.Reader.
func (Reader) Read(in *format.Input, out *format.Output) {
	events := withoutEvents(in)
	requests := replies(events.Rows(likeness))
	if requests != nil {
		defer out.ReportJSON(events.JSON())
	} else {
		out.Form = "console"
	}
	if isLog(in) {
		logged := printed(in.Text, limits.Rows+1)
		if len(logged) > limits.Rows {
			out.Exceed("the file", limits.Rows, "run")
		}
		served := lo.CountBy(logged, func(r *request) bool { return r.source == fromServer })
		if requests == nil && (served > maxRequests || slices.ContainsFunc(logged, func(r *request) bool { return r.task != nil })) {
			out.Form = FormServerLog
		}
		requests = append(requests, withoutEchoes(logged, requests)...)
		slices.SortStableFunc(requests, func(a, b *request) int { return a.row.Line() - b.row.Line() })
	}
	for i, r := range requests {
		if r.start != nil && r.row.Cut() {
			out.ReportUnfinished(r.row.Line())
		} else if out.ValidRow(r.row, "/$defs/result") {
			d := out.Numbered(i+1, r.row)
			r.readSetup(d)
			r.readFigures(d)
		}
	}
	if out.Form == FormServerLog && len(out.Drafts) > maxRequests {
		Summarise(out, "the log holds more than "+plain.Count(maxRequests, "request"), "To rank a test's requests, save their part of the log as a file of its own.")
	}
}

// replies keeps the last chunk of each stream, as every chunk may have timings.
func replies(rows []*tree.Node) (requests []*request) {
	for i, row := range rows {
		id := row.Get("id").Text()
		if row.Get("stop").Is(false) || (id != "" && i+1 < len(rows) && rows[i+1].Get("id").Text() == id && row.Get("choices") != nil) {
			continue
		}
		if row.Kind() != tree.Object || likeness(row) > 0 {
			requests = append(requests, &request{row: row})
		}
	}
	return requests
}

// withoutEchoes drops the logged timings of requests whose replies the file has too.
func withoutEchoes(logged, replies []*request) []*request {
	key := func(r *request) [3]int {
		t := timingsOf(r.row)
		return [3]int{t.Get("predicted_n").Count(), t.Get("prompt_ms").Count(), t.Get("predicted_ms").Count()}
	}
	seen := map[[3]int]bool{}
	for _, r := range replies {
		seen[key(r)] = true
	}
	return slices.DeleteFunc(logged, func(r *request) bool { return seen[key(r)] })
}

var fingerprint = regexp.MustCompile(`^b(\d+)-(\w+)$`)

func (r *request) readSetup(d *format.Draft) {
	timings := timingsOf(r.row)
	if timings.Get("draft_n").Num() > 0 {
		d.Set(schema.SettingSpeculation, "on", schema.FromFile)
	}
	if r.start != nil {
		r.start.Describe(d, timings.Get("prompt_n").Count())
		return
	}
	var log llamalog.Log
	if m := fingerprint.FindStringSubmatch(r.row.Get("system_fingerprint").Text()); m != nil {
		log.Build, log.Commit = m[1], m[2]
	}
	log.SetBuild(d)
	d.Date = format.UnixDate(r.row.Get("created").Num())
	if model := r.row.Get("model"); model.Text() != "gpt-3.5-turbo" { // Older servers say so to a request that names no model.
		d.Model = format.Spelled(model)
	}
}
