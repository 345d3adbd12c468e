package client

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

// Gauges is one reading of /metrics, as the telemetry of that moment. Its counters run from the server's start.
type Gauges struct {
	record.Telemetry
	// settings holds what vLLM says about its cache.
	settings map[string]string
}

// Gauges reads the server's Prometheus metrics, and reports whether it has those of a known engine.
func (c *Client) Gauges(ctx context.Context) (Gauges, bool) {
	data, _ := c.fetch(ctx, c.page("/metrics"), nil) // After a fault there is nothing to parse.
	return parseGauges(data)
}

func parseGauges(data []byte) (Gauges, bool) {
	// Only the engines' own samples are parsed. Without the comments every series is
	// untyped, and a quirk in somebody else's metric costs nothing.
	var own bytes.Buffer
	for line := range strings.Lines(string(data)) {
		if engine, _, _ := strings.Cut(line, ":"); slices.Contains([]string{"llamacpp", "vllm", "sglang"}, engine) {
			own.WriteString(strings.TrimSpace(line) + "\n")
		}
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(&own)
	if err != nil || len(families) == 0 {
		return Gauges{}, false
	}
	// values has a metric's valid values, one for each set of labels.
	values := map[string][]float64{}
	for name, family := range families {
		for _, m := range family.GetMetric() {
			if v := m.GetUntyped().GetValue(); v >= 0 && v < 1e18 {
				values[name] = append(values[name], v)
			}
		}
	}
	// sum adds up the series of the first name that the server has.
	sum := func(names ...string) *float64 {
		if name, found := lo.Find(names, func(name string) bool { return values[name] != nil }); found {
			return new(lo.Sum(values[name]))
		}
		return nil
	}
	speculation := func(counter string) float64 {
		name := ":spec_decode_num_" + counter
		return lo.FromPtr(sum("vllm"+name+"_total", "llamacpp"+name+"_total", "llamacpp"+name))
	}
	g := Gauges{settings: map[string]string{}, Telemetry: record.Telemetry{
		QueueMax:     sum("llamacpp:requests_deferred", "vllm:num_requests_waiting", "sglang:num_queue_reqs"),
		RunningMax:   sum("llamacpp:requests_processing", "vllm:num_requests_running", "sglang:num_running_reqs"),
		Drafted:      speculation("draft_tokens"),
		Accepted:     speculation("accepted_tokens"),
		DraftSteps:   speculation("drafts"),
		AcceptRate:   min(lo.Max(values["sglang:spec_accept_rate"]), 1),
		AcceptLength: lo.Max(values["sglang:spec_accept_length"]),
		KVTokens:     lo.Max(values["sglang:max_total_num_tokens"]),
	}}
	for _, label := range lo.FirstOrEmpty(families["vllm:cache_config_info"].GetMetric()).GetLabel() {
		switch name, value := label.GetName(), label.GetValue(); {
		case name == "cache_dtype" && value != "":
			g.settings[schema.SettingKVType] = value
		case name == "enable_prefix_caching":
			g.settings[schema.SettingPrefixCache] = onOff(strings.EqualFold(value, "true"))
		case name == "kv_cache_size_tokens": // Blocks times block size would be wrong for hybrid models.
			n, _ := strconv.Atoi(value) // vLLM writes None where it is unknown.
			g.KVTokens = float64(bounded(n))
		}
	}
	return g, true
}
