package client

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/benchbook/benchbook/schema"
)

// llamaOwner owns the models that llama-server lists, also in ik_llama.cpp.
const llamaOwner = "llamacpp"

// describeLlamaServer reports whether the server is llama.cpp's or ik_llama.cpp's.
func (c *Client) describeLlamaServer(ctx context.Context, model gjson.Result) bool {
	modelQuery := url.Values{"model": {c.RequestModel}}.Encode()
	props := c.get(ctx, "props")
	if props.Get("build_info").Str == "" && props.Get("total_slots").Num == 0 && c.Proxy == llamaSwap {
		page := c.root.JoinPath("props")
		page.RawQuery = modelQuery
		props, _ = c.fetchJSON(ctx, page, nil)
	}
	build := props.Get("build_info").Str
	if build == "" && model.Get("owned_by").Str != llamaOwner {
		return false
	}
	c.Engine, c.Version = LlamaCpp, build
	if build == "" && model.Get("max_model_len").Num > 0 {
		// Only the fork has max_model_len, which there covers all slots.
		c.Engine = IKLlama
		delete(c.Settings, schema.SettingContext)
	}
	// A router starts another server for each model, and its own properties describe none.
	// The list is read again, as a model has no port until it loads.
	if props.Get("role").Str == "router" {
		c.ModelArgs = texts(find(c.get(ctx, "v1/models").Get("data"), "id", c.RequestModel).Get("status.args"))
		if i := slices.Index(c.ModelArgs, "--port"); i >= 0 && i+1 < len(c.ModelArgs) {
			c.ModelPort, _ = strconv.Atoi(c.ModelArgs[i+1]) // Anything else leaves it unknown.
		}
		c.pageQuery = modelQuery
		props = c.get(ctx, "props")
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
	return s.behindSwap() || s.entries[s.RequestModel].Get("status.args.#").Num > 0
}
