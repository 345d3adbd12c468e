// Package guidellm reads GuideLLM's JSON reports, in the layout before 0.4 and
// in schemas 1 and 2. One benchmark, which is one level of load, is one run.
package guidellm

import (
	"cmp"
	"math"
	"regexp"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "guidellm".
type Reader struct{}

// Name implements format.Reader.
func (Reader) Name() string { return "guidellm" }

// Detect implements format.Reader.
func (Reader) Detect(in *format.Input) float64 { return in.Best(likeness) }

func likeness(report *tree.Node) float64 {
	if report.Get("metadata", "guidellm_version") != nil {
		return format.Sure
	}
	benchmarks := report.Get("benchmarks").Items()
	if len(benchmarks) == 0 {
		return 0
	}
	if benchmarks[0].Get("metrics", "time_to_first_token_ms") != nil || benchmarks[0].Get("type_").Text() == "generative_benchmark" {
		return format.Sure
	}
	return 0.9 * format.Likeness(benchmarks[0], "metrics", "start_time", "requests")
}

// Read implements format.Reader.
func (Reader) Read(in *format.Input, out *format.Output) {
	defer out.ReportJSON(in.JSON())
	count := 0
	for _, report := range in.Rows(likeness) {
		list := report.Get("benchmarks")
		valid := report.Known() && out.ValidEnvelope(report, "/$defs/report", list)
		for _, b := range list.Items() {
			if count++; valid && out.ValidRow(b, "/$defs/benchmark") {
				d := out.Numbered(count, b)
				totals := cmp.Or(b.Get("metrics", "request_totals"), b.Get("request_totals"))
				readSetup(d, b, report, totals)
				readMetrics(d, b, totals.Get("successful").Count())
			}
		}
	}
}

func readSetup(d *format.Draft, b, report, totals *tree.Node) {
	// A request that was still running when the time limit came did not fail.
	succeeded := totals.Get("successful").Num()
	d.Outcome(succeeded, succeeded+totals.Get("errored").Num(), "successful / (successful + errored)", totals)
	if unfinished := totals.Get("incomplete"); unfinished.Num() > 0 {
		d.Detail("Requests unfinished at the end", unfinished)
	}
	d.Model = format.Spelled(cmp.Or(b.Get("config", "backend", "model"), b.Get("worker", "backend_model")))
	d.SentTo(cmp.Or(b.Get("config", "backend", "target"), b.Get("worker", "backend_target")).Text())
	d.Date = format.UnixDate(b.Get("start_time").Num())
	d.Detail("GuideLLM version", report.Get("metadata", "guidellm_version"))

	data := cmp.Or(b.Get("config", "requests", "data"), b.Get("request_loader", "data")).Text()
	d.Lengths(successful(b, "prompt_token_count").Get("mean").Num(), successful(b, "output_token_count").Get("mean").Num(),
		nominal(data, "prompt"), nominal(data, "output"))
	length := successful(b, "output_token_count").Get("mean")
	d.CheckRequested(length, length.Num(), nominal(data, "output"))
	d.Recompute(totals.Get("total"), succeeded+totals.Get("errored").Num()+totals.Get("incomplete").Num(), "successful + errored + incomplete", schema.Success)
	d.PeakUsers = totals.Get("total").Count()

	strategy, w := cmp.Or(b.Get("config", "strategy"), b.Get("args", "strategy")), &d.Workload
	d.Label = strategy.Get("type_").Text()
	switch rate := strategy.Get("rate").Num(); {
	case d.Label == "synchronous":
		w.Concurrency = new(1)
	case strategy.Get("streams").Count() > 0:
		w.Concurrency = strategy.Get("streams").IntPtr()
	case rate > 0:
		rate, _ = strconv.ParseFloat(strconv.FormatFloat(rate, 'g', 4, 64), 64) // A sweep computes its rates.
		w.Rate = &rate
	case strategy.Get("max_concurrency").Count() > 0:
		w.Concurrency = new(min(strategy.Get("max_concurrency").Count(), cmp.Or(d.PeakUsers, math.MaxInt)))
	default:
		d.UnknownLoad(totals.Get("total").Count())
	}
}

var lengthOption = regexp.MustCompile(`\b(prompt|output)_tokens["']?\s*[=:]\s*(\d{1,9})\b`)

// nominal finds a length in a description such as "prompt_tokens=256,output_tokens=128".
func nominal(data, side string) float64 {
	for _, m := range lengthOption.FindAllStringSubmatch(data, 2) {
		if v, err := strconv.ParseFloat(m[2], 64); m[1] == side && err == nil {
			return v
		}
	}
	return math.NaN()
}
