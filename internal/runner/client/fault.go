package client

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchbook/benchbook/internal/plain"
)

// A Kind is a class of failure. Records hold its name.
type Kind struct{ Name, what, advice string }

// The kinds of failure.
var (
	Unreachable  = Kind{"unreachable", "cannot connect to the server", "check that it is running at that address"}
	Unauthorized = Kind{"unauthorized", "the server wants a valid API key", "set " + KeyVariable}
	RateLimited  = Kind{"rate-limited", "the server's rate limit refused the request", "lower --concurrency or --rate"}
	Unavailable  = Kind{"unavailable", "the server is loading its model, or is too busy", "try again when it is ready, or pass --wait"}
	Overflow     = Kind{"context-overflow", "the request does not fit the server's context",
		"shorten it, or give each slot a larger context"}
	HTTPError  = Kind{"http-error", "the server refused the request", ""}
	Stall      = Kind{"stall", "the server stalled", "raise --timeout if it is only slow"}
	Cut        = Kind{"cut-stream", "the stream was cut before the reply finished", "see the server's log"}
	ErrorEvent = Kind{"error-event", "the server sent an error inside a stream with HTTP 200", ""}
	Empty      = Kind{"empty-reply", "the reply holds no generated text", ""}
	TooLarge   = Kind{"too-large", "the reply passes a size limit", ""}
	Protocol   = Kind{"protocol", "the reply is not what an OpenAI-compatible server sends", ""}
	BadUsage   = Kind{"bad-usage", "the server's token counts cannot be true",
		"every rate would be wrong, so update the server or the proxy before it"}
	// Interrupted is the user's doing, and is never recorded as a failure.
	Interrupted = Kind{"interrupted", "interrupted", ""}
)

// A Fault is a failed request.
type Fault struct {
	Kind Kind
	// Status is the HTTP status, if it was not 200.
	Status int
	// Detail may quote the server. It is for the terminal, not for a record.
	Detail string
}

func (f *Fault) Error() string {
	text := f.Kind.what
	if f.Status != 0 {
		text += fmt.Sprintf(" (HTTP %d)", f.Status)
	}
	if f.Detail != "" {
		text += ": " + strings.TrimRight(f.Detail, ".")
	}
	if f.Kind.advice != "" {
		text += "; " + f.Kind.advice
	}
	return text
}

// Among reports whether there is a fault, and it is of one of the kinds.
func (f *Fault) Among(kinds ...Kind) bool { return f != nil && slices.Contains(kinds, f.Kind) }

// Is lets an interruption pass for context.Canceled.
func (f *Fault) Is(target error) bool { return f.Kind == Interrupted && target == context.Canceled }

const (
	maxErrorBody = 64 << 10
	maxDetail    = 300
)

// fault makes a detail safe to print: some servers quote the key that they got.
func (c *Client) fault(kind Kind, detail string) *Fault {
	if c.key != "" {
		detail = strings.ReplaceAll(detail, c.key, "[key]")
	}
	return &Fault{Kind: kind, Detail: plain.Line(plain.Shorten(strings.Join(strings.Fields(detail), " "), maxDetail))}
}

func stalled(limit time.Duration) *Fault {
	return &Fault{Kind: Stall, Detail: fmt.Sprintf("nothing was generated or answered for %s", limit)}
}

// transportFault explains an error in sending or reading. Where our timeout caused it, that fault stands.
func (c *Client) transportFault(ctx context.Context, err error) *Fault {
	if fault, ok := errors.AsType[*Fault](context.Cause(ctx)); ok {
		return fault
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	op, isNet := errors.AsType[*net.OpError](err)
	switch size, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case ctx.Err() != nil:
		return &Fault{Kind: Interrupted}
	case tooLarge:
		return c.fault(TooLarge, fmt.Sprintf("it is over %d MiB", size.Limit>>20))
	case errors.Is(err, bufio.ErrTooLong):
		return c.fault(TooLarge, "one event is over 4 MiB")
	case isNet && op.Op != "dial", errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return c.fault(Cut, "the connection closed")
	}
	return c.fault(Unreachable, err.Error())
}

var overflowWords = regexp.MustCompile(
	`(?i)exceed_context|context[ _](size|length|window)|maximum (model|context) length|max_model_len|prompt is too long|n_ctx`)

// harmonyError is from the parser of gpt-oss's reply format.
var harmonyError = regexp.MustCompile(`Unexpected token \S+ while expecting start token`)

func (c *Client) statusFault(status int, body []byte) *Fault {
	// An error is an object, a string or prose, and may stand under a key "error".
	detail := string(body)
	if jsontext.Value(body).IsValid(lenient) {
		e := gjson.ParseBytes(body)
		if inner := e.Get("error"); inner.Type != gjson.Null {
			e, body = inner, []byte(inner.Raw)
		}
		detail = cmp.Or(e.Get("message").Str, e.String())
	}
	kind := HTTPError
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		kind = Unauthorized
	case status == http.StatusTooManyRequests:
		kind = RateLimited
	case status == http.StatusServiceUnavailable:
		kind = Unavailable
	case overflowWords.Match(body):
		kind = Overflow
	case status == http.StatusOK:
		kind, status = ErrorEvent, 0
	}
	fault := c.fault(kind, detail)
	fault.Status = status
	if harmonyError.Match(body) {
		fault.Detail += "; vLLM cannot parse a gpt-oss chat reply that ignore_eos forces past its end, so pass --api completions"
	}
	return fault
}
