package mlx

import (
	"iter"
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

var (
	command = regexp.MustCompile(`mlx_v?lm[. ](?:generate|benchmark)\b`)
	// trialLine starts a benchmark, or is one of its trials or their average.
	trialLine = regexp.MustCompile(`(Timing with|Trial (\d+):|Averages:) +(prompt_t\w+=-?\d.*)`)
	pair      = regexp.MustCompile(`(\w+)=([\w.-]*\w)`)
	wholeLine = regexp.MustCompile(`peak_memory=\d+\.\d{3}\s*$`)
	// rateLine has no count in releases before August 2024.
	rateLine   = regexp.MustCompile(`(?:^|\W)(Prompt|Generation): +(?:(\d+) tokens, +)?(-?\d\S*) tokens-per-sec`)
	memoryLine = regexp.MustCompile(`Peak memory: +(-?\d\S*) GB`)
	batchLine  = regexp.MustCompile(`Finished processing \d+/(\d+)`)
)

// A parser turns lines into blocks. A block is cut until its last rate is read.
type parser struct {
	all, open *tree.Node
	arguments format.Arguments
	// batch is the size that batch_generate's progress line gave.
	batch string
}

// blocks yields the results of a text, as the elements of one array.
func blocks(content []byte) iter.Seq[*tree.Node] {
	return func(yield func(*tree.Node) bool) {
		p := parser{all: tree.NewArray(1)}
		for lines := text.NewScanner(content); lines.Scan(); {
			before := p.open
			if len(lines.Line) <= format.LongestLine {
				p.read(&lines)
			}
			if before != nil && before != p.open && !yield(finished(before)) {
				return
			}
		}
		if p.open != nil {
			yield(finished(p.open))
		}
	}
}

func finished(block *tree.Node) *tree.Node {
	if block.Get("generation_tps") == nil {
		block.MarkCut()
	}
	return block
}

func (p *parser) read(lines *text.Scanner) {
	line, number := lines.Line, lines.Number
	switch {
	case strings.Contains(line, "prompt_t"):
		if m := trialLine.FindStringSubmatch(line); m != nil && (!lines.Unended || wholeLine.MatchString(line)) {
			p.readTrial(m, number)
			return
		}
	case strings.Contains(line, "tokens-per-sec"):
		if m := rateLine.FindStringSubmatch(line); m != nil {
			p.readRate(m, number, strings.Contains(line, "[batch_generate]"))
		}
	case strings.Contains(line, "Peak memory:"):
		if m := memoryLine.FindStringSubmatch(line); m != nil && p.open != nil {
			format.PutFigure(p.open, "peak_memory", m[1], number)
			p.open = nil
		}
	case strings.Contains(line, "[batch_generate]"):
		if m := batchLine.FindStringSubmatch(line); m != nil {
			p.batch = m[1]
		}
	}
	if p.arguments.ReadHeading(line); strings.Contains(line, "mlx_") {
		if at := command.FindStringIndex(line); at != nil {
			p.arguments.ReadCommand(lines, at[1])
		}
	}
}

// start begins a block with what its command says.
func (p *parser) start(line int) {
	p.open = p.all.Append(tree.NewObject(line))
	for _, key := range []string{"model", "draft_model", "kv_bits", "prefill_step_size"} {
		format.PutText(p.open, key, p.arguments.Value(key), line)
	}
	p.arguments = format.Arguments{}
}

func (p *parser) readTrial(m []string, line int) {
	if m[1] == "Timing with" || p.open.Get("trials") == nil || p.open.Get("generation_tps") != nil {
		command := p.arguments
		p.start(line)
		p.open.Put("trials", tree.NewArray(line))
		if m[1] != "Timing with" {
			putLengths(p.open, &command)
		}
	}
	into := p.open
	if m[2] != "" {
		into = p.open.Get("trials").Append(tree.NewObject(line))
		format.PutFigure(into, "trial", m[2], line)
	}
	for _, field := range pair.FindAllStringSubmatch(m[3], 20) {
		format.PutFigure(into, field[1], field[2], line)
	}
}

// putLengths takes the workload from the command, for a benchmark whose first line was not kept.
func putLengths(block *tree.Node, command *format.Arguments) {
	for _, option := range [][3]string{{"prompt_tokens", "p", "512"}, {"generation_tokens", "g", "1024"}, {"batch_size", "b", "1"}} {
		value := command.Value(option[:2]...)
		if command.Omits(option[:2]...) {
			value = option[2]
		}
		if strings.Trim(value, "0123456789") == "" {
			format.PutFigure(block, option[0], value, block.Line())
		}
	}
}

func (p *parser) readRate(m []string, line int, batched bool) {
	phase := strings.ToLower(m[1])
	if phase == "prompt" || p.open == nil || p.open.First("trials", "generation_tps") != nil {
		if p.start(line); batched {
			p.open.Put("batched", tree.NewBool(true, line))
		} else {
			p.batch = "1"
		}
		format.PutFigure(p.open, "batch_size", p.batch, line)
		p.batch = ""
	}
	format.PutFigure(p.open, phase+"_tokens", m[2], line)
	format.PutFigure(p.open, phase+"_tps", m[3], line)
}
