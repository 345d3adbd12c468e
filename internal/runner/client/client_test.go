package client

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/samber/lo"
)

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"localhost:8080":                     "http://localhost:8080/v1",
		"http://[::1]:80/v1/":                "http://[::1]:80/v1",
		"https://h/llm/v1/chat/completions":  "https://h/llm/v1",
		"ftp://h":                            "",
		"http://":                            "",
		"http://ann:" + "secret@h":           "",
		"http://h/v1?token=a-key-in-a-query": "",
	} {
		got := ""
		if root, err := parseAddress(address); err == nil {
			got = root + "/v1"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestSameMachine(t *testing.T) {
	own, other := net.ParseIP("192.0.2.1"), net.ParseIP("192.0.2.2")
	if !sameMachine(own, net.IPv6loopback) || !sameMachine(own, own) || sameMachine(own, other) {
		t.Error("only loopback and one's own address are this machine")
	}
}

// replay judges a stream as if it had come from a server.
func replay(t *testing.T, body io.Reader, maxTokens int) (Reply, *Fault) {
	t.Helper()
	watchdog := time.NewTimer(time.Hour)
	defer watchdog.Stop()
	s := stream{client: &Client{timeout: time.Hour}, maxTokens: maxTokens, watchdog: watchdog}
	s.Start = time.Now()
	fault := s.read(t.Context(), body)
	if fault == nil {
		fault = s.finish()
	}
	return s.Reply, fault
}

func TestCapturedStreams(t *testing.T) {
	for name, tc := range map[string]struct {
		maxTokens, tokens int
		kind              Kind
	}{
		"chat-stream": {3, 3, Kind{}}, "chat-no-usage": {3, 3, Kind{}}, "completions-stream": {3, 3, Kind{}}, "one-token": {1, 1, Kind{}},
		"speculative": {32, 32, Kind{}}, "eos-natural-stop": {200, 29, Kind{}},
		"context-full-during-decode": {200, 0, Overflow}, "error-midstream-0": {600, 0, Overflow},
	} {
		data, err := os.ReadFile(filepath.Join("../../../../shared/samples/llama-server", name+".sse"))
		if err != nil {
			t.Skip("the captured replies are not here")
		}
		reply, fault := replay(t, bytes.NewReader(data), tc.maxTokens)
		if (fault == nil) != (tc.kind == Kind{}) || (fault != nil && fault.Kind != tc.kind) || (fault == nil && *reply.OutputTokens != tc.tokens) {
			t.Errorf("%s: got %+v, %v", name, reply.Request, fault)
		}
	}
}

func events(r io.Reader) (all []string, err error) {
	scanner := bufio.NewScanner(r)
	for scanner.Split(splitEvent); scanner.Scan(); {
		if data, failed := appendData(nil, scanner.Bytes()); len(data) > 0 {
			all = append(all, fmt.Sprint(string(data), failed))
		}
	}
	return all, scanner.Err()
}

func TestLinesEndInAnyWay(t *testing.T) {
	ends := []string{"\n", "\r", "\r\n"}
	for _, pair := range lo.Without(lo.CrossJoinBy2(ends, ends, func(a, b string) string { return a + b }), "\r\n") {
		if got, _ := events(strings.NewReader("data: a" + pair + "error: b" + pair)); !slices.Equal(got, []string{"afalse", "btrue"}) {
			t.Errorf("%q: got %q", pair, got)
		}
	}
}

// FuzzStream checks that how a stream is split changes nothing, and that whatever
// passes as a success has ordered times.
func FuzzStream(f *testing.F) {
	f.Add([]byte("data: a\r\ndata:b\r\r: c\n\nevent: error\ndata\ndata: d"))
	f.Add([]byte(`data: {"choices":[{"delta":{"content":"a"},"finish_reason":"stop"}],"usage":{"completion_tokens":2},"timings":{"cache_n":-1,"predicted_ms":1e300}}`))
	f.Add([]byte("data: {\"choices\":[{\"text\":\"a\"}],\"usage\":{\"completion_tokens\":1}}\n\ndata: {\"choices\":[{\"finish_reason\":\"length\"}]}\n\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		whole, err := events(bytes.NewReader(data))
		split, splitErr := events(iotest.OneByteReader(bytes.NewReader(data)))
		if !slices.Equal(whole, split) || !errors.Is(splitErr, err) {
			t.Fatalf("whole: %q, %v\nsplit: %q, %v", whole, err, split, splitErr)
		}
		r, fault := replay(t, iotest.HalfReader(bytes.NewReader(data)), 2)
		if fault == nil && (r.FirstS <= 0 || r.LastS < r.FirstS || r.EndS < r.LastS) {
			t.Fatalf("times out of order: %+v", r.Request)
		}
	})
}

func TestGaugesAddUpEngines(t *testing.T) {
	g, ok := parseGauges([]byte("# HELP x y\nbroken{ 1\nvllm:num_requests_waiting{engine=\"0\"} 2\r\nvllm:num_requests_waiting{engine=\"1\"} 3\nvllm:num_requests_running NaN"))
	if !ok || *g.QueueMax != 5 || g.RunningMax != nil {
		t.Errorf("got %+v, %v", g, ok)
	}
	if _, ok := parseGauges([]byte(`{"error":"no such page"}`)); ok {
		t.Error("an error page passes for metrics")
	}
}

func FuzzGauges(f *testing.F) {
	f.Add([]byte("sglang:spec_accept_rate{a=\"b\"} 7\nvllm:cache_config_info{kv_cache_size_tokens=\"-1\"} 1\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if g, _ := parseGauges(data); g.AcceptRate > 1 || g.KVTokens < 0 || !(g.Drafted >= 0) {
			t.Fatalf("got %+v", g)
		}
	})
}
