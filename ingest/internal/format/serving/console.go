package serving

import (
	"errors"
	"regexp"
	"strings"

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
	below := commandsFollow(c.Text)
	for c.Scan() {
		if !isBanner(c.Line) {
			if !below || !commandLine.Matches(c.Line) {
				readArguments(c)
			}
			continue
		}
		c.Start()
		row, call := c.Open.Node, &c.Open.Call
		if readBlock(&c.Scanner, row); !countsRequests(call, row) {
			call.Distrust("num_prompts") // A wrong count would look like failed requests.
		}
		if below {
			countFromBelow(call, row, *c)
		}
		// The tool adds the pairs of --metadata to its JSON too.
		for _, pair := range call.List("metadata") {
			if key, value, _ := strings.Cut(pair, "="); len(row.Items()) > 0 && !ownKey(key) && !strings.ContainsAny(value, "${<`") {
				format.PutText(row, key, value, row.Line())
			}
		}
		c.End()
	}
}

// commandsFollow reports a text that starts with a result and ends with a command, as
// reports do that append each result's command.
func commandsFollow(content []byte) (follow bool) {
	seen := false
	for lines := text.NewScanner(content); lines.Scan(); {
		if isBanner(lines.Line) {
			seen, follow = true, false
		} else if commandLine.Matches(lines.Line) {
			if follow = true; !seen {
				return false
			}
		}
	}
	return follow
}

// countFromBelow takes the number of requests from the command below a block. It takes
// nothing else, as that could also be the command of a later test that gave no result.
func countFromBelow(a *format.Arguments, row *tree.Node, below format.Console) {
	for below.Scan() && !isBanner(below.Line) {
		readArguments(&below)
	}
	if count := below.Call.Value("num_prompts"); count != "" && a.Value("num_prompts") == "" &&
		countsRequests(&below.Call, row) && sendsAll(below.Call.Value("dataset_name")) {
		a.Note("num_prompts", count)
	}
}

func isBanner(line string) bool { return strings.Contains(line, "==") && text.Contains(line, banner) }

// readBlock reads the lines below a banner, up to the closing rule.
func readBlock(lines *text.Scanner, row *tree.Node) {
	last := ""
	for ahead := *lines; ahead.Scan(); *lines = ahead {
		line := strings.TrimSpace(ahead.Line)
		if isBanner(line) || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "# ") || strings.HasSuffix(line, "=====") ||
			strings.Contains(line, "Namespace(") || (strings.Contains(line, " --") && commandLine.Matches(line)) {
			return
		}
		if at := strings.LastIndexByte(line, ':'); at > 0 && len(line) < 400 && len(row.Items()) < maxFields {
			if key := keyOf(strings.TrimSpace(line[:at])); key != "" {
				putValue(row, key, strings.TrimSpace(line[at+1:]), ahead.Number)
				last = line
			}
		}
	}
	if !lastLine.MatchString(last) {
		row.MarkCut()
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
		a.ForgetPrinted()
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
		if printed, ok := row.Get(key).Float(); ok && !format.Agrees(printed, format.Number(a.Typed(key)), 0) {
			return false
		}
	}
	return true
}
