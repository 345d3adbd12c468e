package llamatimings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/text"
)

var (
	timingLine = format.Line(" time ", `(prompt eval|generation eval|eval|total|load) time += +(-?\d[\d.,]*) ms`+
		`(?: / +(\d+) (tokens|runs))?(?: +\( *\S+ ms per \w+(?:, +(\S+) tokens per second)?\))?`)
	chatLine = format.Line("| Generation:",
		`\[ Prompt: +(?P<prompt_per_second>-?\d[\d.,]*) t/s \| Generation: +(?P<predicted_per_second>-?\d[\d.,]*) t/s \]`)
	draftLine  = format.Line("draft acceptance", `draft acceptance.*\( *(?P<draft_n_accepted>\d+) accepted / +(?P<draft_n>\d+) generated\)`)
	prefixLine = format.Line("prefix-match", `Llama\.generate: (?:(?P<cache_n>\d+) )?prefix-match hit`)
	// otherTools match a line of a program whose closing timings are sums over many batches, and no request's.
	otherTools = []*format.Pattern{
		format.Line("n_kv_", `n_kv_max|n_parallel = (?:[2-9]|\d\d+), n_kv_req`),
		format.Line("n_sequences", `n_parallel = \d+, n_sequences`),
		format.Line("]", `\[\d+\]\d+\.\d{4},`),
		format.Line("calculating ", `calculating (?:perplexity|\w+ score)`),
		format.Line("t:", `^(?:draft|target):\s*$`),
	}
	otherToolWords = []string{"Final estimate", "kl_divergence: ", "compute_imatrix", "llama-bench: ", `"avg_ts"`, "batch_decode: "}
)

// A process is what is known of one program's log, up to the current line.
type process struct {
	// done collects the requests of all programs that have ended. Later lines may still add to them.
	done   *[]*request
	starts llamalog.Starts
	slots  slots
	// open is the request whose lines are being read.
	open *request
	// foreign marks the log of another tool, and loaded a start whose load time has been read.
	foreign, loaded bool
	// row is the last line of a table.
	row int
	// hit is llama-cpp-python's message about its cache, for the next request.
	hit string
}

// printed returns the requests of a log, as the elements of one array. It may stop once it has that many.
func printed(content []byte, enough int) (done []*request) {
	processes, parent := map[string]*process{}, router{commands: map[string][]string{}}
	var order []*process
	for lines := text.NewScanner(content); len(done) < enough && lines.Scan(); {
		line, port := lines.Line, ""
		if strings.HasPrefix(line, "[1]") {
			line = line[:min(len(line), format.LongestLine)] // The running estimates of a perplexity.
		}
		if len(line) > format.LongestLine || strings.Contains(line, `\n`) && strings.Contains(line, "eval time") {
			continue // A string of JSON or of a program.
		}
		if m := childPrefix.FindStringSubmatch(line); m != nil {
			line, port = line[len(m[0]):], m[1]
		} else if parent.read(line) {
			continue
		}
		p := processes[port]
		if p == nil {
			p = &process{done: &done}
			processes[port], order = p, append(order, p)
		}
		if command := parent.take(port); command != "" {
			p.read(command, lines.Number, false)
		}
		p.read(line, lines.Number, lines.Unended)
	}
	for _, p := range order {
		p.close()
	}
	all := tree.NewArray(1)
	for _, r := range done {
		all.Append(r.row)
	}
	return done
}

func (p *process) read(line string, number int, unended bool) {
	before := p.starts.Current()
	if p.starts.Read(line, number); p.starts.Current() != before {
		p.close()
		p.slots, p.foreign, p.loaded = slots{}, false, false
	}
	if strings.Contains(line, "task") && !unended {
		p.slots.read(line, number)
	}
	switch timing := timingLine.Groups(line); {
	case timing != nil:
		p.readTiming(line, timing, number, unended)
	case chatLine.Matches(line):
		p.begin(fromChat, number)
		chatLine.Put(p.open.row, line, number)
		p.close()
	case p.open != nil && draftLine.Matches(line):
		draftLine.Put(p.open.row, line, number)
	case prefixLine.Matches(line):
		p.hit = line
	case strings.HasPrefix(line, "```"):
		p.close()
		p.foreign = false // The other tool's log has ended, with or without timings.
	case strings.HasPrefix(line, "|"):
		p.row = number
	case !strings.Contains(line, "slot ") && !strings.Contains(line, "srv ") && isOtherTool(line):
		p.foreign = true
	}
}

func isOtherTool(line string) bool {
	return slices.ContainsFunc(otherTools, func(p *format.Pattern) bool { return p.Matches(line) }) ||
		text.HasAny(line, otherToolWords)
}

func (p *process) begin(from source, line int) {
	p.close()
	p.open = &request{row: tree.NewObject(line), source: from, start: p.starts.Current()}
	if from == fromServer {
		p.slots.attach(p.open)
	} else if p.hit != "" {
		p.open.reused = true
		prefixLine.Put(p.open.row, p.hit, line)
	}
	p.hit = ""
}

// phases lists the lines of a block in the order in which they are printed.
var phases = []string{"load", "prompt", "predicted", "total"}

func (p *process) readTiming(line string, m []string, number int, unended bool) {
	phase := map[string]string{"prompt eval": "prompt", "generation eval": "predicted", "eval": "predicted"}[m[1]]
	phase = cmp.Or(phase, m[1])
	from := fromServer
	if strings.Contains(line, "llama_print_timings") || strings.Contains(line, "perf_") || phase == "load" || (m[1] == "eval" && m[4] == "runs") {
		from = fromContext
	}
	later := func(name string) bool { return p.open.row.Get(name+"_ms") != nil }
	switch {
	case p.open == nil || slices.ContainsFunc(phases[slices.Index(phases, phase):], later) || number > p.open.row.Line()+12:
		if phase == "total" {
			return
		}
		if p.begin(from, number); p.row > 0 && number-p.row <= 2 && phase == "load" {
			p.foreign = true // llama-bench -v prints timings below each row.
		}
	case phase == "predicted" && from == fromContext:
		p.open.source = from // A paste may lack the prefixes.
	}
	switch row := p.open.row; {
	case phase == "total":
		format.PutFigure(row, "total_ms", m[2], number)
	case unended && !strings.HasSuffix(m[0], ")"):
	case phase != "load":
		format.PutFigure(row, phase+"_ms", m[2], number)
		format.PutFigure(row, phase+"_n", m[3], number)
		format.PutFigure(row, phase+"_per_second", m[5], number)
	case !p.loaded: // A start's later requests repeat the load time of its first.
		format.PutFigure(row, "load_ms", m[2], number)
		p.loaded = true
	}
}

// close ends the open request. It drops one that timed nothing, or is another tool's.
func (p *process) close() {
	r := p.open
	if p.open = nil; r == nil {
		return
	}
	row := r.row
	if r.source == fromContext && p.foreign {
		p.foreign = false
		return
	}
	timed := func(phase string) bool { return row.Get(phase+"_n") != nil && row.Get(phase+"_ms").Num() != 0 }
	if r.source != fromChat && !timed("prompt") && !timed("predicted") {
		return
	}
	if r.source != fromChat && row.First("predicted_ms", "total_ms") == nil {
		row.MarkCut()
	}
	*p.done = append(*p.done, r)
}
