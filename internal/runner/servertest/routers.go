package servertest

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

// A Swap is how llama-swap is set up for its one model.
type Swap struct {
	// ID is the model's name in the config, and Command its cmd.
	ID, Command string
	// Address is where the model's requests are said to go. The default is where
	// they do go.
	Address string
	// Meta is the model's meta.llamaswap.
	Meta string
	// OnlyProps leaves out /upstream, so that only /props?model= reaches the engine.
	OnlyProps bool
	// Listed, if set, is the only name in /v1/models, so that the model is unlisted.
	Listed string
}

// StartSwap runs an imitation of llama-swap in front of an engine, and returns its
// address. The first request loads the model, and is told of that as reasoning.
func StartSwap(tb testing.TB, swap Swap, engine *Server) string {
	tb.Helper()
	var loaded atomic.Bool
	mux := http.NewServeMux()
	page := func(path, text string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
	}
	page("/api/version", `{"version":"250","commit":"abc1234","build_date":"2026-08-22"}`)
	page("/metrics", "llamaswap_cpu_util_percent 3\n")
	page("/v1/models", fmt.Sprintf(`{"data":[{"id":%q,"owned_by":"llama-swap","status":{"value":"unloaded"},"meta":{"llamaswap":%s}}]}`,
		cmp.Or(swap.Listed, swap.ID), cmp.Or(swap.Meta, `{"type":"model"}`)))
	mux.HandleFunc("/running", func(w http.ResponseWriter, _ *http.Request) {
		entry := ""
		if loaded.Load() {
			entry = fmt.Sprintf(`{"model":%q,"state":"ready","cmd":%q,"proxy":%q}`, swap.ID, swap.Command, cmp.Or(swap.Address, engine.URL))
		}
		fmt.Fprintf(w, `{"running":[%s]}`, entry)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		rest, upstream := strings.CutPrefix(r.URL.Path, "/upstream/"+swap.ID+"/")
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		switch {
		case upstream && !swap.OnlyProps:
			r.URL.Path = "/" + rest
		case r.URL.Path == "/props" && r.URL.Query().Get("model") == swap.ID:
		case !strings.HasSuffix(r.URL.Path, "/completions") || !bytes.Contains(body, []byte(strconv.Quote(swap.ID))):
			http.NotFound(w, r)
			return
		case !loaded.Swap(true):
			fmt.Fprint(w, strings.Repeat(`data: {"choices":[{"delta":{"reasoning_content":"."}}]}`+"\n\n", 20))
		}
		engine.ServeHTTP(w, r)
	})
	return listen(tb, mux)
}

// StartRouter runs an imitation of llama-server as a router, which has started
// engine's first model with args. It returns the address.
func StartRouter(tb testing.TB, engine *Server, args ...string) string {
	tb.Helper()
	id := engine.config.Models[0]
	return listen(tb, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch named := r.URL.Query().Get("model") == id; {
		case r.URL.Path == "/v1/models":
			fmt.Fprintf(w, `{"data":[{"id":%q,"owned_by":"llamacpp","status":{"value":"loaded","args":["%s"]}}]}`, id, strings.Join(args, `","`))
		case r.Method == http.MethodPost || named:
			engine.ServeHTTP(w, r)
		case r.URL.Path == "/props":
			_, _ = io.WriteString(w, `{"role":"router","model_path":"none","default_generation_settings":{"params":null,"n_ctx":0},"build_info":"b100-abc1234"}`)
		default:
			http.Error(w, `{"error":{"message":"model name is missing from the request"}}`, http.StatusBadRequest)
		}
	}))
}

func listen(tb testing.TB, handler http.Handler) string {
	tb.Helper()
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server.URL
}
