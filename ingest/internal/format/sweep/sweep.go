// Package sweep reads MTP sweeps: server configurations keyed group/config,
// each of which is one run and one arm of the file's study.
package sweep

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "mtp-sweep".
var Reader = &format.Document{Format: "mtp-sweep", Likeness: likeness, Draft: read}

func likeness(root *tree.Node) (best float64) {
	if root.Kind() != tree.Object {
		return 0
	}
	for _, config := range root.Items() {
		share := format.Likeness(config, "startup", "decode_tps", "latency", "memory_log")
		if share > 0.5 || config.Get("decode_tps").Kind() == tree.Object ||
			(config.Get("startup").Kind() == tree.Bool && (share > 0.25 || strings.Contains(config.Key(), "/"))) {
			return format.Sure
		}
		best = max(best, share)
	}
	return best
}

// keyParts finds the settings that a configuration's name states.
var keyParts = map[string]*regexp.Regexp{
	schema.SettingDraftTokens: regexp.MustCompile(`(?:^|[-_/])mtp(\d+)(?:$|[-_])`),
	schema.SettingBatch:       regexp.MustCompile(`(?:^|[-_/])b(\d+)(?:$|[-_])`),
}

func read(out *format.Output, root *tree.Node) {
	for _, config := range root.Items() {
		if !out.Valid(config, "/$defs/config") {
			continue
		}
		d := out.Named(config.Key(), config)
		d.Arm, d.Expect = out.Arm(config.Key()).Name, format.ExpectSetup(schema.DecodeTPS, schema.TTFT)
		for setting, part := range keyParts {
			if m := part.FindStringSubmatch(config.Key()[strings.LastIndexByte(config.Key(), '/')+1:]); m != nil {
				d.Set(setting, m[1], schema.FromFile)
			}
		}
		if config.Get("startup").Is(false) {
			d.Fail("the server did not start")
		}
		readCases(d, config)
		readChecks(d, config)
		for _, line := range config.Get("memory_log").Items() {
			readLogLine(d, line)
		}
	}
}

func readCases(d *format.Draft, config *tree.Node) {
	for _, rate := range config.Get("decode_tps").Items() {
		d.Add(schema.Metric{Name: schema.DecodeTPS, Case: rate.Key(), Stat: schema.StatUnknown}, rate, format.AsIs)
	}
	for _, request := range config.Get("latency").Items() {
		m := schema.Metric{Name: schema.TTFT, Case: request.Key(), Clock: schema.ClockClient}
		d.Add(m, request.Get("ttft_s"), format.AsIs)
		m.Name = schema.E2E
		d.Add(m, request.Get("elapsed_s"), format.AsIs)
		if passed := request.Get("passed"); passed.Known() {
			d.Gates = append(d.Gates, schema.Gate{Name: request.Key(), Met: passed.Is(true), Pointer: passed.Pointer()})
		}
	}
}

// readChecks takes failures that no suite accounts for as failed requests.
func readChecks(d *format.Draft, config *tree.Node) {
	unexplained := len(config.Get("failures").Items())
	for _, suite := range config.Items() {
		if name, ok := strings.CutSuffix(suite.Key(), ".jsonl"); ok {
			count, failed := suite.Get("count").Num(), len(suite.Get("failed").Items())
			d.Share(schema.Metric{Name: schema.Quality, Suite: name}, count-float64(failed), count, "(count - failed) / count", suite)
			unexplained -= failed
		}
	}
	d.Detail("Requests recorded", config.Get("records"))
	if unexplained > 0 && d.Status == schema.Complete {
		d.Status = schema.Partial
		d.Failures = append(d.Failures, fmt.Sprintf("%d of its records failed", unexplained))
	}
}

const number = `-?\d[\d,]*(?:\.\d+)?`

// logLines name their groups after metrics, or else "context".
var logLines = []*format.Pattern{
	format.Line("took", `Model loading took (?P<weights_gib>`+number+`) ?GiB`),
	format.Line("took", `Model loading took .* and (?P<load_s>`+number+`) seconds`),
	format.Line("KV", `Available KV cache memory: (?P<kv_cache_gib>`+number+`) ?GiB`),
	format.Line("KV", `KV cache size: (?P<kv_capacity_tokens>`+number+`) tokens`),
	format.Line("Maximum", `Maximum concurrency for (?P<context>`+number+`) tokens`),
	format.Line("Maximum", `Maximum concurrency for .*: (?P<kv_concurrency>`+number+`)x`),
}

// readLogLine keeps the first of each figure: with several GPUs, each logs its own.
func readLogLine(d *format.Draft, line *tree.Node) {
	said := tree.NewObject(line.Line())
	for _, pattern := range logLines {
		pattern.Put(said, line.Text(), line.Line())
	}
	d.SetFrom(schema.SettingContext, said.Get("context"))
	claimed, want := said.Get(schema.KVConcurrency).Num(), said.Get(schema.KVCapacity).Num()/said.Get("context").Num()
	if !math.IsNaN(claimed) && !format.Agrees(claimed, want, 0) {
		d.Contradict(line, fmt.Sprintf("%s claims a concurrency of %s, but KV tokens / tokens per request gives %s",
			line.Pointer(), format.Short(claimed), format.Short(want)), schema.KVCapacity, schema.KVConcurrency)
	}
	for _, n := range said.Items() {
		if schema.Builtin(n.Key()) && d.Metric(n.Key()) == nil {
			d.Add(format.Clocked(n.Key(), schema.ClockServer), line.StandIn(n), format.Unit{Formula: "read from the log line"})
		}
	}
}
