package secret

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

// A pattern describes one way in which a credential is written.
type pattern struct {
	kind string
	// anchor is literal text of at least three bytes, matched in any letter case.
	anchor string
	// after lists what must precede the anchor. If nil, the anchor must start a word.
	after []string
	// rest is matched directly after the anchor. The group that takes part is the value;
	// without a group, the anchor and the whole match are.
	rest func() *regexp.Regexp
	// more finds further values in the text after the first. It may be nil.
	more continuation
}

// The expressions that follow the name of a credential.
const (
	// assigned takes the value of a JSON or YAML key, a variable or a query parameter.
	assigned = `(?:\\?["']\s*[:=]\s*|[ \t]*[:=][ \t]*)(?:\[\s*)?\\?["']?([^\s"'\\,;&)\]}]+)`
	// lastAssigned is assigned with a value that ends its phrase, so that prose after "password:" is none.
	lastAssigned = `(?:=\\?["']?([^\s"'\\,;&)\]}=]+)|(?:\\?["']|[ \t]*)[:=][ \t]*\\?["']?([^\s"'\\,;&)\]}=]+)(?:[\r\n"'\\,;}]|[ \t]+#|$))`
	// exported takes the value of a shell variable.
	exported = `=\\?["']?([^\s"'\\,;&)\]}=]+)`
	// generated takes a value with a long run of mixed letters and digits, as keys have, and figures and words do not.
	generated = `\\?["']?[ \t]*[:=][ \t]*\\?["']?([\w.:/+-]*(?:[a-z][0-9][a-z0-9]{10}|[a-z0-9]{10}[0-9][a-z])[\w./+=-]*)`
	// flagged takes the value of a flag in a command line, which may be continued by a backslash.
	flagged = `(?:[ \t=]|\\\r?\n)+\\?["']?([^\s"'\\,;&)\]}-][^\s"'\\,;&)\]}]*)`
	// listed takes the value of a flag in a list of quoted arguments.
	listed = `\\?["'],\s*\\?["']([^\s"'\\-][^\s"'\\]*)`
	// itemised takes the first item of a YAML block list.
	itemised = `["']?:?[ \t]*\r?\n[ \t]*-[ \t]+["']?([^\s"'-][^\s"':]*)(?:["'\s]|$)`
)

func patterns() []pattern {
	const (
		apiKey    = "a filled API key"
		keyFlag   = "an API key on a command line"
		token     = "a filled access token"
		secretKey = "a filled secret key"
		password  = "a password"
		github    = "a GitHub token"
	)
	apiName, apiFlag, anything := []string{"api_", "api-", "api"}, []string{"-api-", "-api_", "-api"}, []string{""}
	all := []pattern{
		{apiKey, "key", apiName, expr(`s?` + assigned), moreInList},
		{apiKey, "key", apiName, expr(`s?` + itemised), each(nextItem)},
		{keyFlag, "key", apiFlag, expr(`s?` + flagged), moreWords},
		{keyFlag, "key", apiFlag, expr(`s?` + listed), each(nextQuoted)},
		{secretKey, "key", []string{"secret_access_", "secret_", "secret-", "secret"}, expr(`(?:_base)?` + assigned), nil},
		{secretKey, "key", []string{"-secret-"}, expr(flagged), nil},
		{secretKey, "secret", []string{"_", "client"}, expr(assigned), nil},
		{secretKey, "secret", nil, expr(exported), nil},
		{secretKey, "_key", []string{"access", "private", "encryption", "signing", "master", "admin", "auth", "app", "openai", "wandb"},
			expr(generated), nil},
		{password, "passw", anything, expr(`(?:or)?d` + lastAssigned), nil},
		{password, "passw", []string{"--", "-db-", "-http-", "-proxy-"}, expr(`(?:or)?d` + flagged), nil},
		{password, "passphrase", anything, expr(lastAssigned), nil},
		{password, "_pwd", anything, expr(exported), nil},
		{password, "pass", []string{"db_", "pg", "ssh", "smtp_", "mail_", "user_", "root_", "admin_", "sql_", "postgres_", "redis_"},
			expr(lastAssigned), nil},
		{password, "pwd", []string{";"}, expr(exported), nil},
		{password, "_auth", []string{"rediscli"}, expr(exported), nil},
		{password, "sshpass", nil, expr(` +-p *["']?([^\s"']+)`), nil},
		{password, "curl", nil, expr(`[^\n]{0,100}? (?:-u|--user) +["']?[^\s:"']+:([^\s"']+)`), nil},
		{token, "token", nil, expr(generated), nil},
		{token, "token", []string{"--"}, expr(` +([\w.-]*[a-z][a-z0-9]{19}[\w.-]*)`), nil},
		{token, "_token=", anything, expr(`["']?([a-z]{2,}[0-9][a-z0-9]{5,}[\w.-]*)`), nil},
		{token, "t_token", []string{"secre"}, expr(assigned), nil},
		{"a private key", "key-----", []string{"private "}, expr(`(?:\s|\\[rn])+([a-z0-9+/=]{16,})`), each(nextBase64)},
		{token, "f_token", []string{"h"}, expr(assigned), nil},
		{token, "f-token", []string{"-h"}, expr(flagged), nil},
		{token, "f-token", []string{"-h"}, expr(listed), nil},
		{token, "ss_token", []string{"acce"}, expr(assigned), nil},
		{token, "h_token", []string{"aut"}, expr(assigned), nil},
		{token, "gh_token", nil, expr(assigned), nil},
		{token, "b_token", []string{"githu", "gitla", "_hu"}, expr(assigned), nil},
		{token, "i_token", []string{"ap"}, expr(assigned), nil},
		{"a bearer token", "bearer", []string{`: `, `:`, `"`, `'`, `=`}, expr(`[ \t]+([a-z0-9._~+/=-]{6,})`), nil},
		{"a bearer token", "bearer", nil, expr(`[ \t]+([a-z._~+/=-]*[0-9][a-z0-9._~+/=-]{7,}|[a-z0-9._~+/=-]{20,})`), nil},
		{"a password in a header", "basic", []string{`authorization: `, `authorization": "`, `authorization":"`, `authorization': '`},
			expr(` +([a-z0-9+/=]{8,})`), nil},
		{"a password in a URL", "://", anything, expr(`[^\s/:@"']*:([^\s/@"']+)@`), nil},
		{"a password in a URL", `:\/\/`, anything, expr(`[^\s/:@"']*:([^\s/@"']+)@`), nil},
	}
	// These tokens are recognised by their prefix alone.
	for _, t := range []struct{ kind, prefix, rest string }{
		{"a Hugging Face token", "hf_", `[a-z0-9]{30,}`},
		{"an API key", "sk-", `(?:proj|svcacct|admin|ant|or)-[\w-]{40,}|(?:[a-z0-9]+-){0,2}\w{24,}[\w-]*`},
		{"an API key", "gsk_", `[a-z0-9]{40,}`},
		{"an API key", "xai-", `[a-z0-9]{40,}`},
		{"an API key", "pplx-", `[a-z0-9]{40,}`},
		{"an NVIDIA API key", "nvapi-", `[\w-]{40,}`},
		{"a Google API key", "AIzaSy", `[\w-]{33}\b`},
		{"an AWS access key", "AKIA", `(?-i:[A-Z2-7]{16})\b`},
		{github, "ghp_", `[a-z0-9]{30,}`},
		{github, "gho_", `[a-z0-9]{30,}`},
		{github, "ghu_", `[a-z0-9]{30,}`},
		{github, "ghs_", `[a-z0-9]{30,}|\d+_[\w.-]{30,}`},
		{github, "ghr_", `[a-z0-9]{30,}`},
		{github, "github_pat_", `\w{30,}`},
		{"a GitLab token", "glpat-", `[\w-]{20,}(?:\.\w+)*`},
		{"a Docker token", "dckr_pat_", `[\w-]{20,}`},
		{"an npm token", "npm_", `[a-z0-9]{36,}`},
		{"a PyPI token", "pypi-AgE", `[\w-]{40,}`},
		{"a Slack token", "xox", `[abeprs]-\d+-[a-z0-9-]{20,}`},
		{"a Tailscale key", "tskey-", `[a-z]+-[a-z0-9-]{20,}`},
	} {
		all = append(all, pattern{kind: t.kind, anchor: t.prefix, rest: expr(t.rest)})
	}
	return all
}

// expr compiles an anchored, case-insensitive expression on first use.
func expr(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)^(?:" + expression + ")") })
}

// placeholder matches values that servers and manuals use where there is no key.
var placeholder = expr(`(null|none|nil|~|true|false|empty|unset|n/?a|dummy|redacted|ollama|lm-?studio|tokens?|` +
	`local|any(thing)?|unused|placeholder|example|llama\.?cpp|vllm|` +
	`(sk-)?no[t]?[-_]?(key|needed|required|used|set).*|([a-z]+[-_]){0,2}x+|your[-_].*|os\.(environ|getenv).*|` +
	`(sk-(ant-|proj-)?|hf_)?[*.…]+|[$%<{\[#].*)$`)

// expression matches what a program assigns in place of a literal: a call, an element, a member, a type or a key's usual variable.
var expression = expr(`([a-z_][\w.]*[(\[].*|(self|this|args|opts|options|cfg|config|settings|env|process|secrets)\.[\w.]+|` +
	`str|string|api_key|hf_token)$`)

// isCode reports whether a value without quotes is an expression, or the variable of the same name: api_key=api_key.
func isCode(text []byte, value span) bool {
	before := text[:value.start]
	if n := len(before); n == 0 || before[n-1] == '"' || before[n-1] == '\'' {
		return false
	}
	name := bytes.TrimRight(before, " \t=:\"'")
	sameName := len(name) < len(before) && bytes.HasSuffix(name, value.in(text))
	return sameName || expression().Match(value.in(text))
}

// window bounds the text that an expression sees, so that a scan stays linear.
const window = 4096

// match returns the credentials of a pattern whose anchor is at that offset.
func (p *pattern) match(text []byte, at int) []Hit {
	from := at + len(p.anchor)
	if from > len(text) || !hasSuffixFold(text[:from], p.anchor) || !p.mayFollow(text[:at]) {
		return nil
	}
	if p.anchor == "token" && from < len(text) && isLetter(text[from]) {
		return nil // Results are full of counts of tokens, which its expressions would be slow to refuse.
	}
	text = text[:min(from+window, len(text))]
	m := p.rest().FindSubmatchIndex(firstWords(text[from:]))
	if m == nil {
		return nil
	}
	first := span{at, from + m[1]}
	for i := 2; i < len(m); i += 2 {
		if m[i] >= 0 {
			first = span{from + m[i], from + m[i+1]}
		}
	}
	var hits []Hit
	filled := !placeholder().Match(first.in(text)) && !isCode(text, first)
	if filled {
		hits = append(hits, Hit{first.start, first.end, p.kind})
	}
	// A null has no further values, and is far more common than any key.
	if p.more != nil && string(first.in(text)) != "null" {
		for _, s := range p.more(text, from, first) {
			// What follows a placeholder may be a model's name or prose.
			if value := s.in(text); !placeholder().Match(value) && (filled || looksRandom(value)) {
				hits = append(hits, Hit{s.start, s.end, p.kind})
			}
		}
	}
	return hits
}

// firstWords cuts text at a space or quote soon after its start, which no value
// spans. Package regexp takes time in proportion to its input even for a short match.
func firstWords(text []byte) []byte {
	const atLeast = 128
	if len(text) > atLeast {
		if i := bytes.IndexAny(text[atLeast:], " \n\""); i >= 0 {
			return text[:atLeast+i+1]
		}
	}
	return text
}

func (p *pattern) mayFollow(before []byte) bool {
	if p.after != nil {
		return slices.ContainsFunc(p.after, func(s string) bool { return hasSuffixFold(before, s) })
	}
	n := len(before)
	// A word also starts after an escape such as \n or %3D.
	return n == 0 || !isLetter(before[n-1]) && !isDigit(before[n-1]) || n > 1 && before[n-2] == '\\' || n > 2 && before[n-3] == '%'
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }

func hasSuffixFold(text []byte, suffix string) bool {
	n := len(suffix)
	return n == 0 || len(text) >= n && text[len(text)-1]|0x20 == suffix[n-1]|0x20 && bytes.EqualFold(text[len(text)-len(suffix):], []byte(suffix))
}
