// Package servertest is a scripted inference server for tests, on loopback. It
// imitates each engine as its source or documentation describes it. A token is
// four bytes of a prompt, and a chat template adds ten.
package servertest

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/samber/lo"
	"github.com/tidwall/gjson"
)

// The engines to imitate. Plain has only what OpenAI's API has.
const (
	Plain    = ""
	LlamaCpp = "llamacpp"
	VLLM     = "vllm"
	SGLang   = "sglang"
	Ollama   = "library"
	LMStudio = "organization_owner"
	MLX      = "mlx"
	Kobold   = "koboldcpp"
	Lemonade = "lemonade"
	// Imitator is a server that we do not know, with Ollama's page of the version.
	Imitator = "imitator"
)

// Config is how a server behaves.
type Config struct {
	Engine string
	// Models defaults to one, called "mock-7b".
	Models []string
	// Key, if set, is needed for everything but the list of models.
	Key string
	// Reply answers a request for more than one token. The default is Normal.
	Reply func(*Exchange)
	// Context, if set, is where prompts are silently cut off. With Halve a longer
	// prompt is cut to half of it, as by Ollama.
	Context int
	Halve   bool
	// NoCache makes every prompt miss the prefix cache.
	NoCache bool
	// Pages adds or replaces pages, by path.
	Pages map[string]func() string
}

// A Request is what a client sent.
type Request struct {
	// Prompt is the text of all messages.
	Prompt    string `json:"prompt"`
	Model     string `json:"model"`
	MaxTokens int    `json:"max_tokens"`
	IgnoreEOS bool   `json:"ignore_eos"`
	Options   struct {
		Usage      bool `json:"include_usage"`
		Continuous bool `json:"continuous_usage_stats"`
	} `json:"stream_options"`
	Messages []struct {
		Content string `json:"content"`
	} `json:"messages"`
	Body, Authorization, Peer string `json:"-"`
}

// A Server is a running imitation.
type Server struct {
	URL    string
	config Config

	mu       sync.Mutex
	requests []Request
}

// Start runs a server until the test ends.
func Start(tb testing.TB, config Config) *Server {
	tb.Helper()
	s := New(config)
	s.URL = listen(tb, s)
	return s
}

// New returns a server that is not listening.
func New(config Config) *Server {
	if config.Models == nil {
		config.Models = []string{"mock-7b"}
	}
	if config.Reply == nil {
		config.Reply = (*Exchange).Normal
	}
	return &Server{config: config}
}

// Requests returns the requests for more than one token, in their order. Those
// for one token size prompts or fill the cache.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return r.MaxTokens == 1 })
}

func tokens(text string) int { return (len(text) + 3) / 4 }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	path, key := r.URL.Path, s.config.Key
	switch page := s.page(path, body); {
	case key != "" && path != "/v1/models" && r.Header.Get("Authorization") != "Bearer "+key:
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error":{"message":%q,"type":"authentication_error"}}`, "Invalid API Key: "+r.Header.Get("Authorization"))
	case strings.HasSuffix(path, "/completions"):
		s.complete(w, r, body)
	case page != "":
		_, _ = io.WriteString(w, page)
	case s.config.Engine == LMStudio:
		_, _ = io.WriteString(w, `{"error":"Unexpected endpoint or method."}`)
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request, body []byte) {
	req := Request{Body: string(body), Authorization: r.Header.Get("Authorization"), Peer: r.RemoteAddr}
	if err := json.Unmarshal(body, &req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	for _, m := range req.Messages {
		req.Prompt += m.Content
	}
	x := &Exchange{Request: req, Done: r.Context().Done(), w: w, engine: s.config.Engine, input: tokens(req.Prompt)}
	if len(req.Messages) > 0 {
		x.input += 10
	}
	s.remember(x)
	if limit := s.config.Context; limit > 0 && x.input > limit {
		if x.input, x.cached = limit, 0; s.config.Halve {
			x.input = limit / 2
		}
	}
	if s.config.NoCache {
		x.cached = 0
	}
	if w.Header().Set("Content-Type", "text/event-stream"); req.MaxTokens == 1 {
		x.Normal()
	} else {
		s.config.Reply(x)
	}
}

// remember numbers a request, and finds its longest prefix in the recent ones.
func (s *Server) remember(x *Exchange) {
	const recent = 64
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.requests {
		earlier := &s.requests[i]
		if earlier.MaxTokens > 1 {
			x.Number++
		}
		shared := 0
		for len(s.requests)-i <= recent && shared < min(len(earlier.Prompt), len(x.Prompt)) && earlier.Prompt[shared] == x.Prompt[shared] {
			shared++
		}
		x.cached = max(x.cached, shared/4)
	}
	s.requests = append(s.requests, x.Request)
}

func (s *Server) page(path string, body []byte) string {
	if page := s.config.Pages[path]; page != nil {
		return page()
	}
	switch engine := s.config.Engine; {
	case path == "/v1/models":
		return s.models()
	case path == "/tokenize" && engine == LlamaCpp:
		return `{"tokens":[` + strings.TrimSuffix(strings.Repeat("7,", tokens(gjson.GetBytes(body, "content").Str)), ",") + `]}`
	case path == "/tokenize" && (engine == VLLM || engine == SGLang):
		return fmt.Sprintf(`{"count":%d,"max_model_len":65536}`, tokens(gjson.GetBytes(body, "prompt").Str))
	}
	return strings.ReplaceAll(pages[s.config.Engine+path], "MODEL", lo.FirstOrEmpty(s.config.Models))
}

func (s *Server) models() string {
	var entries []string
	for _, id := range s.config.Models {
		more := ""
		if s.config.Engine == VLLM || s.config.Engine == SGLang {
			more = `,"max_model_len":65536`
		}
		if s.config.Engine != MLX {
			more += fmt.Sprintf(`,"owned_by":%q`, s.config.Engine)
		}
		entries = append(entries, fmt.Sprintf(`{"id":%q,"object":"model"%s}`, id, more))
	}
	return `{"object":"list","data":[` + strings.Join(entries, ",") + `]}`
}

// PrivateValue is in SGLang's description of itself, as its API key can be.
const PrivateValue = "private-value"

var pages = map[string]string{
	LlamaCpp + "/props": `{"build_info":"b100-abc1234","model_path":"/home/owner/models/MODEL-Q4_K_M.gguf","total_slots":4,
		"default_generation_settings":{"n_ctx":8192,"params":{"repeat_penalty":1.100000023}}}`,
	VLLM + "/version": `{"version":"0.11.0"}`,
	VLLM + "/metrics": "# TYPE vllm:num_requests_waiting gauge\nvllm:num_requests_waiting{engine=\"0\"} 0.0\n" +
		"vllm:cache_config_info{cache_dtype=\"fp8\",enable_prefix_caching=\"True\"} 1.0\n",
	SGLang + "/get_server_info": `{"version":"0.5.3","model_path":"org/MODEL","quantization":"fp8","kv_cache_dtype":"auto","context_length":null,
		"max_running_requests":32,"enable_cache_report":true,"speculative_algorithm":"EAGLE","host":"` + PrivateValue + `","admin":"` + PrivateValue + `"}`,
	SGLang + "/metrics":           "sglang:num_queue_reqs 0\nsglang:spec_accept_length 2.5\nsglang:spec_accept_rate 0.5\nsglang:max_total_num_tokens 90000\n",
	Ollama + "/api/version":       `{"version":"0.12.3"}`,
	Ollama + "/api/ps":            `{"models":[{"name":"MODEL","size":5000,"size_vram":5000,"context_length":4096,"details":{"quantization_level":"Q4_0"}}]}`,
	Kobold + "/api/version":       `{"version":"0.7.0"}`,
	Kobold + "/api/extra/version": `{"result":"KoboldCpp","version":"1.99"}`,
	Lemonade + "/api/version":     `{"version":"0.16.1"}`,
	Lemonade + "/api/v1/health":   `{"status":"ok","version":"10.2.0"}`,
	Imitator + "/api/version":     `{"version":"0.9.0"}`,
	LMStudio + "/api/v0/models": `{"data":[{"id":"MODEL","state":"loaded","quantization":"Q8_0",
		"max_context_length":32768,"loaded_context_length":2048}]}`,
}
