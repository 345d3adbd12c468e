package format

import (
	"net/url"
	"slices"
	"strings"
)

// Remote says where a model ran that was not on its server's machine.
type Remote uint8

// The places.
const (
	NotRemote Remote = iota
	OtherHost
	OllamaCloud
)

// hostedAPIs are the domains of services that run models on their own machines.
var hostedAPIs = []string{
	"openai.com", "openai.azure.com", "anthropic.com", "googleapis.com", "openrouter.ai", "together.xyz", "together.ai",
	"groq.com", "fireworks.ai", "deepinfra.com", "deepseek.com", "api.nvidia.com", "mistral.ai", "cerebras.ai", "sambanova.ai",
	"x.ai", "router.huggingface.co",
}

// SentTo marks a run as remote if its requests went to a hosted API. The address is not kept.
func (d *Draft) SentTo(address string) {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	if u, err := url.Parse(strings.ToLower(address)); err == nil &&
		slices.ContainsFunc(hostedAPIs, func(domain string) bool { return strings.HasSuffix("."+u.Hostname(), "."+domain) }) {
		d.Remote = OtherHost
	}
}
