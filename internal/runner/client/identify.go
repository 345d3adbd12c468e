package client

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

// The engines that a server can be recognised as.
const (
	LlamaCpp = "llama.cpp"
	VLLM     = "vLLM"
	SGLang   = "SGLang"
	Ollama   = "Ollama"
	LMStudio = "LM Studio"
)

// A Server is what a server says about itself. Only the fields named in this
// file are ever read: SGLang's description, for one, can hold API keys.
type Server struct {
	// Engine is empty for a server that is not recognised.
	Engine, Version string
	// Models lists what is served. It is empty if the server has no such list.
	Models []Model
	// RequestModel is the name that requests carry. The caller chooses it.
	RequestModel string
	// Weights is the model's path or repository, where the server tells.
	Weights, Quant string
	Settings       map[string]string
}

// A Model is one entry of /v1/models.
type Model struct {
	ID      string   `json:"id"`
	Aliases []string `json:"aliases"`
	OwnedBy string   `json:"owned_by"`
	Root    string   `json:"root"`
	Context int      `json:"max_model_len"`
}

// Models lists the served models. It is also the test of whether a server is
// ready. A server without the list is ready, and has none.
func (c *Client) Models(ctx context.Context) ([]Model, *Fault) {
	list, fault := ask[struct {
		Data []Model `json:"data"`
	}](ctx, c, c.api.JoinPath("models"), nil)
	if fault != nil && !slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, fault.Status) {
		return nil, fault
	}
	return slices.DeleteFunc(list.Data, func(m Model) bool { return m.ID == "" }), nil
}

// Describe finds the engine, its version, and its settings for the chosen model.
// Whatever the server does not tell is left empty. Servers that load models on
// demand tell more after the first request.
func (c *Client) Describe(ctx context.Context, s *Server) {
	s.Settings = map[string]string{}
	var chosen Model
	if i := slices.IndexFunc(s.Models, func(m Model) bool { return m.ID == s.RequestModel }); i >= 0 {
		chosen = s.Models[i]
	}
	s.Weights = chosen.Root
	s.setCount(schema.SettingContext, chosen.Context)
	switch chosen.OwnedBy {
	case "llamacpp":
		s.Engine = LlamaCpp
		c.describeLlamaCpp(ctx, s)
	case "vllm":
		s.Engine = VLLM
		c.describeVLLM(ctx, s)
	case "sglang":
		s.Engine = SGLang
		c.describeSGLang(ctx, s)
	default:
		_ = c.describeOllama(ctx, s) || c.describeLMStudio(ctx, s) || c.describeLlamaCpp(ctx, s)
	}
}

func (s *Server) set(name, value string) {
	if value != "" {
		s.Settings[name] = value
	}
}

func (s *Server) setCount(name string, n int) {
	if n > 0 {
		s.Settings[name] = strconv.Itoa(n)
	}
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// look is ask for a page that a server need not have.
func look[T any](ctx context.Context, c *Client, path string) T {
	reply, _ := ask[T](ctx, c, c.root.JoinPath(path), nil)
	return reply
}

type version struct {
	Version string `json:"version"`
}

func (c *Client) describeLlamaCpp(ctx context.Context, s *Server) bool {
	props := look[struct {
		Build    string `json:"build_info"`
		Path     string `json:"model_path"`
		Slots    int    `json:"total_slots"`
		Defaults struct {
			Context int `json:"n_ctx"`
			Params  struct {
				RepeatPenalty float64 `json:"repeat_penalty"`
			} `json:"params"`
		} `json:"default_generation_settings"`
	}](ctx, c, "props")
	if props.Build == "" {
		return false
	}
	s.Engine, s.Version, s.Weights = LlamaCpp, props.Build, props.Path
	s.setCount(schema.SettingContext, props.Defaults.Context)
	s.setCount(schema.SettingSlots, props.Slots)
	if penalty := props.Defaults.Params.RepeatPenalty; penalty > 0 {
		s.set(schema.SettingRepeatPenalty, fmt.Sprintf("%.4g", penalty))
	}
	return true
}

func (c *Client) describeVLLM(ctx context.Context, s *Server) {
	s.Version = look[version](ctx, c, "version").Version
	if gauges, fault := c.Gauges(ctx); fault == nil {
		s.set(schema.SettingKVType, gauges.kvType)
		s.set(schema.SettingPrefixCache, gauges.prefixCache)
	}
}

func (c *Client) describeSGLang(ctx context.Context, s *Server) {
	type info struct {
		Version     string `json:"version"`
		Path        string `json:"model_path"`
		Quant       string `json:"quantization"`
		KVType      string `json:"kv_cache_dtype"`
		Context     int    `json:"context_length"`
		Slots       int    `json:"max_running_requests"`
		Tensor      int    `json:"tp_size"`
		Speculation string `json:"speculative_algorithm"`
		DraftTokens int    `json:"speculative_num_draft_tokens"`
		NoCache     *bool  `json:"disable_radix_cache"`
	}
	got := look[info](ctx, c, "server_info")
	if got.Version == "" {
		got = look[info](ctx, c, "get_server_info")
	}
	s.Version, s.Weights, s.Quant = got.Version, got.Path, got.Quant
	s.set(schema.SettingKVType, got.KVType)
	s.set(schema.SettingSpeculation, strings.ToLower(got.Speculation))
	s.setCount(schema.SettingContext, got.Context)
	s.setCount(schema.SettingSlots, got.Slots)
	s.setCount(schema.SettingDraftTokens, got.DraftTokens)
	s.setCount("tensor_parallel", got.Tensor)
	if got.NoCache != nil {
		s.set(schema.SettingPrefixCache, onOff(!*got.NoCache))
	}
}

func (c *Client) describeOllama(ctx context.Context, s *Server) bool {
	if s.Version = look[version](ctx, c, "api/version").Version; s.Version == "" {
		return false
	}
	s.Engine = Ollama
	loaded := look[struct {
		Models []struct {
			Name    string `json:"name"`
			Context int    `json:"context_length"`
			Details struct {
				Quant string `json:"quantization_level"`
			} `json:"details"`
		} `json:"models"`
	}](ctx, c, "api/ps")
	for _, m := range loaded.Models {
		if m.Name == s.RequestModel {
			s.Quant = m.Details.Quant
			s.setCount(schema.SettingContext, m.Context)
		}
	}
	return true
}

func (c *Client) describeLMStudio(ctx context.Context, s *Server) bool {
	list := look[struct {
		Data []struct {
			ID      string `json:"id"`
			State   string `json:"state"`
			Quant   string `json:"quantization"`
			Context int    `json:"loaded_context_length"`
		} `json:"data"`
	}](ctx, c, "api/v0/models")
	for _, m := range list.Data {
		if m.ID == s.RequestModel && m.State != "" {
			s.Engine, s.Quant = LMStudio, m.Quant
			s.setCount(schema.SettingContext, m.Context)
			return true
		}
	}
	return false
}
