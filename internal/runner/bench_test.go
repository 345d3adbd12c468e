package runner

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

// The benchmarks measure the runner's own error, through the code that `run`
// uses. Each prints its figure beside its bound, and fails if it is past it.

// TestMain lets the test binary be the scripted server, in a process of its own
// so that it shares no scheduler with the client.
func TestMain(m *testing.M) {
	if os.Getenv("TEST_SCRIPTED_SERVER") == "" {
		os.Exit(m.Run())
	}
	pages := servertest.New(config{})
	mux := http.NewServeMux()
	mux.Handle("/{delay}/", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.StripPrefix("/"+r.PathValue("delay"), pages).ServeHTTP(w, r)
	}))
	mux.HandleFunc("/{delay}/v1/chat/completions", scripted)
	fmt.Println(httptest.NewServer(mux).URL)
	_, _ = io.Copy(io.Discard, os.Stdin) // Until the benchmark ends.
}

// scripted waits as long as its path says, and then sends chunks of llama-server's
// size, each by itself. It reports how long it really waited as its prefill time.
func scripted(w http.ResponseWriter, r *http.Request) {
	received := time.Now()
	body, _ := io.ReadAll(r.Body)
	_, rest, _ := strings.Cut(string(body), `"max_tokens":`)
	digits, _, _ := strings.Cut(rest, ",")
	tokens, _ := strconv.Atoi(digits)
	delay, _ := time.ParseDuration(r.PathValue("delay"))
	time.Sleep(time.Until(received.Add(delay)))

	waited := time.Since(received)
	for i := range tokens {
		fmt.Fprintf(w, `data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" w%d"}}],"created":1700000000,`+
			`"id":"chatcmpl-0123456789abcdef0123456789abcdef","model":"mock-7b","system_fingerprint":"b100-abc1234","object":"chat.completion.chunk"}`+"\n\n", i)
		w.(http.Flusher).Flush()
		time.Sleep(delay / 10)
	}
	fmt.Fprintf(w, `data: {"choices":[{"finish_reason":"length"}],"timings":{"prompt_ms":%f,"predicted_n":%d}}`+"\n\ndata: [DONE]\n\n", waited.Seconds()*1000, tokens)
}

func startScripted(b *testing.B) string {
	b.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "TEST_SCRIPTED_SERVER=1")
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = stdin.Close(), cmd.Wait() })
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		b.Fatal(err)
	}
	return strings.TrimSpace(url)
}

func mustMeasure(b *testing.B, target Target, load Load) outcome {
	b.Helper()
	o := attempt(b.Context(), b, target, load)
	if o.err != nil || o.Status() != schema.Complete {
		b.Fatal(o.err, o.warnings)
	}
	return o
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func report(b *testing.B, within bool, format string, args ...any) {
	b.Helper()
	fmt.Printf("runner: "+format+"\n", args...)
	if !within {
		b.Error("the figure is past its bound")
	}
}

func BenchmarkDecodeAgainstLlamaServer(b *testing.B) {
	target := remote(servertest.StartLlama(b, "-m", servertest.TinyModel(b, "../..")))
	for _, shape := range [][2]int{{64, 128}, {512, 128}, {64, 256}} {
		o := mustMeasure(b, target, Load{InputTokens: shape[:1], OutputTokens: shape[1:], Requests: 7, Warmup: 1})
		client, server := o.metric(schema.DecodeTPS, schema.ClockClient).Value, o.metric(schema.DecodeTPS, schema.ClockServer).Value
		off := 100 * (client/server - 1)
		report(b, math.Abs(off) <= 2, "median decode, %d in and %d out: %.1f tok/s against llama-server's %.1f, %+.2f%% (bound 2%%)", shape[0], shape[1], client, server, off)
	}
}

func BenchmarkTTFTError(b *testing.B) {
	target := remote(startScripted(b) + "/200ms")
	for _, tc := range []struct {
		streams, requests, repeats int
		boundMS                    float64
	}{{1, 20, 1, 1}, {256, 256, 8, 5}} {
		// With one request for each user, all streams of a round start at once.
		o := mustMeasure(b, target, Load{OutputTokens: []int{8}, Concurrency: []int{tc.streams}, Requests: tc.requests, Repeats: tc.repeats})
		var errorsMS []float64
		for _, round := range o.Rounds {
			for _, q := range round.Requests {
				errorsMS = append(errorsMS, 1000*math.Abs(q.FirstS-q.Server.PrefillS))
			}
		}
		got := median(errorsMS)
		report(b, got < tc.boundMS, "median TTFT error, %d at once: %.2f ms over %d requests, p95 %.2f ms (bound %g ms)",
			tc.streams, got, len(errorsMS), errorsMS[len(errorsMS)*95/100], tc.boundMS)
	}
}

func BenchmarkChunkRate(b *testing.B) {
	const chunks, turns = 1 << 17, 5
	url := startScripted(b) + "/0s"
	for _, streams := range []int{1, 256} {
		var ours, drained []float64
		for range turns {
			o := mustMeasure(b, remote(url), Load{OutputTokens: []int{chunks / streams}, Concurrency: []int{streams}, Requests: streams})
			ours = append(ours, o.value(b, schema.TotalOutputTPS))
			drained = append(drained, chunks/drain(b, url, streams, chunks/streams).Seconds())
		}
		ratio := median(ours) / median(drained)
		report(b, ratio >= 0.5, "chunk rate, %d at once: %.0f a second against %.0f when only draining, %.2f× (bound 0.5×)", streams, median(ours), median(drained), ratio)
	}
}

// drain reads the streams and looks at none of their bytes.
func drain(b *testing.B, url string, streams, chunks int) time.Duration {
	b.Helper()
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, ReadBufferSize: 16 << 10}}
	var all sync.WaitGroup
	began := time.Now()
	for range streams {
		all.Go(func() {
			resp, err := client.Post(url+"/v1/chat/completions", "application/json", strings.NewReader(fmt.Sprintf(`{"max_tokens":%d,"stream":true}`, chunks)))
			if err == nil {
				defer resp.Body.Close()
				_, err = io.Copy(io.Discard, resp.Body)
			}
			if err != nil {
				b.Error(err)
			}
		})
	}
	all.Wait()
	return time.Since(began)
}
