package runner

import (
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/secret"
)

// A Redactor keeps keys, host names and folders out of a record.
type Redactor struct {
	key, home string
	// host matches the server's host name as a word of its own.
	host *regexp.Regexp
}

// NewRedactor returns a redactor for one server's key and address.
func NewRedactor(key, address string) Redactor {
	r := Redactor{}
	// A shorter key is a stand-in such as "x", and would match ordinary words.
	if key = strings.TrimSpace(key); len(key) >= 6 {
		r.key = key
	}
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		r.home = home
	}
	// Likewise a host without dots, such as "llama", may be part of a model's name.
	if u, err := url.Parse(address); err == nil && strings.Contains(u.Hostname(), ".") {
		r.host = regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(strings.ToValidUTF8(u.Hostname(), "")) + `\b`)
	}
	return r
}

var (
	anyURL = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+]*://[^\s"']+`)
	// folders matches an absolute, home or relative path up to its last separator.
	folders = regexp.MustCompile(`(^|[\s"'=:,])(?:[A-Za-z]:|~|\.\.?)?[\\/](?:[^\s"',:]*[\\/])?([^\s"',:\\/])`)
	// privateFlag matches the name of a flag or variable whose value is private.
	privateFlag = regexp.MustCompile(`(?i)(^|^-.*|[_-])(key|token|secret|password|host|hostname|rpc|addr|address|url|endpoint)$`)
	// inScript matches such a flag and its value within one argument.
	inScript = regexp.MustCompile(`(?i)((?:^|\s)--?[a-z_-]*(?:key|token|secret|password|host|hostname|rpc|addr|address)[ =]+)\S+`)
)

// Text removes credentials, addresses and home folders.
func (r Redactor) Text(s string) string {
	if r.key != "" {
		s = strings.ReplaceAll(s, r.key, secret.Blank)
	}
	s = anyURL.ReplaceAllString(s, "URL")
	if r.host != nil {
		s = r.host.ReplaceAllString(s, "HOST")
	}
	if r.home != "" {
		s = strings.ReplaceAll(s, r.home+string(os.PathSeparator), "…/")
	}
	data := []byte(names.Scrub(s))
	return string(secret.Redact(data, secret.Scan(data)))
}

// Setup applies Text to everything that a server or a plan can put in a setup.
func (r Redactor) Setup(s *record.Setup) {
	for _, field := range []*string{&s.Model, &s.Weights, &s.Quant, &s.Engine, &s.EngineVersion} {
		*field = r.Text(*field)
	}
	for name, value := range s.Settings {
		s.Settings[name] = r.argument(name, value)
	}
}

// Private reports whether a setting is an address or a credential.
func Private(name, value string) bool {
	return privateFlag.MatchString(name) || anyURL.MatchString(value)
}

// argument returns what may be recorded of the value of a flag.
func (r Redactor) argument(flag, value string) string {
	switch {
	case flag == "--url":
		return "URL"
	case privateFlag.MatchString(flag):
		return secret.Blank
	case isPath(value) && !strings.Contains(value, " -"):
		return r.Text(ModelName(value))
	}
	value = inScript.ReplaceAllString(anyURL.ReplaceAllString(value, "URL"), "${1}"+secret.Blank)
	return r.Text(folders.ReplaceAllString(value, "$1$2"))
}

// Command returns a command line as it may be recorded.
func (r Redactor) Command(args []string) []string {
	var clean []string
	previous := ""
	for _, arg := range args {
		if name, value, joined := strings.Cut(arg, "="); joined && !privateFlag.MatchString(previous) && !strings.ContainsAny(name, " /\\{") {
			clean, previous = append(clean, r.Text(name)+"="+r.argument(name, value)), ""
			continue
		}
		if strings.HasPrefix(arg, "--") {
			previous = ""
		}
		if clean = append(clean, r.argument(previous, arg)); strings.HasPrefix(arg, "-") {
			previous = arg
		} else {
			previous = ""
		}
	}
	return clean
}

// ServerCommand is Command for a plan's server. Of a command that reaches into
// another machine it keeps only the program, as any word could be a host.
func (r Redactor) ServerCommand(args []string) []string {
	if len(args) > 0 && slices.Contains([]string{"ssh", "autossh", "kubectl", "srun"}, lastElement(args[0])) {
		args = args[:1]
	}
	return r.Command(args)
}

var pathStart = regexp.MustCompile(`^([A-Za-z]:|~|\.\.?)?[\\/]`)

func isPath(s string) bool { return pathStart.MatchString(s) }

func lastElement(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}
