package client

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"
)

// llamaSwap is a proxy that starts a server for each model, and lists all models
// as its own. Its /api/version and /metrics are its own too, not the engine's.
const llamaSwap = "llama-swap"

func (s *Server) behindSwap() bool {
	return s.unlisted || s.entries[s.Model].Get("owned_by").Str == llamaSwap
}

// describeLlamaSwap finds where a model runs, and directs later pages to its engine.
// It returns the model as that engine lists it.
func (c *Client) describeLlamaSwap(ctx context.Context, listed gjson.Result) gjson.Result {
	meta := listed.Get("meta.llamaswap") // Older versions have none. Its modelID is set for an alias.
	switch kind := meta.Get("type").Str; {
	case meta.Get("peerID").Str != "":
		c.Remote = "llama-swap passes this model to a peer"
	case kind == "selector" || kind == "profile":
		c.Remote = "llama-swap chooses the model behind this name, and may choose a peer's"
	default:
		c.describeSwapProcess(find(c.get(ctx, "/running").Get("running"), "model", cmp.Or(meta.Get("modelID").Str, c.Model)))
	}
	c.pagePrefix, c.Notes = "/upstream/"+url.PathEscape(c.Model), []string{"Requests went through llama-swap."}
	upstream := c.get(ctx, "/v1/models").Get("data")
	if all := upstream.Array(); len(all) == 1 {
		return all[0]
	}
	return find(upstream, "id", c.Model)
}

// commentLine matches a comment in a command of llama-swap's config.
var commentLine = regexp.MustCompile(`(?m)^\s*#.*`)

func (s *Server) describeSwapProcess(process gjson.Result) {
	if s.unlisted && !process.Exists() {
		s.Remote = "llama-swap runs no process of this name, and may pass it to a peer"
	}
	s.ModelArgs, _ = shellquote.Split(commentLine.ReplaceAllString(process.Get("cmd").Str, "")) // llama-swap has split it too.
	if address, err := url.Parse(process.Get("proxy").Str); err == nil && address.Host != "" {
		if s.ModelPort, _ = strconv.Atoi(address.Port()); !IsLoopback(address.Hostname()) {
			s.Remote = "llama-swap passes this model to another host"
		}
	}
}

// ChooseUnlisted chooses a model that llama-swap serves but does not list, and reports
// whether there is one. Only a request tells, so it sends the prompt.
func (c *Client) ChooseUnlisted(ctx context.Context, name, prompt string) bool {
	if !c.get(ctx, "/running").Get("running").IsArray() { // No other server has this list.
		return false
	}
	c.Model = name
	fault := c.Probe(ctx, prompt).Err
	c.unlisted = ctx.Err() == nil && (fault == nil || fault.Status != http.StatusNotFound && fault.Status != http.StatusBadRequest)
	return c.unlisted
}

// IsLoopback reports whether a host's name or address always means the machine that
// uses it. It looks no name up.
func IsLoopback(host string) bool {
	ip := net.ParseIP(host)
	return strings.EqualFold(host, "localhost") || ip.IsLoopback() || ip.IsUnspecified()
}
