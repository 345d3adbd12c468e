package serving

import (
	"errors"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

const banner = "serving benchmark result"

// A block is one result. For a console block, arguments holds what the lines
// since the block before say about how the tool was called.
type block struct {
	row       *tree.Node
	console   bool
	arguments map[string]string
}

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
	commandLine = regexp.MustCompile(`bench serve|benchmark_serving|bench_serving`)
	flag        = regexp.MustCompile(`\s--([a-z_-]+)[ =]+["']?([^\s"'-][^\s"']*)`)
	assignment  = regexp.MustCompile(`[( ]([a-z_]+)=(?:'([^']*)'|([\w.]+))`)
)

// maxFields bounds the lines that one block keeps.
const maxFields = 200

// blocks yields the console blocks of a text, as the elements of one array.
func blocks(content []byte) iter.Seq[block] {
	return func(yield func(block) bool) {
		rows, call := tree.NewArray(1), new(invocation)
		for lines := text.NewScanner(content); lines.Scan(); {
			if !isBanner(lines.Line) {
				call.read(&lines)
				continue
			}
			row := rows.Append(tree.NewObject(lines.Number))
			readBlock(&lines, row)
			if (len(row.Items()) > 0 || row.Cut()) && !yield(block{row, true, call.known(row)}) {
				return
			}
			call = new(invocation)
		}
	}
}

func isBanner(line string) bool { return strings.Contains(line, "==") && text.Contains(line, banner) }

// readBlock reads the lines below a banner, up to the closing rule.
func readBlock(lines *text.Scanner, row *tree.Node) {
	last := ""
	for ahead := *lines; ahead.Scan(); *lines = ahead {
		line := strings.TrimSpace(ahead.Line)
		if isBanner(line) || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "# ") || strings.HasSuffix(line, "=====") ||
			strings.Contains(line, "Namespace(") || (strings.Contains(line, " --") && commandLine.MatchString(line)) {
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
	case (grid.Infinite(value) || strings.EqualFold(value, "nan")) && row.Get(key) == nil:
		row.Put(key, tree.NewNonFinite(value, line))
	case err == nil && (n.Unit == "" || n.Unit == "%"):
		format.PutNumber(row, key, n.Value, line)
	case !errors.Is(err, grid.ErrBlank) && !strings.EqualFold(value, "not set"):
		format.PutText(row, key, value, line) // Validation will report the wrong type.
	}
}

// An invocation gathers a call's arguments from a command, and from what the
// tool printed as it started.
type invocation struct {
	typed, printed map[string]string
	commands       int
}

func (c *invocation) read(lines *text.Scanner) {
	line := lines.Line
	switch {
	case len(line) > 1<<16:
	case strings.Contains(line, "Namespace(") && strings.Contains(line, "num_prompts="):
		c.printed = map[string]string{}
		for _, m := range assignment.FindAllStringSubmatch(line, maxFields) {
			c.printed[m[1]] = m[2] + m[3]
		}
	case strings.HasPrefix(line, "Traffic request rate: "), strings.HasPrefix(line, "Maximum request concurrency: "):
		label, value, _ := strings.Cut(line, ": ")
		c.note(keyOf(label), value)
	case strings.HasPrefix(line, "Self timing is set"):
		c.note("self_timed", "True")
	case strings.HasPrefix(line, rampLine):
		c.note("ramp_up_strategy", strings.TrimRight(line[len(rampLine):], ". "))
	case rampRates.MatchString(line):
		m := rampRates.FindStringSubmatch(line)
		c.note("ramp_up_start_rps", m[1])
		c.note("ramp_up_end_rps", m[2])
	case strings.Contains(line, "bench") && commandLine.MatchString(line):
		c.readCommand(lines)
	}
}

const rampLine = "Traffic ramp-up strategy: "

var rampRates = regexp.MustCompile(`^Will increase RPS from ([\d.]+) to ([\d.]+) RPS`)

// note records an argument that the tool printed.
func (c *invocation) note(key, value string) {
	if c.printed == nil {
		c.printed = map[string]string{}
	}
	c.printed[key] = strings.TrimSpace(value)
}

func (c *invocation) readCommand(lines *text.Scanner) {
	typed := map[string]string{}
	for {
		for _, m := range flag.FindAllStringSubmatch(" "+lines.Line, maxFields) {
			typed[strings.ReplaceAll(m[1], "-", "_")] = m[2]
		}
		if ahead := *lines; !strings.HasSuffix(strings.TrimSpace(lines.Line), `\`) || !ahead.Scan() || isBanner(ahead.Line) {
			break
		}
		lines.Scan()
	}
	if len(typed) > 0 {
		c.typed, c.commands = typed, c.commands+1
	}
}

// known returns the arguments that are certain. Of several commands, any could
// be the block's, and a shell variable says nothing.
func (c *invocation) known(row *tree.Node) map[string]string {
	known := map[string]string{}
	if c.commands > 1 {
		c.typed = nil
	}
	if !c.matches(row) {
		delete(c.typed, "num_prompts") // A wrong count would look like failed requests.
	}
	for _, from := range []map[string]string{c.typed, c.printed} {
		for name, value := range from {
			if !strings.ContainsAny(value, "${}<>`") {
				known[name] = value
			}
		}
	}
	return known
}

// matches reports whether the block bears the command out. A command in a report
// may be older than its result.
func (c *invocation) matches(row *tree.Node) bool {
	for _, key := range []string{"max_concurrency", "request_rate"} {
		if typed, err := strconv.ParseFloat(c.typed[key], 64); err == nil && row.Get(key).Kind() == tree.Number && !format.Agrees(row.Get(key).Num(), typed, 0) {
			return false
		}
	}
	// The tool that counts its failures accounts for every request that it sent.
	return row.Get("failed") == nil
}
