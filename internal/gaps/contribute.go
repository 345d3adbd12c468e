package gaps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/schema"
)

// An Invitation asks a stranger for a result that meets as many of an archive's as one can.
type Invitation struct {
	// Command writes one file. MODEL stands for the contributor's model.
	Command string
	// Like is a run with that workload, and with the model that has most of them. It is
	// nil if no workload of the archive can be asked for.
	Like *schema.Run
}

// The formats whose own tools can be asked for a workload.
const (
	llamaBench  = "llama-bench"
	vllmBench   = "vllm-bench"
	sglangBench = "sglang-bench"
)

// newFile is a name that replaces nobody's upload.
const newFile = "result-$(date +%Y%m%d-%H%M%S)"

// Invite picks the workload that most runs have, and the tool that measured them.
func Invite(runs []*schema.Run) Invitation {
	askable := slices.DeleteFunc(slices.Clone(runs), func(r *schema.Run) bool {
		w := compare.WorkloadOf(r)
		generates := r.Source.Format == llamaBench && w.Input == 0 && w.Output > 0
		return !r.Counts() || w.Task != schema.TextGeneration || !generates && !repeatable(w)
	})
	like := commonest(askable, func(r *schema.Run) string { return fmt.Sprint(r.Source.Format, compare.WorkloadOf(r)) })
	if like == nil {
		return Invitation{Command: "llama-bench -m MODEL.gguf -o json > " + newFile + ".json"}
	}
	run := commonest(like, func(r *schema.Run) string { return r.Model.Key() })[0]
	w := compare.WorkloadOf(run)
	asked := &schema.Workload{InputTokens: &w.Input, OutputTokens: &w.Output, Depth: &w.Depth, Concurrency: &w.Concurrency, Rate: &w.Rate}
	var words []string
	switch run.Source.Format {
	case llamaBench:
		if words = []string{"llama-bench -m MODEL.gguf", llamaTests(w, runs)}; w.Depth > 0 {
			words = append(words, "-d", strconv.Itoa(w.Depth))
		}
		words = append(words, "-o json >", newFile+".json")
	case vllmBench:
		words = append([]string{"vllm bench serve --model MODEL --ignore-eos --save-result"}, flags.LoadTest(asked, RequestCount(run))...)
	case sglangBench:
		words = []string{"python3 -m sglang.bench_serving --random-range-ratio 1 --output-file", newFile + ".jsonl"}
		words = append(words, flags.LoadTest(asked, RequestCount(run))...)
	default:
		words = append([]string{"benchbook run --archive . --url", ExampleURL}, flags.Runner(asked)...)
	}
	return Invitation{Command: strings.Join(words, " "), Like: run}
}

// llamaTests returns llama-bench's flags for a test. Generation comes with the commonest prompt test of its depth.
func llamaTests(w compare.Workload, runs []*schema.Run) string {
	if w.Input > 0 {
		return fmt.Sprintf("-p 0 -n 0 -pg %d,%d", w.Input, w.Output)
	}
	prompts := slices.DeleteFunc(slices.Clone(runs), func(r *schema.Run) bool {
		other := compare.WorkloadOf(r)
		return r.Source.Format != llamaBench || other.Output != 0 || other.Input <= 0 || other.Depth != w.Depth
	})
	input := 0
	if same := commonest(prompts, func(r *schema.Run) string { return strconv.Itoa(compare.WorkloadOf(r).Input) }); same != nil {
		input = compare.WorkloadOf(same[0]).Input
	}
	return fmt.Sprintf("-p %d -n %d", input, w.Output)
}

// commonest returns the largest group of runs with one key; of equal ones, that which is complete first.
func commonest(runs []*schema.Run, key func(*schema.Run) string) (largest []*schema.Run) {
	groups := map[string][]*schema.Run{}
	for _, r := range runs {
		k := key(r)
		if groups[k] = append(groups[k], r); len(groups[k]) > len(largest) {
			largest = groups[k]
		}
	}
	return largest
}
