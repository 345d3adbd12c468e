// Package ollama reads Ollama's timings: the replies of its API, and what
// `ollama run --verbose` prints. One reply is one run. Printed timings become an
// object with the keys of a reply.
package ollama

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "ollama".
var Reader = &format.Tool{Format: "ollama", Likeness: likeness, Select: replies, Blocks: blocks, Draft: readReply}

func likeness(row *tree.Node) float64 {
	return max(format.Marked(row, "eval_count", "eval_duration"), format.Marked(row, "model", "created_at", "done"))
}

// replies keeps the last of a stream's chunks, as only that has timings.
func replies(in *format.Input, out *format.Output, rows []*tree.Node) []*tree.Node {
	if last := rows[len(rows)-1]; last.Get("done").Is(false) && len(in.JSON().Errors) == 0 {
		out.Report(schema.RuleIncomplete, schema.Warning, last,
			"the last reply is cut off before its final chunk, so it has no measurements", "Save the whole stream.")
	}
	return slices.DeleteFunc(rows, func(row *tree.Node) bool {
		timed := row.First("eval_count", "eval_duration", "prompt_eval_duration") != nil
		return row.Kind() == tree.Null || (row.Kind() == tree.Object && !timed)
	})
}

var fields = []format.Field{
	{Name: schema.FieldModel, At: "model"}, {Name: schema.FieldDate, At: "created_at"}, {Name: "Processor", At: "processor"},
	{Name: "settings.context", At: "context_length"},
	{Name: schema.InputTokens, At: "prompt_eval_count"}, {Name: schema.OutputTokens, At: "eval_count"},
	{Name: schema.CachedTokens, At: "prompt_eval_cached_count"},
}

// coldLoad is the load time, in nanoseconds, above which the model was not in memory.
const coldLoad = 0.5e9

// splitProcessor matches what `ollama ps` says of a model that is partly on the CPU.
var splitProcessor = regexp.MustCompile(`^\d+%/(\d+)% CPU/GPU$`)

func readReply(d *format.Draft, r *format.Result) {
	reply := r.Node
	if d.Engine.Spelling = "Ollama"; r.Printed {
		d.Workload.Concurrency = new(1)
	}
	if strings.EqualFold(reply.Get("processor").Text(), "100% CPU") {
		d.Accelerator.Spelling = schema.NoAccelerator
	}
	if split := splitProcessor.FindStringSubmatch(reply.Get("processor").Text()); split != nil {
		d.Set(record.SettingGPUOffload, split[1], schema.FromFile)
	}
	d.Remote = remoteOf(reply)
	input, output := reply.Get("prompt_eval_count"), reply.Get("eval_count")
	d.Lengths(input.Num(), output.Num(), 0, 0)

	readDecode(d, reply)
	readPrefill(d, reply)
	d.Feeds(reply.Get("load_duration"), schema.LoadTime)
	load, whole := reply.Get("load_duration"), reply.Get("total_duration").Num()
	phases := reply.Get("prompt_eval_duration").Count() + reply.Get("eval_duration").Count()
	// The audit compares the two phases alone with the whole.
	if float64(phases) <= whole && load.Num()+float64(phases) > 1.05*whole {
		d.Contradict(load, "loading, the prompt and the reply take longer than total_duration, which includes them", schema.LoadTime, schema.E2E)
	}
	d.Add(server(schema.E2E), reply.Get("total_duration"), format.Nanoseconds)
	if load.Num() >= coldLoad {
		d.Add(server(schema.LoadTime), load, format.Nanoseconds)
		d.Notes = append(d.Notes, "The model was loaded for this reply, which its end-to-end time includes.")
	}
	d.Describe(reply, fields...)
	d.ShortPrompt(input)
}

func server(name string) schema.Metric {
	return schema.Metric{Name: name, Clock: schema.ClockServer, N: 1}
}

// remoteOf reads the keys that a reply has if Ollama passed its request on.
func remoteOf(reply *tree.Node) format.Remote {
	host := reply.Get("remote_host").Text()
	if address, err := url.Parse(host); err == nil && address.Hostname() == "ollama.com" {
		return format.OllamaCloud
	}
	if host != "" || reply.Get("remote_model").Text() != "" {
		return format.OtherHost
	}
	return format.NotRemote
}

// readDecode reads the reply's phase, whose duration starts with the first token.
func readDecode(d *format.Draft, reply *tree.Node) {
	count, duration, stated := reply.Get("eval_count"), reply.Get("eval_duration"), reply.Get("eval_rate")
	if count.Num() == 1 {
		d.Notes = append(d.Notes, format.NoteOneToken)
		return
	}
	if d.Expect = append(d.Expect, schema.DecodeTPS); duration.Num() == 0 && !(stated.Num() > 0) {
		if count.Num() > 1 {
			d.Contradict(duration, duration.Pointer()+" is 0 for "+count.Text()+" tokens, which is no measurement and is left out",
				schema.DecodeTPS, schema.DecodeTime)
		}
		return
	}
	m, rate := server(schema.DecodeTPS), count.Num()/duration.Num()*1e9
	switch share := format.StepShare(count.Num()); {
	case stated != nil:
		d.DecodeOverSteps(m, stated, count)
		d.Recompute(stated, rate, "eval_count / eval_duration", schema.DecodeTPS)
	case share == 1:
		d.Derive(m, rate, "eval_count / eval_duration", duration)
	default:
		d.Derive(m, rate*share, "(eval_count − 1) / eval_duration", duration)
	}
	d.Add(server(schema.DecodeTime), duration, format.Nanoseconds)
}

// readPrefill reads the prompt's phase. Its count includes the tokens from cache, and its
// duration and rate do not.
func readPrefill(d *format.Draft, reply *tree.Node) {
	duration, stated := reply.Get("prompt_eval_duration"), reply.Get("prompt_eval_rate")
	tokens, formula := reply.Get("prompt_eval_count").Num(), "prompt_eval_count / prompt_eval_duration"
	if cached := reply.Get("prompt_eval_cached_count"); cached.Num() > 0 {
		tokens, formula = tokens-cached.Num(), "(prompt_eval_count - prompt_eval_cached_count) / prompt_eval_duration"
	}
	allCached := tokens <= 0
	if !allCached {
		d.Expect = append(d.Expect, schema.PrefillTPS)
	}
	switch m, rate := server(schema.PrefillTPS), tokens/duration.Num()*1e9; {
	case duration.Num() == 0 && !(stated.Num() > 0): // Some versions give a cached prompt no time.
		return
	case allCached:
	case d.Add(m, stated, format.AsIs):
		d.Recompute(stated, rate, formula, schema.PrefillTPS)
	default:
		d.Derive(m, rate, formula, duration)
	}
	d.Add(server(schema.PrefillTime), duration, format.Nanoseconds)
}
