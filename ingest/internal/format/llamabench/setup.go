package llamabench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// settings and switches give our names for the keys that may be published.
var (
	settings = map[string]string{
		"n_gpu_layers": schema.SettingGPULayers, "n_threads": schema.SettingThreads, "n_batch": schema.SettingBatch, "n_ubatch": "ubatch",
		"n_cpu_moe": "cpu_moe_layers", "split_mode": "split_mode", "main_gpu": "main_gpu", "tensor_split": "tensor_split",
		"tensor_buft_overrides": "tensor_overrides", "load_mode": "load_mode", "lazy_mode": "lazy_mode", "cpu_mask": "cpu_mask",
		"poll": "poll", "fit_target": "fit_target", "fit_min_ctx": "fit_min_ctx", "mla_attn": "mla", "attn_max_batch": "attn_max_batch",
	}
	switches = map[string]string{
		"flash_attn": schema.SettingFlashAttn, "no_kv_offload": "no_kv_offload", "no_op_offload": "no_op_offload", "no_host": "no_host",
		"use_mmap": "mmap", "use_direct_io": "direct_io", "embeddings": "embeddings", "cpu_strict": "cpu_strict",
		"mul_mat_q": "mul_mat_q", "low_vram": "low_vram", "repack": "repack", "fused_moe": "fused_moe",
	}
)

var (
	modelType   = names.Memo(names.ModelType)
	backendName = names.Memo(names.Backend)
)

// readSetup gives the tests of one configuration equal setups, so that pages can
// put its prefill and decode side by side. It needs the draft's workload.
func readSetup(d *format.Draft, t test) {
	readModel(d, t)
	log := t.log.Log
	if commit := t.row.Get("build_commit"); commit.Text() != "" {
		log.Commit, log.Build = commit.Text(), t.row.Get("build_number").Text()
	}
	if log.SetBuild(d); t.row.First("mla_attn", "attn_max_batch", "fused_moe") != nil || strings.Contains(t.row.Get("test").Text(), "@pp") {
		d.Engine.Spelling = "ik_llama.cpp"
	}
	if names.Clean(log.Commit) != "" {
		d.Remark("Commit", log.Commit, t.row.Get("build_commit"))
	}
	for _, n := range t.row.Items() {
		switch key := n.Key(); {
		case switches[key] != "":
			d.Set(switches[key], publishable(onOff(n)), schema.FromFile)
		case settings[key] != "":
			d.Set(settings[key], publishable(plainNumber(n.Text())), schema.FromFile)
		case !slices.Contains(described, key):
			d.UnknownFrom(n)
		}
	}
	d.Set(schema.SettingKVType, kvType(t.row), schema.FromFile)
	log.SetDevices(d, useOf(t.row, *d.Workload.InputTokens))
}

// described lists the keys that are no settings, or that useOf reads.
var described = []string{
	"build_commit", "build_number", "cpu_info", "gpu_info", "backends", "model_filename", "model_type", "model_size", "model_n_params",
	"type_k", "type_v", "f16_kv", "devices", "rpc", "rpc_servers", "test", "n_prompt", "n_gen", "n_depth",
	"test_time", "avg_ns", "stddev_ns", "avg_ts", "stddev_ts", "samples_ns", "samples_ts",
	"cuda", "opencl", "vulkan", "kompute", "metal", "sycl", "gpu_blas", "blas",
}

// publishable removes paths and addresses from a setting's value.
func publishable(value string) string {
	if !strings.ContainsAny(value, `:/\`) && strings.Count(value, ".") < 3 {
		return value
	}
	return format.WithoutPlaces(value)
}

// plainNumber spells a setting the same after a spreadsheet has saved it.
func plainNumber(s string) string {
	if n, err := grid.Parse(s); err == nil && n.Unit == "" && !strings.Contains(s, ",") {
		return tree.NewNumber(n.Value, "", 0).Text()
	}
	if s == "0,00" {
		return "0"
	}
	return strings.TrimSpace(s)
}

func onOff(n *tree.Node) string { return flags.Switch(strings.ToLower(plainNumber(n.Text()))) }

func kvType(row *tree.Node) string {
	k, v := strings.ToLower(row.Get("type_k").Text()), strings.ToLower(row.Get("type_v").Text())
	if k == "" && v == "" {
		return map[string]string{"on": "f16", "off": "f32"}[onOff(row.Get("f16_kv"))]
	}
	return flags.KVType(k, v) // A table shows only the half that differs from f16.
}

// readModel takes the type as a name that models share. It is only an architecture and a size class, as of Llama 2 and Mistral.
func readModel(d *format.Draft, t test) {
	kind, params := modelType(t.row.Get("model_type").Text()), t.row.Get("model_n_params")
	d.ModelSize = schema.ModelSize{
		Parameters: int64(params.Count()), Recorded: params.Count() > 0,
		Type: kind.Name, Active: names.Size(kind.Name).Active, Bytes: int64(t.row.Get("model_size").Count()),
	}
	llamalog.SetModel(d, t.modelFile, kind, true)
	d.Detail("Model type", t.row.Get("model_type"))
	if params.Num() > 0 {
		d.Remark("Parameters", llamalog.Parameters(params.Num()), params)
	}
}

// useOf returns what a test with a prompt of that length says about devices.
func useOf(row *tree.Node, prompt int) llamalog.Use {
	cpu, gpus := row.Get("cpu_info").Text(), row.Get("gpu_info")
	u := llamalog.Use{
		Backends: backends(row), CPUInfo: cpu, GPUInfo: gpus.Text(), Devices: row.Get("devices").Text(),
		NoGPUs: gpus.Kind() == tree.String && gpus.Text() == "" && cpu != "",
		Batch:  min(prompt, cmp.Or(row.Get("n_ubatch").Count(), prompt), cmp.Or(row.Get("n_batch").Count(), prompt)),
	}
	if servers := row.First("rpc_servers", "rpc").Text(); strings.Contains(servers, ":") {
		u.RPCServers = servers
	}
	return u
}

// backends returns what the build can compute on. Builds of 2023 and 2024 have
// a flag for each.
func backends(row *tree.Node) (built []string) {
	for name := range strings.FieldsFuncSeq(row.Get("backends").Text(), func(r rune) bool { return r == ',' || r == '+' }) {
		name, _, _ = strings.Cut(name, "[") // An RPC server's address.
		if name = backendName(name); name != "" && len(built) < 16 && !slices.Contains(built, name) {
			built = append(built, name)
		}
	}
	if built != nil || row.Get("cuda") == nil {
		return built
	}
	for _, flag := range []string{"cuda", "vulkan", "kompute", "metal", "sycl", "opencl", "blas"} {
		if onOff(row.Get(flag)) == "on" {
			return []string{backendName(flag)}
		}
	}
	return []string{"CPU"}
}
