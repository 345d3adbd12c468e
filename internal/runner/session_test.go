package runner

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/host"
	"github.com/benchbook/benchbook/internal/runner/prompt"
	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

func TestEngines(t *testing.T) {
	t.Parallel()
	type settings = map[string]string
	for engine, tc := range map[string]struct {
		want            record.Setup
		forced, noCache bool
	}{
		servertest.Plain: {want: record.Setup{Settings: settings{}}, forced: true},
		servertest.LlamaCpp: {forced: true, want: record.Setup{Engine: "llama.cpp", EngineVersion: "b100-abc1234", Quant: "Q4_K_M",
			Weights: "mock-7b-Q4_K_M.gguf", Settings: settings{"context": "8192", "slots": "4", "repeat_penalty": "1.1"}}},
		servertest.VLLM: {forced: true, want: record.Setup{Engine: "vLLM", EngineVersion: "0.11.0",
			Settings: settings{"context": "65536", "kv_type": "fp8", "prefix_cache": "on"}}},
		servertest.SGLang: {forced: true, want: record.Setup{Engine: "SGLang", EngineVersion: "0.5.3", Quant: "fp8", Weights: "org/mock-7b",
			Settings: settings{"context": "65536", "kv_type": "auto", "slots": "32", "speculation": "eagle"}}},
		servertest.Ollama: {noCache: true, want: record.Setup{Engine: "Ollama", EngineVersion: "0.12.3", Quant: "Q4_0", Settings: settings{"context": "4096", "gpu_offload_pct": "100", "temperature": "1", "top_p": "1"}}},
		// These answer for Ollama's version too.
		servertest.Kobold:   {forced: true, want: record.Setup{Engine: "KoboldCpp", EngineVersion: "1.99", Settings: settings{}}},
		servertest.Lemonade: {forced: true, want: record.Setup{Engine: "Lemonade", EngineVersion: "10.2.0", Settings: settings{}}},
		servertest.Imitator: {forced: true, want: record.Setup{Settings: settings{}}},
		servertest.LMStudio: {noCache: true, want: record.Setup{Engine: "LM Studio", Quant: "Q8_0", Settings: settings{"context": "2048"}}},
	} {
		for _, api := range []string{record.Chat, record.Completions} {
			t.Run(engine+" "+api, func(t *testing.T) {
				load := Load{API: api, InputTokens: []int{64, 3000}, OutputTokens: []int{8}, Requests: 2}
				o, server := measure(t, config{Engine: engine}, load)
				tc.want.Hardware, tc.want.Model = "test rig", "mock-7b"
				if diff := cmp.Diff(tc.want, o.Setup); diff != "" {
					t.Error(diff)
				}
				for _, run := range o.runs {
					input, output := run.Delivered()
					if math.Abs(input.Median-float64(input.Asked)) > 1+float64(input.Asked)/200 || output.Median != 8 || run.Status() != schema.Complete {
						t.Errorf("%s is %s, with %v in and %v out", run.ID, run.Status(), input, output)
					}
				}
				if got := server.Requests()[0].IgnoreEOS; got != tc.forced {
					t.Errorf("ignore_eos is %v", got)
				}
				if unknown := o.metric(schema.CachedTokens, "") == nil; unknown != tc.noCache || (o.Missing[schema.CachedTokens] != "") != unknown {
					t.Errorf("cached tokens unknown: %v, because %q", unknown, o.Missing[schema.CachedTokens])
				}
				for _, private := range []string{servertest.PrivateValue, "/home/", "127.0.0.1", "w1 "} {
					if strings.Contains(encoded(t, o.runs), private) {
						t.Errorf("the record holds %q", private)
					}
				}
			})
		}
	}
}

func TestChoosingAModel(t *testing.T) {
	t.Parallel()
	two := []string{"org/Alpha-7B", "beta:latest"}
	for name, tc := range map[string]struct {
		config config
		model  string
		expect string
		want   string
	}{
		"ambiguous":         {config: config{Models: two}, want: `it serves "org/Alpha-7B", "beta:latest"; choose one with --model`},
		"absent":            {config: config{Models: two}, model: "gamma", want: `no model "gamma"`},
		"default tag":       {config: config{Models: two}, model: "beta", want: "recorded beta:latest"},
		"archive spelling":  {config: config{Models: two}, model: "Alpha-7B", want: "recorded org/Alpha-7B"},
		"no list":           {config: config{Models: []string{}}, want: "lists no model"},
		"llama takes any":   {config: config{Engine: servertest.LlamaCpp}, model: "gamma", want: "recorded mock-7b"},
		"path":              {config: config{Models: []string{"/home/ann/m/x.gguf"}}, want: "recorded x.gguf"},
		"expected":          {config: config{Models: two}, expect: "alpha-7b", want: "recorded org/Alpha-7B"},
		"not expected":      {config: config{}, expect: "Alpha-7B", want: `the server serves "mock-7b"`},
		"flag is not proof": {config: config{Engine: servertest.LlamaCpp}, model: "Alpha-7B", expect: "Alpha-7B", want: `the server serves "mock-7b"`},
	} {
		target := remote(servertest.Start(t, tc.config).URL)
		target.Model, target.Expect = tc.model, schema.Fact{Value: tc.expect}
		o := attempt(t.Context(), t, target, small())
		got := fmt.Sprint(o.err)
		if o.err == nil {
			got = "recorded " + o.Setup.Model
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestDepthIsCachedAndThePromptIsNot(t *testing.T) {
	t.Parallel()
	load := small()
	load.Depths, load.Concurrency, load.Requests = []int{1000}, []int{2}, 4
	o, _ := measure(t, config{Engine: servertest.LlamaCpp}, load)
	for _, q := range o.Rounds[0].Requests {
		if *q.InputTokens != 1200 || *q.CachedTokens < 980 || *q.CachedTokens > 1000 {
			t.Errorf("%d tokens in, %d of them cached", *q.InputTokens, *q.CachedTokens)
		}
	}
	o.want(t, schema.InputTokens, 200)
	o.want(t, schema.CachedTokens, 0)
}

func TestWarmCache(t *testing.T) {
	t.Parallel()
	load := small()
	load.WarmCache = true
	o, _ := measure(t, config{Engine: servertest.LlamaCpp}, load)
	if least, _ := o.metric(schema.CachedTokens, "").Figure(schema.StatMin); least < 185 {
		t.Errorf("only %v of 200 tokens were cached", least)
	}
}

func TestHiddenFacts(t *testing.T) {
	t.Parallel()
	load := small()
	load.InputTokens, load.Facts = []int{2000}, 3
	o, _ := measure(t, config{Reply: func(x *exchange) {
		codes := regexp.MustCompile(`\d{6}\.`).FindAllString(x.Prompt, -1)
		x.Delta("reasoning", codes[2], 4) // A thought is not an answer.
		x.Text(codes[0]+codes[1], 4)
		x.Finish("length")
	}}, load)
	if m := o.metric(schema.Quality, ""); m.Passed != 4 || m.N != 6 || m.Suite != record.FactsSuite {
		t.Errorf("got %+v, want 4 of 6", m)
	}
}

func TestSuiteCountsFailedRequestsAgainstQuality(t *testing.T) {
	t.Parallel()
	suite, err := prompt.ParseSuite("s", []byte(`{"id":"a","prompt":"one","exact":"yes"}
		{"prompt":"two","contains":["y","z"],"max_tokens":5}
		{"prompt":"three","exact":"yes"}`))
	if err != nil {
		t.Fatal(err)
	}
	o, server := measure(t, config{Reply: func(x *exchange) {
		if x.Text("yes", 1); x.Number < 2 {
			x.Finish("stop")
		}
	}}, Load{Suite: suite})
	if m := o.metric(schema.Quality, ""); m.Passed != 2 || m.N != 4 || m.Suite != "suite-"+suite.SHA256[:12] || o.first().Case != "a" {
		t.Errorf("got %+v, want 2 of 4", m)
	}
	if second := server.Requests()[1]; second.IgnoreEOS || second.MaxTokens != 5 || !strings.HasSuffix(second.Prompt, "]\ntwo") {
		t.Errorf("sent %s", second.Body)
	}
}

func TestDraftCountersAreDifferences(t *testing.T) {
	t.Parallel()
	var served atomic.Int64
	o, _ := measure(t, config{
		Engine: servertest.VLLM,
		Reply:  func(x *exchange) { served.Add(1); x.Normal() },
		Pages: map[string]func() string{"/metrics": func() string {
			const name = "vllm:spec_decode_num_"
			n := served.Load()
			return fmt.Sprintf("%sdrafts_total %d\n%sdraft_tokens_total %d\n%saccepted_tokens_total %d\n", name, 500+2*n, name, 900+8*n, name, 10+6*n)
		}},
	}, small())
	o.want(t, schema.DraftAcceptance, 75)
	o.want(t, schema.AcceptLength, 4)

	o, _ = measure(t, config{Engine: servertest.SGLang}, small())
	o.want(t, schema.DraftAcceptance, 50)
	o.want(t, schema.KVCapacity, 90000)
}

func TestMachineIsRecordedOnlyForALocalServer(t *testing.T) {
	dir := onlyPrograms(t, nil)
	script := fmt.Sprintf(`#!/bin/sh
case "$1" in
--query-gpu*) echo "0, GPU-a, Fake 1, 1.0, 50, 300, 1024, 8192, 70, 9"; echo "1, GPU-b, Fake 2, 1.0, 200, 300, 2048, 8192, 60, 9";;
*) echo "GPU-b, %d, 2048";;
esac
`, os.Getpid())
	if err := os.WriteFile(filepath.Join(dir, "nvidia-smi"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	target := remote(servertest.Start(t, config{}).URL)

	o := attempt(t.Context(), t, target, small())
	if o.Setup.Machine != nil || o.metric(schema.Power, "") != nil || o.Missing[schema.Power] != otherMachine {
		t.Errorf("a remote run has this machine's facts: %s", encoded(t, o.runs))
	}
	target.Stated.Hardware = ""
	if err := attempt(t.Context(), t, target, small()).err; !errors.Is(err, ErrNeedHardware) {
		t.Errorf("a remote server without a name gave %v", err)
	}

	target.Remote = false
	o = attempt(t.Context(), t, target, small())
	wantText(t, o.Setup.Hardware, "1 × Fake 1 + 1 × Fake 2")
	if o.Setup.Accelerator != "1 × Fake 2" || o.Setup.Settings[schema.SettingGPUCount] != "1" || o.Setup.Machine.MemoryGiB <= 0 {
		t.Errorf("got %+v", o.Setup)
	}
	o.want(t, schema.GPUMemory, 2)
	o.want(t, schema.Temperature, 60)
	if watts := o.Rounds[0].Telemetry.GPUPowerW[0]; watts != 200 {
		t.Errorf("read %v W, want those of the card in use", watts)
	}
}

func TestHardwareNameIsNeverGeneric(t *testing.T) {
	for cpu, want := range map[string]string{"AMD EPYC": "AMD EPYC · 2 threads · 24 GiB", "AMD EPYC 9654": "AMD EPYC 9654"} {
		got := host.Name(&record.Machine{CPU: cpu, Threads: 2, MemoryGiB: 23.6})
		if _, generic := names.Hardware(got); got != want || generic {
			t.Errorf("got %q (generic: %v), want %q", got, generic, want)
		}
	}
}

func TestRoundsOfOtherFlagsAreNotPooled(t *testing.T) {
	t.Parallel()
	job, _ := small().Job(1)
	first := remote(servertest.Start(t, config{}).URL)
	first.Stated.Quant, first.Stated.Settings, first.Command = "Q4_0", map[string]string{"fast": "on"}, []string{"llama-server", "-ub", "64"}
	run := complete(t, first, small()).Run
	for want, change := range map[string]func(*Target){
		"<nil>":                      func(*Target) {},
		"the setting fast changed":   func(t *Target) { t.Stated.Settings = map[string]string{"fast": "off"} },
		"the setting ubatch changed": func(t *Target) { t.Command = []string{"llama-server", "-ub", "128"} },
		"the quant changed":          func(t *Target) { t.Stated.Quant = "Q8_0" },
	} {
		resumed := first
		change(&resumed)
		session, err := Connect(t.Context(), resumed, job, &Progress{Out: io.Discard})
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, fmt.Sprint(session.Continues(run)), want)
	}
}
