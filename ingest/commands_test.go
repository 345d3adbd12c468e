package ingest_test

import (
	"testing"

	"github.com/benchbook/benchbook/internal/flags"
)

func TestCommandsBehindARun(t *testing.T) {
	const (
		formats = "testdata/formats/"
		server  = "docker run vllm/vllm-openai:v1 --model acme/Heron-8B-AWQ --api-key \"$KEY\" \\\n  --max-num-seqs 8\n"
	)
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"typed": {content(t, formats+"llama-bench/tests.md"), []string{"llama-bench -m Heron-8B-Q4_K_M.gguf -fa 1"}},
		"from settings": {content(t, formats+"llama-bench/tests.csv"), []string{
			"rebuilt: llama-bench -m Heron-8B-Q4_K_M.gguf -ngl 99 -t 8 -fa 1 -p 512 -n 0 -o json",
		}},
		"a plan": {content(t, ownRecord), []string{
			"llama-server -m Example-7B-Q4_K_M.gguf",
			"rebuilt: benchbook run --url http://localhost:8080 --input-tokens 256 --output-tokens 5 --concurrency 2 --temperature 0",
		}},
		"a block": {"$ vllm bench throughput --model /m/Wren-1B --num-prompts 4\nThroughput: 5.00 requests/s, 1280.00 total tokens/s, 640.00 output tokens/s\n",
			[]string{"vllm bench throughput --model Wren-1B --num-prompts 4"}},
		"a container": {server + content(t, formats+"vllm-bench/console.txt"), []string{
			"vllm serve --model acme/Heron-8B-AWQ --max-num-seqs 8",
			"rebuilt: vllm bench serve --model acme/Heron-8B-AWQ --dataset-name random --random-input-len 1024 --random-output-len 256 " +
				"--max-concurrency 4 --num-prompts 40",
		}},
	} {
		var got []string
		for _, c := range flags.Commands(files{"r.txt": tc.text}.load(t).Runs[0]) {
			if c.Rebuilt {
				c.Line = "rebuilt: " + c.Line
			}
			got = append(got, c.Line)
		}
		same(t, name, got, tc.want)
	}
}
