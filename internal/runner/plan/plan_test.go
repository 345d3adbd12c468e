package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/internal/runner"
)

const gridPlan = `
command: serve --port {port} --spec '{"method":"mtp","n":{draft_tokens}}' -b {batch}
env: {LABEL: "{batch}-${HOME}"}
grid:
  draft_tokens: [2, 3]
  batch: 2048
arms:
  - name: stock
  - {name: tuned, args: [--fast], settings: {fast: on}}
workload: {input_tokens: [64, 128], extra_body: {top_k: 5}}
`

func TestArmsCrossTheGrid(t *testing.T) {
	p, err := parse([]byte(gridPlan), ".", runner.Target{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, a := range slices.Backward(p.Arms) {
		got = append(got, fmt.Sprint(a.Name, " ", a.Target.Command[4:], a.Env, a.Target.Stated.Settings))
	}
	want := []string{
		`tuned draft_tokens=3,batch=2048 [{"method":"mtp","n":3} -b 2048 --fast] [LABEL=2048-${HOME}] map[batch:2048 draft_tokens:3 fast:on]`,
		`tuned draft_tokens=2,batch=2048 [{"method":"mtp","n":2} -b 2048 --fast] [LABEL=2048-${HOME}] map[batch:2048 draft_tokens:2 fast:on]`,
		`stock draft_tokens=3,batch=2048 [{"method":"mtp","n":3} -b 2048] [LABEL=2048-${HOME}] map[batch:2048 draft_tokens:3]`,
		`stock draft_tokens=2,batch=2048 [{"method":"mtp","n":2} -b 2048] [LABEL=2048-${HOME}] map[batch:2048 draft_tokens:2]`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if w := p.Workloads; len(w) != 2 || w[0].Repeats != 2 || w[0].WarmupLimitS != 60 || w[0].ExtraBody != `{"top_k":5}` {
		t.Errorf("got %+v", w)
	}
}

func TestAWorkloadIsReadAsYAMLSpellsIt(t *testing.T) {
	const arm = "arms: [{name: a, url: h}]\n"
	p, err := parse([]byte(arm+"workload: {requests: 010, rate: 1_000, warm_cache: yes}"), ".", runner.Target{})
	if err != nil {
		t.Fatal(err)
	}
	if w := p.Workloads[0]; w.Requests != 10 || w.Rate != 1000 || !w.WarmCache {
		t.Errorf("got %+v", w)
	}
	dir := t.TempDir()
	if _, err := parse([]byte(arm+"workload: {suite: no}"), dir, runner.Target{}); !strings.Contains(fmt.Sprint(err), filepath.Join(dir, "no")) {
		t.Errorf("a suite named no: %v", err)
	}
}

func TestBadPlans(t *testing.T) {
	const arm = "arms: [{name: a, url: h}]\n"
	bomb := "arms:\n- &a0 {name: x}\n"
	for i := range 12 {
		bomb += fmt.Sprintf("- &a%d {<<: [%s]}\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for text, want := range map[string]string{
		"":                                "the plan is empty",
		"title: x":                        `needs "arms" or a "grid"`,
		arm + "worklod: {}":               `line 2: unknown key "worklod"`,
		arm + "workload: {requests: 1.5}": `line 2: "1.5" is no value for requests`,
		arm + "seed: 1.5":                 `line 2: the seed "1.5" is not a whole number`,
		arm + "workload: {requets: 1}":    `line 2: unknown key "requets"`,
		arm + "workload: {depth: [[1]]}":  "line 2: this is no value",
		arm + "workload: {warm_cache: yes, depth: 9, rate: [], warmup: ~}": "a warm cache holds",
		arm + "workload: {concurrency: 0}":                                 "workload: the concurrency is 0",
		arm + "workload: {suite: absent}":                                  "absent",
		arm + "start_timeout: soon":                                        "line 2: `soon` is not a duration",
		arm + "baseline: b":                                                `the baseline "b" is no arm`,
		arm + "remote: true":                                               `needs "hardware"`,
		arm + "grid: {n: [1, 2]}":                                          "nothing uses {n}",
		"url: '{host}'\ngrid: {host: [a, b]}":                              "line 2: a grid's values name its arms",
		"arms: 3":                                                          "line 1: the value `3` is of the wrong kind",
		"arms: [{url: h}]":                                                 "arm 1 has no name",
		"arms: [{name: a}]":                                                `arm "a": it needs a "url"`,
		"url: h\narms: [{name: a}, {name: a}]":                             `two arms are called "a"`,
		"arms: [{name: a, command: 's {n} {port}'}]":                       "{n} is neither in the grid",
		"arms: [{name: a, command: [s, {port}]}]":                          "needs quotes",
		"arms: [{name: a, command: 's {port} > log'}]":                     "no shell runs the command",
		"grid: {a: &x [0,1,2,3,4,5,6,7,8,9], b: *x, c: *x, d: *x, e: *x, f: *x}\nurl: h\n": "more than 1000 arms",
		bomb: "excessive aliasing",
	} {
		if _, err := parse([]byte(text), t.TempDir(), runner.Target{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}

func FuzzPlan(f *testing.F) {
	f.Add([]byte(gridPlan))
	f.Fuzz(func(t *testing.T, data []byte) {
		if doc, err := decode(data); err != nil || doc.Workload["suite"].text != "" {
			return // A suite would be read from this machine.
		}
		if p, err := parse(data, ".", runner.Target{}); err == nil && (len(p.Arms) == 0 || len(p.Arms) > maxArms || len(p.Workloads) == 0) {
			t.Fatalf("got %+v", p)
		}
	})
}

func TestTheManualsPlans(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/plans.md")
	if err != nil {
		t.Fatal(err)
	}
	var arms []int
	for _, block := range strings.Split(string(manual), "```yaml\n")[1:] {
		text, _, _ := strings.Cut(block, "```")
		p, err := parse([]byte(text), ".", runner.Target{})
		if err != nil {
			t.Fatal(err)
		}
		arms = append(arms, len(p.Arms))
	}
	if !slices.Equal(arms, []int{2, 6}) {
		t.Errorf("the plans have %v arms", arms)
	}
}

func TestAKnownFlagIsOneSetting(t *testing.T) {
	const text = "command: srun -t {minutes} llama-server --port {port} -ub {ub} -fa {fa} -b {batch} --poll {poll}\n" +
		"grid: {minutes: 5, ub: 64, fa: on, batch: 512, poll: 0}"
	p, err := parse([]byte(text), ".", runner.Target{})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(p.Arms[0].Target.Unmeasured(t.Context(), false).Settings)
	if want := "map[batch:512 flash_attn:on minutes:5 poll:0 ubatch:64]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
