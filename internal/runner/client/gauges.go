package client

import (
	"bytes"
	"context"
	"strconv"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/samber/lo"
)

// Gauges is one reading of /metrics. What a server lacks is nil or 0.
type Gauges struct {
	Waiting, Running *float64
	// Drafted, Accepted and DraftSteps count up from the server's start.
	Drafted, Accepted, DraftSteps float64
	// AcceptRate and AcceptLength are SGLang's recent averages.
	AcceptRate, AcceptLength float64
	KVTokens                 float64

	kvType, prefixCache string
}

// Gauges reads the server's Prometheus metrics.
func (c *Client) Gauges(ctx context.Context, s *Server) (Gauges, *Fault) {
	data, fault := c.fetch(ctx, c.page(s, "metrics"), nil)
	if fault != nil {
		return Gauges{}, fault
	}
	gauges, ok := parseGauges(data)
	if !ok {
		return Gauges{}, c.fault(Protocol, "/metrics is not Prometheus text of a known engine")
	}
	return gauges, nil
}

type families map[string]*dto.MetricFamily

func parseGauges(data []byte) (Gauges, bool) {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	parsed, err := parser.TextToMetricFamilies(bytes.NewReader(engineLines(data)))
	if err != nil || len(parsed) == 0 {
		return Gauges{}, false
	}
	f := families(parsed)
	g := Gauges{
		Waiting:      f.sum("llamacpp:requests_deferred", "vllm:num_requests_waiting", "sglang:num_queue_reqs"),
		Running:      f.sum("llamacpp:requests_processing", "vllm:num_requests_running", "sglang:num_running_reqs"),
		Drafted:      f.speculation("draft_tokens"),
		Accepted:     f.speculation("accepted_tokens"),
		DraftSteps:   f.speculation("drafts"),
		AcceptRate:   min(f.highest("sglang:spec_accept_rate"), 1),
		AcceptLength: f.highest("sglang:spec_accept_length"),
		KVTokens:     f.highest("sglang:max_total_num_tokens"),
	}
	if series := f["vllm:cache_config_info"].GetMetric(); len(series) > 0 {
		g.takeCacheConfig(series[0].GetLabel())
	}
	return g, true
}

// engineLines keeps the engines' own samples. Without the comments every series
// is untyped, and a quirk in somebody else's metric costs nothing.
func engineLines(data []byte) []byte {
	var kept []byte
	for line := range bytes.Lines(data) {
		if engine, _, ok := bytes.Cut(line, []byte(":")); ok {
			switch string(engine) {
			case "llamacpp", "vllm", "sglang":
				kept = append(append(kept, bytes.TrimSpace(line)...), '\n')
			}
		}
	}
	return kept
}

func (g *Gauges) takeCacheConfig(labels []*dto.LabelPair) {
	for _, label := range labels {
		switch value := label.GetValue(); label.GetName() {
		case "cache_dtype":
			g.kvType = value
		case "enable_prefix_caching":
			g.prefixCache = onOff(strings.EqualFold(value, "true"))
		case "kv_cache_size_tokens":
			// Blocks times block size would be wrong for hybrid models.
			if n, err := strconv.Atoi(value); err == nil {
				g.KVTokens = float64(bounded(n))
			}
		}
	}
}

// values returns a metric's valid values, one for each set of labels.
func (f families) values(name string) []float64 {
	var values []float64
	for _, m := range f[name].GetMetric() {
		if v := m.GetUntyped().GetValue(); v >= 0 && v < 1e18 {
			values = append(values, v)
		}
	}
	return values
}

// sum adds up the series of the first name that the server has.
func (f families) sum(names ...string) *float64 {
	for _, name := range names {
		if values := f.values(name); len(values) > 0 {
			return new(lo.Sum(values))
		}
	}
	return nil
}

func (f families) highest(name string) float64 { return lo.Max(f.values(name)) }

func (f families) speculation(counter string) float64 {
	name := ":spec_decode_num_" + counter
	return lo.FromPtr(f.sum("vllm"+name+"_total", "llamacpp"+name+"_total", "llamacpp"+name))
}
