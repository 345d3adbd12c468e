package client

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

// The engines that a server can be recognised as.
const (
	LlamaCpp  = "llama.cpp"
	IKLlama   = "ik_llama.cpp"
	KoboldCpp = "KoboldCpp"
	Lemonade  = "Lemonade"
	VLLM      = "vLLM"
	SGLang    = "SGLang"
	Ollama    = "Ollama"
	LMStudio  = "LM Studio"
	MLX       = "mlx-lm"
)

// A Server is what a server says about itself. Only named fields of its pages are
// ever read: SGLang's description, for one, can hold API keys.
type Server struct {
	// Setup has what the server tells. Its Model is the name that requests carry, which the caller
	// chooses. Its Engine is empty for a server that is not recognised.
	record.Setup
	// Models names what is served. It is empty if the server has no such list.
	Models []string
	// Notes are sentences for each run.
	Notes []string
	// OnCPU is set if the server says that none of the model is on a GPU.
	OnCPU bool
	// Remote, if set, says why the model is not taken to run on the server's machine.
	Remote string
	// ModelArgs and ModelPort are the command line and the port of the process that
	// a router has started for the model. The command line can hold secrets.
	ModelArgs []string
	ModelPort int

	// entries has the entry of /v1/models for each of Models.
	entries map[string]gjson.Result
	// unlisted marks a model that llama-swap serves but leaves out of its list.
	unlisted bool
	// pagePrefix and pageQuery lead through a router to the engine's own pages.
	pagePrefix, pageQuery string
	// omitsZeroCached is set if usage without a cached count means a count of 0.
	omitsZeroCached bool
}

// ListModels sets Models. It is also the test of whether a server is ready. A server
// without the list is ready, and has none.
func (c *Client) ListModels(ctx context.Context) *Fault {
	list, fault := c.fetchJSON(ctx, "/v1/models", nil)
	if fault != nil && !slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, fault.Status) {
		return fault
	}
	c.Models, c.entries = nil, map[string]gjson.Result{}
	for _, entry := range list.Get("data").Array() {
		if id := entry.Get("id").Str; id != "" && !c.entries[id].Exists() {
			c.Models, c.entries[id] = append(c.Models, id), entry
		}
	}
	return nil
}

// Aliases returns the other names that the server has for a model.
func (s *Server) Aliases(model string) []string { return texts(s.entries[model].Get("aliases")) }

// Describe finds the engine, its version, and its settings for the chosen model.
// Whatever the server does not tell is left empty. Servers that load models on
// demand tell more after the first request.
func (c *Client) Describe(ctx context.Context) {
	c.Settings, c.Notes, c.pagePrefix, c.pageQuery = map[string]string{}, nil, "", ""
	model := c.entries[c.Model]
	if c.behindSwap() {
		model = c.describeLlamaSwap(ctx, model)
	}
	c.Weights = model.Get("root").Str
	c.set(schema.SettingContext, model.Get("max_model_len"))
	switch model.Get("owned_by").Str {
	case llamaOwner:
		c.describeLlamaServer(ctx, model)
	case "vllm":
		c.Engine, c.EngineVersion = VLLM, c.get(ctx, "/version").Get("version").Str
		gauges, _ := c.Gauges(ctx) // Without metrics these settings stay unknown.
		maps.Copy(c.Settings, gauges.settings)
	case "sglang":
		c.describeSGLang(ctx)
	case "koboldcpp":
		c.Engine, c.EngineVersion = KoboldCpp, c.get(ctx, "/api/extra/version").Get("version").Str
		c.Weights = "" // Its root is its own name.
	case "lemonade":
		c.Engine, c.EngineVersion, c.Weights = Lemonade, c.get(ctx, "/api/v1/health").Get("version").Str, model.Get("checkpoint").Str
		if model.Get("cloud_provider").Str != "" {
			c.Remote = "Lemonade passes this model to a cloud provider"
		}
	default:
		_ = c.describeOllama(ctx, model) || c.describeLMStudio(ctx) || c.describeLlamaServer(ctx, model)
	}
}

// LacksIgnoreEOS reports whether the engine is known to have no means of forcing
// the length of a reply.
func (s *Server) LacksIgnoreEOS() bool {
	return s.Engine == Ollama || s.Engine == LMStudio || s.Engine == MLX
}

// CountTokens asks the server's tokenizer for the length of text. It returns 0 if the server has none.
func (c *Client) CountTokens(ctx context.Context, text string) int {
	field := "prompt"
	switch c.Engine {
	case LlamaCpp, IKLlama:
		field = "content" // Given "prompt", llama-server answers 200 with no tokens.
	case Ollama, LMStudio, MLX:
		return 0
	}
	reply, _ := c.fetchJSON(ctx, c.page("/tokenize"), encode(map[string]string{"model": c.Model, field: text}))
	return bounded(int(max(reply.Get("tokens.#").Num, reply.Get("count").Num)))
}

// set records a setting that a page gives as a text, or as a count above zero.
func (s *Server) set(name string, value gjson.Result) {
	if value.Str != "" {
		s.Settings[name] = value.Str
	} else if value.Num >= 1 {
		s.Settings[name] = strconv.FormatInt(value.Int(), 10)
	}
}

func onOff(on bool) string { return flags.Switch(strconv.FormatBool(on)) }

// page returns the path of one of the engine's own pages.
func (c *Client) page(path string) string { return c.pagePrefix + path + c.pageQuery }

// get returns one of the engine's own pages, which is empty if the server lacks it.
func (c *Client) get(ctx context.Context, path string) gjson.Result {
	reply, _ := c.fetchJSON(ctx, c.page(path), nil)
	return reply
}

// find returns the first object of a list that has a name under a key, or an empty one.
func find(list gjson.Result, key, name string) gjson.Result {
	item, _ := lo.Find(list.Array(), func(item gjson.Result) bool { return item.Get(key).Str == name })
	return item
}

func texts(list gjson.Result) []string {
	return lo.Map(list.Array(), func(item gjson.Result, _ int) string { return item.Str })
}
