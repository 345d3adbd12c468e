package client

import (
	"context"
	"net/http/httptrace"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchbook/benchbook/internal/record"
)

// A Query is one prompt.
type Query struct {
	System, Prompt string
	MaxTokens      int
	// MayStop lets the reply end before MaxTokens.
	MayStop bool
}

// A Call is a query that is ready to send, so that no encoding is timed.
type Call struct {
	endpoint  string
	body      []byte
	maxTokens int
}

// Prepare encodes a query.
func (c *Client) Prepare(q Query) Call {
	options := map[string]bool{"include_usage": true}
	body := map[string]any{"model": c.Model, "stream": true, "stream_options": options, "max_tokens": q.MaxTokens}
	call := Call{endpoint: "/v1/completions", maxTokens: q.MaxTokens}
	if c.Style.API == record.Chat {
		messages := []map[string]string{{"role": "system", "content": q.System}, {"role": "user", "content": q.Prompt}}
		if q.System == "" {
			messages = messages[1:]
		}
		call.endpoint, body["messages"] = "/v1/chat/completions", messages
	} else if body["prompt"] = q.Prompt; q.System != "" {
		body["prompt"] = q.System + "\n\n" + q.Prompt
	}
	if c.Style.Temperature != nil {
		body["temperature"] = *c.Style.Temperature
	}
	if c.Engine == VLLM || c.Engine == SGLang {
		options["continuous_usage_stats"] = true
	}
	if !q.MayStop && !c.LacksIgnoreEOS() {
		body["ignore_eos"] = true
	}
	for name, value := range gjson.Parse(c.Style.ExtraBody).Map() {
		if body[name] = jsontext.Value(value.Raw); value.Type == gjson.Null {
			delete(body, name)
		}
	}
	call.body = encode(body)
	return call
}

// A Reply is what came of a call.
type Reply struct {
	// Request holds the timings and counts. Its StartS is left to the caller.
	record.Request
	// Start is the moment that the timings count from.
	Start time.Time
	// Answer is the generated text without the reasoning.
	Answer string
	// Err is why the request failed, if it did.
	Err *Fault

	fingerprint string
}

// Fail turns the reply into a failed one, which keeps no timing of its tokens.
func (r *Reply) Fail(fault *Fault) {
	r.Err, r.Answer = fault, ""
	r.Request = record.Request{
		LateS: r.LateS, ConnectS: r.ConnectS, EndS: r.EndS,
		Fault: &record.Fault{Kind: fault.Kind.Name, Status: fault.Status},
	}
}

// Stream sends a call and times its reply. With a zero due time the clock starts
// once the connection is open. Otherwise it starts at due, so that a request
// that leaves late is charged for the wait.
func (c *Client) Stream(ctx context.Context, call Call, due time.Time) Reply {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.timeout, func() { cancel(stalled(c.timeout)) })
	defer watchdog.Stop()

	began := time.Now()
	var connected, sent atomic.Int64 // Nanoseconds since began; after a redirect, those of the first hop.
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:      func(httptrace.GotConnInfo) { connected.CompareAndSwap(0, int64(time.Since(began))) },
		WroteHeaders: func() { sent.CompareAndSwap(0, int64(time.Since(began))) },
	})
	s := stream{client: c, maxTokens: call.maxTokens, watchdog: watchdog}
	body, fault := c.send(ctx, call.endpoint, call.body, maxStream)
	if fault == nil {
		defer body.Close()
		fault = s.read(ctx, body)
	}

	s.Start, s.ConnectS = began.Add(time.Duration(sent.Load())), time.Duration(connected.Load()).Seconds()
	if !due.IsZero() {
		s.LateS, s.Start = max(s.Start.Sub(due), 0).Seconds(), due
	}
	if fault == nil {
		fault = s.finish()
	}
	if fault != nil {
		s.EndS = time.Since(s.Start).Seconds()
		s.Fail(fault)
	}
	return s.Reply
}

// mlxFingerprint matches mlx-lm's version, MLX's version and the platform.
var mlxFingerprint = regexp.MustCompile(`^(\d+\.\d+\.\d+[\w.+]*)-\d+\.\d+\.\d+[\w.+]*-(macOS|Darwin|Linux|Windows)-`)

// Probe asks for one token, untimed. It recognises an engine that describes itself only in its replies.
func (c *Client) Probe(ctx context.Context, prompt string) Reply {
	reply := c.Stream(ctx, c.Prepare(Query{Prompt: prompt, MaxTokens: 1}), time.Time{})
	if m := mlxFingerprint.FindStringSubmatch(reply.fingerprint); m != nil && c.Engine == "" {
		c.Engine, c.EngineVersion = MLX, m[1]
	}
	return reply
}
