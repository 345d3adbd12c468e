// Package client speaks to one OpenAI-compatible server: it streams and times
// requests, counts tokens, and asks the server what it is. It never retries.
package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchbook/benchbook/internal/record"
)

// KeyVariable is the environment variable that holds the API key.
const KeyVariable = "BENCHBOOK_API_KEY"

const (
	maxRedirects   = 5
	connectTimeout = 15 * time.Second
	// fetchTimeout and maxDocument bound every reply that is not a stream.
	fetchTimeout = 30 * time.Second
	maxDocument  = 64 << 20
)

// lenient reads what servers send: a token can end inside a UTF-8 sequence.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// A Client is a server's address, and what is known of that server. Once the server
// is described, it is safe for concurrent use.
type Client struct {
	Server
	// Address is the server's, without the API's version.
	Address string
	// Style gives every request its API, temperature and extra body.
	Style   record.Workload
	key     string
	timeout time.Duration
	http    *http.Client
	// leftMachine is set once a connection or a redirect has led off this machine.
	leftMachine atomic.Bool
	port        atomic.Int64
}

// New returns a client for the server at address, which may end in /v1 or in
// an endpoint below it. A stream that is silent for that long has stalled.
func New(address, key string, timeout time.Duration) (*Client, error) {
	address, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	c := &Client{Address: address, key: strings.TrimSpace(key), timeout: timeout}
	if strings.ContainsFunc(c.key, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return nil, fmt.Errorf("%s holds a control character", KeyVariable)
	}
	c.http = &http.Client{
		// Every request has a connection of its own, with no cap, proxy or
		// compression: each of these would be measured as if it were the server.
		Transport: &http.Transport{
			DialContext:         c.dial,
			DisableKeepAlives:   true,
			DisableCompression:  true,
			TLSHandshakeTimeout: connectTimeout,
			ReadBufferSize:      16 << 10,
		},
		CheckRedirect: c.redirect,
	}
	return c, nil
}

func parseAddress(address string) (string, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https"):
		return "", errors.New("the server's address must look like http://localhost:8080")
	case u.User != nil || u.RawQuery != "":
		return "", fmt.Errorf("the server's address may hold no password or query; put a key in %s", KeyVariable)
	}
	path := strings.TrimRight(u.Path, "/")
	for _, tail := range []string{"/completions", "/chat", "/v1"} {
		path = strings.TrimSuffix(path, tail)
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}).String(), nil
}

// LocalPort returns the port of the last connection, and whether every
// connection so far has stayed on this machine.
func (c *Client) LocalPort() (port int, local bool) {
	port = int(c.port.Load())
	return port, port != 0 && !c.leftMachine.Load()
}

func (c *Client) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	from, _ := conn.LocalAddr().(*net.TCPAddr)
	if to, ok := conn.RemoteAddr().(*net.TCPAddr); ok && from != nil {
		c.port.Store(int64(to.Port))
		if !sameMachine(from.IP, to.IP) {
			c.leftMachine.Store(true)
		}
	}
	return conn, nil
}

// sameMachine reports whether a connection stays on this machine. One to the
// machine's own address has that address at both ends.
func sameMachine(from, to net.IP) bool { return to.IsLoopback() || to.Equal(from) }

// redirect sends the key to the given scheme, host and port only. net/http
// alone would pass it on to subdomains and to other ports.
func (c *Client) redirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if next.Method != via[0].Method {
		return fmt.Errorf("the server redirects to %s; give that address", next.URL.Redacted())
	}
	if next.URL.Scheme != via[0].URL.Scheme || !strings.EqualFold(next.URL.Host, via[0].URL.Host) {
		next.Header.Del("Authorization")
	}
	return nil
}

// send posts body, or gets the page if body is nil. It returns a reply of status 200, of which limit bytes can be read.
func (c *Client) send(ctx context.Context, path string, body []byte, limit int64) (io.ReadCloser, *Fault) {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	req, err := http.NewRequestWithContext(ctx, method, c.Address+path, bytes.NewReader(body))
	if err != nil {
		return nil, c.fault(Protocol, err.Error())
	}
	req.Header.Set("User-Agent", "benchbook")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.key != "" {
		req.Header.Set("Authorization", "Bearer "+c.key)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, c.transportFault(ctx, err)
	}
	if resp.StatusCode != http.StatusOK {
		defer resp.Body.Close()
		text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // The status alone is enough.
		return nil, c.statusFault(resp.StatusCode, text)
	}
	return http.MaxBytesReader(nil, resp.Body, limit), nil
}

// fetch returns a whole reply, which is empty after a fault.
func (c *Client) fetch(ctx context.Context, path string, body []byte) ([]byte, *Fault) {
	limit := min(fetchTimeout, max(c.timeout, time.Second))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, stalled(limit))
	defer cancel()
	reply, fault := c.send(ctx, path, body, maxDocument)
	if fault != nil {
		return nil, fault
	}
	defer reply.Close()
	data, err := io.ReadAll(reply)
	if err != nil {
		return nil, c.transportFault(ctx, err)
	}
	return data, nil
}

// fetchJSON returns a JSON reply, which is empty after a fault. LM Studio answers unknown
// paths with status 200, so callers judge a reply by the fields that it has.
func (c *Client) fetchJSON(ctx context.Context, path string, body []byte) (gjson.Result, *Fault) {
	data, fault := c.fetch(ctx, path, body)
	if fault == nil && !jsontext.Value(data).IsValid(lenient) {
		return gjson.Result{}, c.fault(Protocol, path+" does not hold the expected JSON")
	}
	return gjson.ParseBytes(data), fault
}

// encode returns the body of a request. Texts, finite numbers and JSON that was parsed before cannot fail.
func encode(body any) []byte {
	data, _ := json.Marshal(body, json.Deterministic(true), lenient)
	return data
}
