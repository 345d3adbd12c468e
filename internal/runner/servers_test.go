package runner

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

// pages returns fixed pages, from pairs of a path and its text.
func pages(pairs ...string) map[string]func() string {
	all := map[string]func() string{}
	for i := 0; i < len(pairs); i += 2 {
		all[pairs[i]] = func() string { return pairs[i+1] }
	}
	return all
}

var llamaWithMetrics = config{Engine: servertest.LlamaCpp, Pages: pages("/metrics", "llamacpp:requests_deferred 0\n")}

func complete(t *testing.T, target Target, load Load) outcome {
	t.Helper()
	o := attempt(t.Context(), t, target, load)
	if o.err != nil || o.Status() != schema.Complete {
		t.Fatalf("%v\n%s", o.err, o.warnings)
	}
	return o
}

func TestLlamaSwapShowsTheEngineBehindIt(t *testing.T) {
	t.Parallel()
	const command = "llama-server --port 1 \\\n  # -t 3\n  -ngl 99 --api-key " + servertest.PrivateValue
	want := record.Setup{
		Hardware: "test rig", Model: "org/my model", Weights: "mock-7b-Q4_K_M.gguf", Quant: "Q4_K_M", Engine: "llama.cpp", EngineVersion: "b100-abc1234",
		Settings: map[string]string{"context": "8192", "slots": "4", "repeat_penalty": "1.1", "gpu_layers": "99"},
	}
	for _, onlyProps := range []bool{false, true} {
		engine := servertest.Start(t, llamaWithMetrics)
		o := complete(t, remote(servertest.StartSwap(t, servertest.Swap{ID: want.Model, Command: command, OnlyProps: onlyProps}, engine)), small())
		if diff := cmp.Diff(want, o.Setup); diff != "" {
			t.Error(diff)
		}
		if !engine.Requests()[0].IgnoreEOS || o.warnings != "" || strings.Contains(encoded(t, o.runs), servertest.PrivateValue) {
			t.Errorf("sent %s, warned %q, and recorded %s", engine.Requests()[0].Body, o.warnings, encoded(t, o.runs))
		}
		if blamed := strings.Contains(o.Missing[schema.QueueDepth], "--metrics"); blamed != onlyProps {
			t.Errorf("the queue is missing because %q", o.Missing[schema.QueueDepth])
		}
	}

	for engine, want := range map[string]string{servertest.VLLM: "vLLM 0.11.0", servertest.Plain: " "} {
		o := complete(t, remote(servertest.StartSwap(t, servertest.Swap{ID: "m"}, servertest.Start(t, config{Engine: engine}))), small())
		if got := o.Setup.Engine + " " + o.Setup.EngineVersion; got != want {
			t.Errorf("the engine is %q, want %q", got, want)
		}
	}
}

func TestLlamaSwapServesUnlistedModels(t *testing.T) {
	t.Parallel()
	// The listed name is the same model to the archive, and must not be measured instead.
	swap := servertest.Swap{ID: "stork-3b-Q4_0", Listed: "stork-3b-Q8_0", Command: "llama-server -ub 64"}
	target := remote(servertest.StartSwap(t, swap, servertest.Start(t, llamaWithMetrics)))
	target.Model = swap.ID
	if s := complete(t, target, small()).Setup; s.Model != swap.ID || s.Engine != "llama.cpp" || s.Settings["ubatch"] != "64" {
		t.Errorf("got %+v", s)
	}
	target.Model = "absent"
	wantText(t, fmt.Sprint(attempt(t.Context(), t, target, small()).err), `it has no model "absent"`)
}

func TestIKLlamaIsNotLlamaCpp(t *testing.T) {
	t.Parallel()
	o, _ := measure(t, config{Engine: servertest.LlamaCpp, Pages: pages(
		"/v1/models", `{"data":[{"id":"mock-7b","owned_by":"llamacpp","max_model_len":8192}]}`,
		"/props", `{"model_path":"/m/mock-7b-IQ4_XS.gguf","total_slots":4,"n_ctx":8192,"default_generation_settings":{"n_ctx":2048,"repeat_penalty":1}}`,
	)}, Load{InputTokens: []int{20}, OutputTokens: []int{2}, Requests: 1})
	o.want(t, schema.InputTokens, 20)
	want := record.Setup{
		Hardware: "test rig", Model: "mock-7b", Weights: "mock-7b-IQ4_XS.gguf", Quant: "IQ4_XS", Engine: "ik_llama.cpp",
		Settings: map[string]string{"context": "2048", "slots": "4", "repeat_penalty": "1"},
	}
	if diff := cmp.Diff(want, o.Setup); diff != "" {
		t.Error(diff)
	}
}

func TestRouterIsDescribedByItsModel(t *testing.T) {
	t.Parallel()
	url := servertest.StartRouter(t, servertest.Start(t, llamaWithMetrics), "llama-server", "--n-gpu-layers", "0")
	o := complete(t, remote(url), small())
	want := record.Setup{
		Hardware: "test rig", Accelerator: schema.NoAccelerator, Model: "mock-7b", Weights: "mock-7b-Q4_K_M.gguf", Quant: "Q4_K_M",
		Engine: "llama.cpp", EngineVersion: "b100-abc1234",
		Settings: map[string]string{"context": "8192", "slots": "4", "repeat_penalty": "1.1", "gpu_layers": "0", "gpu_count": "0"},
	}
	if diff := cmp.Diff(want, o.Setup); diff != "" || strings.Contains(o.Missing[schema.QueueDepth], "--metrics") {
		t.Error(diff, o.Missing[schema.QueueDepth])
	}
}

func TestRealRouter(t *testing.T) {
	t.Parallel()
	model := servertest.TinyModel(t, "../..")
	target := Target{URL: servertest.StartLlama(t, "--models-dir", strings.TrimSuffix(model, "tiny.gguf"), "-ngl", "0"), Timeout: DefaultTimeout}
	o := complete(t, target, small())
	s := o.Setup
	got := fmt.Sprint(s.Model, " ", s.Weights, " ", s.Engine, " ", s.Accelerator, " ", s.Settings["context"], " ", s.Settings["slots"], " ", s.Settings["gpu_layers"])
	if want := "tiny tiny.gguf llama.cpp CPU only 2048 4 0"; got != want || s.Machine == nil || strings.Contains(o.Missing[schema.QueueDepth], "--metrics") {
		t.Errorf("got %q, want %q; %v", got, want, o.Missing)
	}
	o.want(t, schema.InputTokens, 200)
}

func TestOllamaDefaultsAreRecorded(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*Load){
		"1,1": func(*Load) {},
		",1":  func(l *Load) { l.Temperature = new(0.5) },
		"1,":  func(l *Load) { l.ExtraBody = `{"top_p":0.9}` },
	} {
		load := small()
		change(&load)
		o, _ := measure(t, config{Engine: servertest.Ollama}, load)
		if got := o.Setup.Settings["temperature"] + "," + o.Setup.Settings["top_p"]; got != want {
			t.Errorf("temperature and top_p are %q, want %q", got, want)
		}
	}
}

func TestGPTOSSGetsAdvice(t *testing.T) {
	t.Parallel()
	const failure = `{"error":{"message":"Unexpected token 200002 while expecting start token 200006","type":"InternalServerError","code":500}}`
	for _, fail := range []func(*exchange){
		func(x *exchange) { x.Refuse(500, failure) },
		func(x *exchange) { x.Text("a", 1); x.Event(failure); x.Event("[DONE]") },
	} {
		c := config{Engine: servertest.VLLM, Reply: func(x *exchange) {
			if x.IgnoreEOS && len(x.Messages) > 0 {
				fail(x)
			} else {
				x.Normal()
			}
		}}
		load := small()
		o, server := measure(t, c, load)
		wantText(t, o.warnings, "2 of 2 requests failed", "--api completions")
		load.API = record.Completions
		complete(t, remote(server.URL), load)
	}
}

func TestSGLangOmitsACachedCountOfZero(t *testing.T) {
	t.Parallel()
	load := small()
	load.Depths = []int{1000}
	o, _ := measure(t, config{Engine: servertest.SGLang, NoCache: true}, load)
	o.want(t, schema.CachedTokens, 0)
	o.wantCaveat(t, "2 of 2 requests had to prefill the depth that should have been cached")

	o, _ = measure(t, config{Engine: servertest.SGLang, NoCache: true, Pages: pages("/server_info", `{"version":"0.5.3","enable_cache_report":false}`)}, load)
	if wantText(t, o.Missing[schema.CachedTokens], "--enable-cache-report"); o.first().CachedTokens != nil {
		t.Error("a count that was not reported is recorded")
	}
}

func TestMLXIsKnownToStopEarly(t *testing.T) {
	t.Parallel()
	o, _ := measure(t, config{Engine: servertest.MLX, Reply: func(x *exchange) { x.Text("a", 1); x.Text("b", 1); x.Finish("stop") }}, small())
	if o.wantCaveat(t, "mlx-lm does not honour ignore_eos"); o.Setup.Engine != "mlx-lm" || o.Setup.EngineVersion != "0.31.2" {
		t.Errorf("got %+v", o.Setup)
	}
}

func TestAnOddMemberSpoilsNoPage(t *testing.T) {
	t.Parallel()
	o, _ := measure(t, config{Engine: servertest.SGLang, Pages: pages(
		"/v1/models", `{"data":[{"id":"mock-7b","owned_by":"sglang","root":{"key":"`+servertest.PrivateValue+`"},"max_model_len":8192.0}]}`,
		"/server_info", `{"version":"0.5.3","quantization":{"key":"`+servertest.PrivateValue+`"},"kv_cache_dtype":["a"],"tp_size":2}`,
	)}, small())
	want := record.Setup{
		Hardware: "test rig", Model: "mock-7b", Engine: "SGLang", EngineVersion: "0.5.3",
		Settings: map[string]string{"context": "8192", schema.SettingTensorParallel: "2"},
	}
	if diff := cmp.Diff(want, o.Setup); diff != "" {
		t.Error(diff)
	}
}
