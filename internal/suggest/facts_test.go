package suggest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/suggest"
)

func TestAnAnswerStopsAtFilesThatMentionAnotherValue(t *testing.T) {
	const head = "engine,decode_tps\n"
	models := files{"a.csv": head + "vllm,40\nllama.cpp,30\n", "b.csv": head + "qwen3_vllm,90\n", "c-mistral.csv": head + "tgi,50\n"}
	models.settle(t, "", "/a.csv: Which model", "Heron-8B").has(t, "model", "Heron-8B", "Heron-8B", "", "")

	machines := files{"a.csv": head + "vllm,40\n", "b.csv": head + "vllm_a100,90\n"}
	machines["c.md"] = "## A sweep on an H100\n\n| engine | decode_tps |\n|---|---|\n| vllm | 120 |\n"
	machines.settle(t, "", "/a.csv: Which machine", "Desk", "/b.csv: Which machine", "Cloud").has(t, "hardware", "Desk", "Cloud", "")
}

func TestNoAnswerCoversRowsThatMentionDifferentValues(t *testing.T) {
	s := files{"a.csv": "engine,decode_tps\nvllm,40\nqwen3_vllm,90\n", "b.csv": "engine,decode_tps\nsglang,41\n"}.
		settle(t, "", "Which model", "Heron-8B")
	s.has(t, "model", "", "", "Heron-8B")
	if s.asks("Which model") || !s.asks("a.csv may differ in their model") {
		t.Errorf("the questions are %v", s.questions)
	}
}

func TestAQuestionShowsHowItsResultsDiffer(t *testing.T) {
	s := files{"a.csv": "engine,config,decode_tps\nvllm,own,40\nvllm,hosted,90\n"}.settle(t, "")
	i := slices.IndexFunc(s.questions, func(q suggest.Question) bool { return strings.Contains(q.Text, "Which model") })
	if i < 0 || s.questions[i].Sample() != "own, hosted" {
		t.Errorf("the questions are %v", s.questions)
	}
}

func TestAnswersRaiseQuestionsInTheSameSitting(t *testing.T) {
	requests := "ttft,latency,output_tokens\n" + strings.Repeat("0.5,2.5,101\n", 10)
	files{"a.csv": requests}.settle(t, "", "are requests", "s", "Which machine", "Desk").has(t, "hardware decode_tps", "Desk|50")
}
