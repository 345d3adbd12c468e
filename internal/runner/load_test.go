package runner

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/runner/prompt"
)

func TestWorkloads(t *testing.T) {
	suite := &prompt.Suite{SHA256: strings.Repeat("ab", 32), Cases: make([]prompt.Case, 3)}
	for _, tc := range []struct {
		load Load
		want string
	}{
		{Load{}, "p512-o128-c1×6"},
		{Load{InputTokens: []int{9, 9, 8}, Concurrency: []int{1, 8}}, "p9-o128-c1×6 p9-o128-c8×16 p8-o128-c1×6 p8-o128-c8×16"},
		{Load{Concurrency: []int{4}, Requests: 2, Depths: []int{64}}, "p512-o128-d64-c4×4"},
		{Load{Rates: []float64{2.5}}, "p512-o128-r2.5×25"},
		{Load{Suite: suite}, "suite-abababababab-o1024-c1×3"},
		{Load{InputTokens: []int{0}}, "the input length is 0"},
		{Load{Concurrency: []int{-1}}, "the concurrency is -1"},
		{Load{Rates: []float64{math.NaN()}}, "the rate is NaN"},
		{Load{Rates: []float64{1}, Concurrency: []int{1}}, "not both"},
		{Load{Suite: suite, Concurrency: []int{4}}, "cannot keep 4 users busy"},
		{Load{Suite: suite, InputTokens: []int{5}}, "a suite decides"},
		{Load{Facts: 3, InputTokens: []int{100}}, "at least 192"},
		{Load{Facts: 9}, "at least 576"},
		{Load{InputTokens: lo.RangeFrom(1, 101), OutputTokens: lo.RangeFrom(1, 100), Depths: lo.Range(9999)}, "more than 10000 workloads"},
		{Load{API: "embeddings"}, "use chat or completions"},
		{Load{ExtraBody: `{"max_tokens":1}`}, `may not set "max_tokens"`},
		{Load{ExtraBody: `[1]`}, "must be a JSON object"},
		{Load{Requests: 100_000}, "split the work"},
	} {
		job, err := tc.load.Job(1)
		var keys []string
		for _, w := range lo.FromPtr(job).Workloads {
			keys = append(keys, fmt.Sprint(Key(&w), "×", w.Requests))
		}
		if got := strings.Join(keys, " "); (err == nil && got != tc.want) || (err != nil && !strings.Contains(err.Error(), tc.want)) {
			t.Errorf("got %q, %v; want %q", got, err, tc.want)
		}
	}
}

func TestCommandsAreRedacted(t *testing.T) {
	for _, tc := range [][2]string{
		{"benchbook|run|--url|box:80|--url=box:80|--output-tokens|8", "benchbook|run|--url|URL|--url=URL|--output-tokens|8"},
		{"/home/ann/bin/serve|-m|/home/ann/My Models/a.gguf|--archive=../x/arch|--plan|/home/ann", "serve|-m|a.gguf|--archive=arch|--plan|…"},
		{`serve|-m|C:\Users\Ann Lee\a.gguf|org/name`, "serve|-m|a.gguf|org/name"},
		{"serve|--api-key|k1|--hf-token=k2|--host|box|--max-num-batched-tokens|9", "serve|--api-key|REDACTED|--hf-token=REDACTED|--host|REDACTED|--max-num-batched-tokens|9"},
		{"docker|-e|HF_TOKEN=k3|-v|/srv/ann/m:/m|opensesame|box.lan.example", "docker|-e|HF_TOKEN=REDACTED|-v|m|REDACTED|HOST"},
		{"sh|-c|exec /opt/x/serve --api-key k4 --host box -m ~/m/a.gguf", "sh|-c|exec serve --api-key REDACTED --host REDACTED -m a.gguf"},
		{`serve|--config|{"model":"/data/ann/draft","n":2}`, `serve|--config|{"model":"draft","n":2}`},
		{"serve|/c/hub/models--org--name/snapshots/0a1b", "serve|org/name"},
		{`serve|-ot|\.ffn_.*_exps\.=CPU`, `serve|-ot|\.ffn_.*_exps\.=CPU`},
		{"ssh|box|serve", "ssh"},
	} {
		target := Target{Key: "opensesame", URL: "http://box.lan.example:8080", Command: strings.Split(tc[0], "|")}
		if diff := cmp.Diff(tc[1], strings.Join(target.Unmeasured(t.Context(), false).ServerCommand, "|")); diff != "" {
			t.Error(diff)
		}
	}
}
