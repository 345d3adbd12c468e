package serving

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/text"
)

const banner = "serving benchmark result"

// labels maps a line's folded label to the key of the JSON form.
var labels = map[string]string{
	"backend": "console_backend", "traffic_request_rate": "request_rate", "request_rate_configured_rps": "request_rate",
	"max_request_concurrency": "max_concurrency", "max_reqeuest_concurrency": "max_concurrency", "maximum_request_concurrency": "max_concurrency",
	"successful_requests": "completed", "failed_requests": "failed", "benchmark_duration_s": "duration",
	"total_input_tokens": "total_input_tokens", "total_generated_tokens": "total_output_tokens",
	"total_generated_tokens_retokenized": "total_output_tokens_retokenized",
	"request_throughput_req_s":           "request_throughput", "request_goodput_req_s": "request_goodput",
	"output_token_throughput_tok_s": "output_throughput", "total_token_throughput_tok_s": "total_token_throughput",
	"peak_output_token_throughput_tok_s": "max_output_tokens_per_s", "peak_concurrent_requests": "max_concurrent_requests",
	"total_cached_tokens": "total_cached_tokens", "concurrency": "concurrency", "accept_length": "accept_length",
	"acceptance_rate": "spec_decode_acceptance_rate", "acceptance_length": "spec_decode_acceptance_length",
}

var (
	statLabel = regexp.MustCompile(`(?i)\b(mean|median|std|max|p\d+(?:\.\d+)?) (ttft|tpot|itl|e2el|e2e latency) \(ms\)$`)
	// lastLine is how a whole block ends when its closing rule was not copied.
	lastLine    = regexp.MustCompile(`(?i)(p99\S* (itl|e2el)|max itl) \(ms\): +\d+\.\d\d\s*$`)
	commandLine = format.Line("bench", `bench serve|benchmark[_.]serving|bench_serving`)
)

// maxFields bounds the lines that one block keeps.
const maxFields = 200

var blocks = format.Blocks{Phrases: []string{banner}, AnyCase: true, Parse: parse, Keep: func(row *tree.Node) bool {
	return len(row.Items()) > 0 || row.Cut()
}}

func parse(c *format.Console) {
	last := "" // The open block's latest line with a figure.
	for c.Scan() {
		line := strings.TrimSpace(c.Line)
		switch colon := strings.LastIndexByte(line, ':'); {
		case strings.Contains(line, "==") && text.Contains(line, banner):
			c.Start()
			last = ""
		case c.Open == nil || endsBlock(line):
			c.End()
			readArguments(c)
		case colon > 0 && len(line) < 400 && len(c.Open.Items()) < maxFields:
			if key := keyOf(strings.TrimSpace(line[:colon])); key != "" {
				putValue(c.Open.Node, key, strings.TrimSpace(line[colon+1:]), c.Number)
				last = line
			}
		}
	}
	if c.Open != nil && !lastLine.MatchString(last) {
		c.Open.MarkCut()
	}
	c.End()
	// A text that starts with a result and ends with a command has each command below its result.
	if c.Ended != nil && c.Ended[0].Call.Typed == nil && c.Call.Typed != nil {
		countFromBelow(c.Ended, c.Call)
	}
	for _, r := range c.Ended {
		if !countsRequests(&r.Call, r.Node) {
			delete(r.Call.Typed, "num_prompts") // A wrong count would look like failed requests.
		}
		putMetadata(r)
	}
}

// endsBlock reports whether a line is a block's closing rule, or what follows a block that lacks it.
func endsBlock(line string) bool {
	return strings.HasSuffix(line, "=====") || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "# ") ||
		strings.Contains(line, "Namespace(") || (strings.Contains(line, " --") && commandLine.Matches(line))
}

// countFromBelow gives each block the number of requests of the command below it. It takes nothing
// else of a command, as that could also be the command of a later test that gave no result.
func countFromBelow(blocks []*format.Result, below format.Arguments) {
	for _, r := range slices.Backward(blocks) {
		above := r.Call
		r.Call.Command, r.Call.Typed = nil, nil
		if r.Call.Value("num_prompts") == "" && countsRequests(&below, r.Node) && sendsAll(below.Value("dataset_name")) {
			r.Call.Printed = lo.Assign(above.Printed, map[string]string{"num_prompts": below.Value("num_prompts")})
		}
		below = above
	}
}

// putMetadata adds the pairs of --metadata to a block, as the tool does to its JSON.
func putMetadata(r *format.Result) {
	pairs := maps.Collect(r.Call.Command.Flags())["--metadata"]
	if printed, ok := r.Call.Printed["metadata"]; ok {
		pairs = format.ParseCommand(strings.ReplaceAll(printed, "', '", "' '"))
	}
	for _, pair := range pairs {
		if key, value, _ := strings.Cut(pair, "="); !ownKey(key) && !strings.ContainsAny(value, "${<`") {
			format.PutText(r.Node, key, value, r.Line())
		}
	}
}

// keyOf returns a label's JSON key, ignoring any log prefix.
func keyOf(label string) string {
	if m := statLabel.FindStringSubmatch(label); m != nil {
		return strings.ToLower(m[1] + "_" + strings.ReplaceAll(m[2], " ", "_") + "_ms")
	}
	for rest, more := grid.Fold(label), true; more; _, rest, more = strings.Cut(rest, "_") {
		if key := labels[rest]; key != "" {
			return key
		}
	}
	return ""
}

func putValue(row *tree.Node, key, value string, line int) {
	switch n, err := grid.Parse(value); {
	case key == "request_rate" && err != nil, key == "console_backend":
		format.PutText(row, key, value, line)
	case grid.Infinite(value) || strings.EqualFold(value, "nan"):
		format.Put(row, key, tree.NewNonFinite(value, line))
	case err == nil && (n.Unit == "" || n.Unit == "%"):
		format.PutNumber(row, key, n.Value, line)
	case !errors.Is(err, grid.ErrBlank) && !strings.EqualFold(value, "not set"):
		format.PutText(row, key, value, line) // Validation will report the wrong type.
	}
}

var (
	loadLine  = format.Line(": ", `^(Traffic request rate|Maximum request concurrency): (.*)`)
	rampLine  = format.Line("ramp-up", `^Traffic ramp-up strategy: (.*)`)
	rampRates = format.Line("RPS", `^Will increase RPS from ([\d.]+) to ([\d.]+) RPS`)
)

// readArguments reads a line outside any block: a command, or what the tool printed as it started.
func readArguments(c *format.Console) {
	switch a := &c.Call; {
	case strings.Contains(c.Line, "Namespace(") && strings.Contains(c.Line, "num_prompts="):
		a.Printed = nil // That was an earlier start's.
		a.ReadPrinted(c.Line)
	case c.Is(loadLine):
		a.Note(keyOf(c.Match[1]), c.Match[2])
	case strings.HasPrefix(c.Line, "Self timing is set"):
		a.Note("self_timed", "True")
	case c.Is(rampLine):
		a.Note("ramp_up_strategy", strings.TrimRight(c.Match[1], ". "))
	case c.Is(rampRates):
		a.Note("ramp_up_start_rps", c.Match[1])
		a.Note("ramp_up_end_rps", c.Match[2])
	default:
		c.ReadCommand(commandLine)
	}
}

// countsRequests reports whether the command's num_prompts may stand for the requests
// that a block sent. The tool that counts its failures accounts for every request itself.
func countsRequests(a *format.Arguments, row *tree.Node) bool {
	return agreesWithCommand(a, row) && row.Get("failed") == nil
}

// agreesWithCommand reports whether a block has the load of its command. A command in a
// report may be older than its result.
func agreesWithCommand(a *format.Arguments, row *tree.Node) bool {
	for _, key := range []string{"max_concurrency", "request_rate"} {
		if printed, ok := row.Get(key).Float(); ok && !format.Agrees(printed, format.Number(a.Typed[key]), 0) {
			return false
		}
	}
	return true
}
