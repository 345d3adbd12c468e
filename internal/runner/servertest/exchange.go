package servertest

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// An Exchange is one request, and the means to script its reply.
type Exchange struct {
	Request
	// Number counts the requests for more than one token, from 0.
	Number int
	// Done is closed when the client has gone.
	Done <-chan struct{}

	w                     http.ResponseWriter
	engine                string
	input, cached, output int
}

// Normal sends all the tokens that were asked for, one to a chunk. A pause after
// the first keeps them from arriving as one.
func (x *Exchange) Normal() {
	x.Role()
	for i := range x.MaxTokens {
		if x.Text("w"+strconv.Itoa(i)+" ", 1); i == 0 && x.MaxTokens > 1 {
			x.Sleep(5 * time.Millisecond)
		}
	}
	x.Finish("length")
}

// Sleep waits, unless the client goes.
func (x *Exchange) Sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-x.Done:
	}
}

// Refuse answers with an HTTP error.
func (x *Exchange) Refuse(status int, body string) {
	x.w.WriteHeader(status)
	x.Raw(body)
}

// Raw sends bytes at once.
func (x *Exchange) Raw(text string) {
	_, _ = io.WriteString(x.w, text) // The client may have gone.
	_ = http.NewResponseController(x.w).Flush()
}

// Event sends one event.
func (x *Exchange) Event(data string) { x.Raw("data: " + data + "\n\n") }

// Role sends the chunk that opens a chat reply.
func (x *Exchange) Role() {
	if len(x.Messages) > 0 {
		x.chunk(`"delta":{"role":"assistant","content":null},"finish_reason":null`)
	}
}

// Text sends a chunk of the answer that holds that many tokens.
func (x *Exchange) Text(text string, tokens int) { x.Delta("content", text, tokens) }

// Delta is Text for any field of a chat chunk.
func (x *Exchange) Delta(field, text string, tokens int) {
	x.output += tokens
	if len(x.Messages) == 0 {
		x.chunk(fmt.Sprintf(`"text":%q,"finish_reason":null`, text))
	} else {
		x.chunk(fmt.Sprintf(`"delta":{%q:%q},"finish_reason":null`, field, text))
	}
}

func (x *Exchange) chunk(choice string) {
	usage := ""
	if x.Options.Continuous {
		usage = "," + x.usage()
	} else if x.engine == Ollama {
		usage = `,"usage":{"prompt_tokens":0,"completion_tokens":0,"total_tokens":0}`
	}
	fingerprint := "b100-abc1234"
	if x.engine == MLX {
		fingerprint = "0.31.2-0.31.1-macOS-26.2-arm64-arm-64bit-applegpu_g15s"
	}
	x.Event(`{"id":"chatcmpl-0123456789abcdef0123456789abcdef","object":"chat.completion.chunk","created":1700000000,"model":` +
		strconv.Quote(x.Model) + `,"system_fingerprint":"` + fingerprint + `","choices":[{"index":0,` + choice + `}]` + usage + `}`)
}

func (x *Exchange) usage() string {
	details := ""
	if x.engine != Ollama && x.engine != LMStudio && (x.engine != SGLang || x.cached > 0) {
		details = fmt.Sprintf(`,"prompt_tokens_details":{"cached_tokens":%d}`, x.cached)
	}
	return fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d%s}`, x.input, x.output, details)
}

// Miscount replaces the counts that the usage will give.
func (x *Exchange) Miscount(input, output int) { x.input, x.output = input, output }

// Finish ends a reply properly. llama-server's timings claim 1 ms a prompt token
// and 10 ms a step, with its rate of n tokens over n-1 steps.
func (x *Exchange) Finish(reason string) {
	x.chunk(`"delta":{},"finish_reason":"` + reason + `"`)
	timings := ""
	if fresh, ms := x.input-x.cached, 10*max(x.output-1, 1); x.engine == LlamaCpp {
		timings = fmt.Sprintf(`,"timings":{"cache_n":%d,"prompt_n":%d,"prompt_ms":%d,"predicted_n":%d,"predicted_ms":%d,"predicted_per_second":%d}`,
			x.cached, fresh, fresh, x.output, ms, 1000*x.output/ms)
	}
	if x.Options.Usage {
		x.Event(`{"choices":[],` + x.usage() + timings + `}`)
	}
	x.Event("[DONE]")
}
