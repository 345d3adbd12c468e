package runner

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

// until sends again and again, until the client has gone.
func until(send func(*exchange)) func(*exchange) {
	return func(x *exchange) {
		for {
			select {
			case <-x.Done:
				return
			default:
				send(x)
			}
		}
	}
}

func TestFailedRequests(t *testing.T) {
	refuse := func(status int, body string) func(*exchange) { return func(x *exchange) { x.Refuse(status, body) } }
	after := func(text string) func(*exchange) { return func(x *exchange) { x.Text("a", 1); x.Raw(text) } }
	for name, tc := range map[string]struct {
		reply         func(*exchange)
		kind, message string
	}{
		"401":             {refuse(401, `{"error":{"message":"expired"}}`), "unauthorized", "(HTTP 401): expired; set BENCHBOOK_API_KEY"},
		"429":             {refuse(429, "slow down"), "rate-limited", "(HTTP 429): slow down; lower --concurrency"},
		"503":             {refuse(503, `{"error":"server busy"}`), "unavailable", "(HTTP 503): server busy"},
		"500":             {refuse(500, "<h1>\x1b[2Joops</h1>"), "http-error", `(HTTP 500): <h1>\x1b[2Joops`},
		"llama overflow":  {refuse(400, `{"error":{"message":"too long","type":"exceed_context_size_error"}}`), "context-overflow", "does not fit the server's context (HTTP 400): too long"},
		"vLLM overflow":   {refuse(400, `{"object":"error","message":"This model's maximum context length is 64"}`), "context-overflow", "maximum context length is 64"},
		"overflow in 200": {refuse(200, `{"error":"the context length is too small"}`), "context-overflow", "context length is too small"},
		"context fills":   {func(x *exchange) { x.Text("a", 3); x.Finish("length") }, "context-overflow", "cut off after 3 of 8 tokens"},
		"ends early":      {after(""), "cut-stream", "no finish reason"},
		"only DONE":       {after("data: [DONE]\n\n"), "cut-stream", "no finish reason"},
		"cut in an event": {after(`data: {"choi`), "cut-stream", "ends inside an event"},
		"connection lost": {func(x *exchange) { x.Text("a", 1); panic(http.ErrAbortHandler) }, "cut-stream", "the connection closed"},
		"lost in the end": {func(x *exchange) { x.Text("a", 1); x.Raw("data: [DO"); panic(http.ErrAbortHandler) }, "cut-stream", "the connection closed"},
		"error field":     {after("error: {\"message\":\"no memory\"}\n\n"), "error-event", "no memory"},
		"error event":     {after("data: {\"error\":{\"message\":\"out of memory\"}}\n\n"), "error-event", "with HTTP 200: out of memory"},
		"error frame":     {after("event: error\ndata: {\"message\":\"crashed\"}\n\n"), "error-event", "crashed"},
		"abort":           {func(x *exchange) { x.Text("a", 1); x.Finish("abort") }, "error-event", "the finish reason is abort"},
		"no text":         {func(x *exchange) { x.Finish("stop") }, "empty-reply", "no generated text"},
		"no stream":       {refuse(200, "<html>hello</html>"), "protocol", "not an event stream"},
		"endless chunks":  {until(func(x *exchange) { x.Text("a", 0) }), "too-large", "for at most 8 tokens"},
		"endless line":    {until(func(x *exchange) { x.Raw(strings.Repeat("a", 1<<20)) }), "too-large", "over 4 MiB"},
		"endless text":    {until(func(x *exchange) { x.Text(strings.Repeat("a", 1<<20), 0) }), "too-large", "over 16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := servertest.Start(t, config{Reply: func(x *exchange) {
				if x.Number == 0 {
					tc.reply(x)
				} else {
					x.Normal()
				}
			}})
			o := attempt(t.Context(), t, remote(server.URL), small())
			if o.err != nil {
				t.Fatal(o.err)
			}
			wantText(t, o.warnings, "1 of 2 requests failed", tc.message)
			if q := o.first(); q.Fault == nil || q.Fault.Kind != tc.kind || q.FirstS != 0 || q.OutputTokens != nil {
				t.Errorf("want an untimed failure of kind %s; got %+v, %+v", tc.kind, q, q.Fault)
			}
			if sent, timed := len(server.Requests()), o.metric(schema.E2E, "").N; sent != 2 || timed != 1 || o.Status() != schema.Partial {
				t.Errorf("%d sent, %d timed, %s; want 2, 1, partial", sent, timed, o.Status())
			}
		})
	}
}

// Only the request that must stall has a short timeout, so a busy machine fails no other.
func TestStalledRequests(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]func(*exchange){
		"silence":       func(x *exchange) { <-x.Done },
		"after a token": func(x *exchange) { x.Text("a", 1); <-x.Done },
		"only pings":    until(func(x *exchange) { x.Raw(": ping\n\n"); x.Sleep(pause) }),
	} {
		c, err := client.New(servertest.Start(t, config{Reply: reply}).URL, "", 5*pause)
		if err != nil {
			t.Fatal(err)
		}
		got := c.Stream(t.Context(), c.Prepare(client.Query{Prompt: "p", MaxTokens: 8}), time.Time{})
		if got.Fault == nil || got.Fault.Kind != "stall" || got.FirstS != 0 {
			t.Fatalf("%s: got %+v", name, got)
		}
		wantText(t, got.Err.Error(), "the server stalled", "raise --timeout")
	}
}

func TestRefusedConnection(t *testing.T) {
	t.Parallel()
	// The near end of a connection holds a port on which nothing else can listen.
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}
	held, err := dialer.Dial("tcp", strings.TrimPrefix(servertest.Start(t, config{}).URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	url := "http://" + held.LocalAddr().String()
	wantText(t, attempt(t.Context(), t, remote(url), small()).err.Error(), url, "cannot connect", "refused", "check that it is running")
}

func TestKeyIsSentButNeverShown(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, config{Key: "the-right-key"})
	target := remote(server.URL)
	target.Key = "the-wrong-key"
	message := attempt(t.Context(), t, target, small()).err.Error()
	if wantText(t, message, "HTTP 401", "BENCHBOOK_API_KEY"); strings.Contains(message, target.Key) {
		t.Errorf("the key is in %q", message)
	}
	target.Key = "the-right-key\n"
	if o := attempt(t.Context(), t, target, small()); o.err != nil || o.Status() != schema.Complete {
		t.Errorf("with the right key: %v %s", o.err, o.warnings)
	}
}

func TestKeyDoesNotFollowARedirectElsewhere(t *testing.T) {
	t.Parallel()
	other := servertest.Start(t, config{})
	own := servertest.New(config{})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch first, rest, _ := strings.Cut(r.URL.Path[1:], "/"); first {
		case "away":
			http.Redirect(w, r, other.URL+"/"+rest, http.StatusTemporaryRedirect)
		case "here":
			http.Redirect(w, r, "/"+rest, http.StatusTemporaryRedirect)
		default:
			own.ServeHTTP(w, r)
		}
	}))
	defer front.Close()
	for path, tc := range map[string]struct {
		server *servertest.Server
		want   string
	}{"/away": {other, ""}, "/here/v1": {own, "Bearer some-key"}} {
		target := remote(front.URL + path)
		target.Key = "some-key"
		if o := attempt(t.Context(), t, target, small()); o.err != nil {
			t.Fatal(o.err)
		}
		if got := tc.server.Requests()[0].Authorization; got != tc.want {
			t.Errorf("%s: the request carried %q, want %q", path, got, tc.want)
		}
	}
}

func TestLoadingServer(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	ready := servertest.New(config{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) <= 3 {
			http.Error(w, `{"error":{"message":"Loading model"}}`, http.StatusServiceUnavailable)
			return
		}
		ready.ServeHTTP(w, r)
	}))
	defer server.Close()
	target := remote(server.URL)
	wantText(t, attempt(t.Context(), t, target, small()).err.Error(), "(HTTP 503): Loading model", "--wait")
	target.Wait = time.Minute
	if o := attempt(t.Context(), t, target, small()); o.err != nil || o.Status() != schema.Complete {
		t.Errorf("with --wait: %v %s", o.err, o.warnings)
	}
}

func TestSilentlyTruncatedPromptFails(t *testing.T) {
	t.Parallel()
	load := small()
	load.InputTokens = []int{4000}
	o, _ := measure(t, config{Engine: servertest.Ollama, Context: 2048}, load)
	if wantText(t, o.warnings, "read only 2048 of about 4000 prompt tokens"); o.Status() != schema.Failed {
		t.Errorf("the run is %s", o.Status())
	}
}

func TestFailedWarmupIsNoted(t *testing.T) {
	t.Parallel()
	load := small()
	load.Warmup = 1
	o, _ := measure(t, config{Reply: func(x *exchange) {
		if x.Number == 0 {
			x.Refuse(429, "")
		} else {
			x.Normal()
		}
	}}, load)
	o.want(t, schema.Success, 100)
	o.wantCaveat(t, "A warm-up request failed (rate-limited)")
}

func TestInterruptionKeepsWhatEnded(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	server := servertest.Start(t, config{Reply: func(x *exchange) {
		if x.Number < 2 {
			x.Normal()
			return
		}
		interrupt()
		<-x.Done
	}})
	load := small()
	load.Requests, load.InputTokens = 5, []int{200, 300}
	o := attempt(ctx, t, remote(server.URL), load)
	if !errors.Is(o.err, context.Canceled) || len(o.runs) != 1 || o.Status() != schema.Partial {
		t.Fatalf("got %v and %d runs", o.err, len(o.runs))
	}
	o.want(t, schema.Success, 100)
	wantText(t, strings.Join(o.Failures(), ""), "interrupted after 2 of 5 requests")
}
