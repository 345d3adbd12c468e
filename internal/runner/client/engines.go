package client

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

// llamaOwner owns the models that llama-server lists, also in ik_llama.cpp.
const llamaOwner = "llamacpp"

// describeLlamaServer reports whether the server is llama.cpp's or ik_llama.cpp's.
func (c *Client) describeLlamaServer(ctx context.Context, model gjson.Result) bool {
	modelQuery := "?" + url.Values{"model": {c.Model}}.Encode()
	props := c.get(ctx, "/props")
	if props.Get("build_info").Str == "" && props.Get("total_slots").Num == 0 && c.behindSwap() {
		props, _ = c.fetchJSON(ctx, "/props"+modelQuery, nil)
	}
	build := props.Get("build_info").Str
	if build == "" && model.Get("owned_by").Str != llamaOwner {
		return false
	}
	c.Engine, c.EngineVersion = LlamaCpp, build
	if build == "" && model.Get("max_model_len").Num > 0 {
		// Only the fork has max_model_len, which there covers all slots.
		c.Engine = IKLlama
		delete(c.Settings, schema.SettingContext)
	}
	// A router starts another server for each model, and its own properties describe none.
	// The list is read again, as a model has no port until it loads.
	if props.Get("role").Str == "router" {
		c.ModelArgs = texts(find(c.get(ctx, "/v1/models").Get("data"), "id", c.Model).Get("status.args"))
		if i := slices.Index(c.ModelArgs, "--port"); i >= 0 && i+1 < len(c.ModelArgs) {
			c.ModelPort, _ = strconv.Atoi(c.ModelArgs[i+1]) // Anything else leaves it unknown.
		}
		c.pageQuery = modelQuery
		props = c.get(ctx, "/props")
	}
	if props.Get("role").Str != "router" {
		c.Weights = props.Get("model_path").Str
	}
	defaults := props.Get("default_generation_settings")
	c.set(schema.SettingContext, defaults.Get("n_ctx"))
	c.set(schema.SettingSlots, props.Get("total_slots"))
	// The fork has its sampling outside params.
	if penalty := cmp.Or(defaults.Get("params.repeat_penalty").Num, defaults.Get("repeat_penalty").Num); penalty > 0 {
		c.Settings[schema.SettingRepeatPenalty] = fmt.Sprintf("%.4g", penalty)
	}
	return true
}

// AnswersToAnyName reports whether the server is a llama-server with one model.
func (s *Server) AnswersToAnyName() bool {
	return len(s.Models) == 1 && s.entries[s.Models[0]].Get("owned_by").Str == llamaOwner
}

// Routed reports whether the server starts another process for the requested model.
// That process cannot be described until a request has loaded it.
func (s *Server) Routed() bool {
	return s.behindSwap() || s.entries[s.Model].Get("status.args.#").Num > 0
}

func (c *Client) describeSGLang(ctx context.Context) {
	info := c.get(ctx, "/server_info")
	if info.Get("version").Str == "" {
		info = c.get(ctx, "/get_server_info")
	}
	c.Engine, c.EngineVersion, c.Weights, c.Quant = SGLang, info.Get("version").Str, info.Get("model_path").Str, info.Get("quantization").Str
	c.omitsZeroCached = info.Get("enable_cache_report").Bool()
	c.set(schema.SettingKVType, info.Get("kv_cache_dtype"))
	c.set(schema.SettingContext, info.Get("context_length"))
	c.set(schema.SettingSlots, info.Get("max_running_requests"))
	c.set(schema.SettingDraftTokens, info.Get("speculative_num_draft_tokens"))
	c.set(schema.SettingTensorParallel, info.Get("tp_size"))
	if method := info.Get("speculative_algorithm").Str; method != "" {
		c.Settings[schema.SettingSpeculation] = strings.ToLower(method)
	}
	if disabled := info.Get("disable_radix_cache"); disabled.IsBool() {
		c.Settings[schema.SettingPrefixCache] = onOff(!disabled.Bool())
	}
}

func (c *Client) describeLMStudio(ctx context.Context) bool {
	model := find(c.get(ctx, "/api/v0/models").Get("data"), "id", c.Model)
	if model.Get("state").Str == "" {
		return false
	}
	c.Engine, c.Quant = LMStudio, model.Get("quantization").Str
	c.set(schema.SettingContext, model.Get("loaded_context_length"))
	return true
}

func (c *Client) describeOllama(ctx context.Context, model gjson.Result) bool {
	// Other servers imitate Ollama's API, with a fixed version. Only Ollama gives a
	// model's namespace as its owner.
	id, owner := model.Get("id").Str, model.Get("owned_by").Str
	if id != "" && owner != "library" && !strings.Contains("/"+id, "/"+owner+"/") {
		return false
	}
	about := c.get(ctx, "/api/version")
	if about.Get("version").Str == "" || about.Get("build_date").Exists() { // llama-swap answers here too, with a build date.
		return false
	}
	c.Engine = Ollama
	installed := find(c.get(ctx, "/api/tags").Get("models"), "name", c.Model)
	if names.IsCloudModel(c.Model) || installed.Get("remote_host").Str != "" {
		// The local version and defaults say nothing about the remote server.
		c.Remote = "Ollama passes this model to its cloud or another host"
		return true
	}
	c.EngineVersion = about.Get("version").Str
	for _, name := range []string{record.SettingTemperature, "top_p"} {
		if gjson.GetBytes(c.Prepare(Query{}).body, name).Type != gjson.Number {
			c.Settings[name] = "1"
			c.Notes = append(c.Notes, "Ollama used "+name+" 1, as it does when a request gives no value, whatever the model's own is.")
		}
	}

	loaded := find(c.get(ctx, "/api/ps").Get("models"), "name", c.Model)
	// These are the bytes in all memory, and those on GPUs.
	size, onGPU := loaded.Get("size").Num, loaded.Get("size_vram").Num
	c.OnCPU = size > 0 && onGPU == 0 && loaded.Get("size_vram").Type == gjson.Number
	c.Quant = loaded.Get("details.quantization_level").Str
	c.set(schema.SettingContext, loaded.Get("context_length"))
	if onGPU > 0 && onGPU <= size {
		// Rounding down keeps 100 for a model that is wholly on the GPU.
		c.Settings[record.SettingGPUOffload] = strconv.Itoa(max(1, int(100*onGPU/size)))
	}
	return true
}
