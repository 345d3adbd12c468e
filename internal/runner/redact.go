package runner

import (
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/secret"
)

var (
	anyURL = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+]*://[^\s"']+`)
	// folders matches an absolute, home or relative path up to its last separator.
	folders = regexp.MustCompile(`(^|[\s"'=:,])(?:[A-Za-z]:|~|\.\.?)?[\\/](?:[^\s"',:]*[\\/])?([^\s"',:\\/])`)
	// privateFlag matches the name of a flag or variable whose value is private.
	privateFlag = regexp.MustCompile(
		`(?i)(^|^-.*|[_-]|api)(keys?|token|secrets?|password|passwd|credentials?|host|hostname|rpc|addr|address|url|endpoint)$`)
	// keyFlag matches a private flag that may take several values, as vLLM's --api-key does.
	keyFlag = regexp.MustCompile(`(?i)^-.*keys?$`)
	// scriptFlag matches the flag with which a shell takes a script.
	scriptFlag = regexp.MustCompile(`(?i)^(-[a-z]{0,3}c|--?command)$`)
	// shellToken matches a shell word with its quotes, or one operator.
	shellToken = regexp.MustCompile(`(?s)(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\([^)]*\)|\\[^\n]|[^\s;&|<>()\\])+|\\\n|[;&|<>()\n]`)
)

// scrub removes credentials, addresses and home folders.
func (t *Target) scrub(s string) string {
	// A shorter key is a stand-in such as "x", and would match ordinary words.
	if key := strings.TrimSpace(t.Key); len(key) >= 6 {
		s = strings.ReplaceAll(s, key, secret.Blank)
	}
	s = anyURL.ReplaceAllString(s, "URL")
	// Likewise a host without dots, such as "llama", may be part of a model's name.
	if u, err := url.Parse(t.URL); err == nil && strings.Contains(u.Hostname(), ".") {
		s = regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(strings.ToValidUTF8(u.Hostname(), ""))+`\b`).ReplaceAllString(s, "HOST")
	}
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		s = strings.ReplaceAll(s, home+string(os.PathSeparator), "…/")
	}
	data := []byte(secret.ScrubHomes(s))
	return string(secret.Redact(data, secret.Scan(data)))
}

// redact gives a setup the server's command, and keeps keys, host names and folders out of
// it. It spares the hardware, which the user may have named after its host.
func (t *Target) redact(s *record.Setup) {
	command := t.Command
	if slices.Contains([]string{"ssh", "autossh", "kubectl", "srun"}, flags.LastElement(lo.FirstOrEmpty(command))) {
		command = command[:1] // It reaches into another machine, so any word could be a host.
	}
	s.ServerCommand, s.Weights = t.Recordable(command), t.scrub(s.Weights)
	for _, fact := range s.Facts() {
		if fact != &s.Hardware {
			*fact = t.scrub(*fact)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Settings)) {
		value := t.argument(name, s.Settings[name])
		delete(s.Settings, name)
		clean := t.scrub(name)
		for s.Settings[clean] != "" {
			clean += "'" // Two names differed only in what was removed.
		}
		s.Settings[clean] = value
	}
}

// Private reports whether a setting is an address or a credential.
func Private(name, value string) bool {
	return privateFlag.MatchString(name) || anyURL.MatchString(value)
}

// argument returns what may be recorded of the value of a flag.
func (t *Target) argument(flag, value string) string {
	switch {
	case flag == "--url":
		return "URL"
	case privateFlag.MatchString(flag):
		return secret.Blank
	case flag == flags.TensorOverrides || flags.Settings([]string{flag, value})[flags.TensorOverrides] != "":
		return t.scrub(value)
	case flags.IsPath(value) && !strings.Contains(value, " -") && !scriptFlag.MatchString(flag):
		return t.scrub(flags.WithoutFolders(value))
	}
	return t.scrub(folders.ReplaceAllString(blankScript(anyURL.ReplaceAllString(value, "URL")), "$1$2"))
}

// Recordable returns a command line as it may be recorded.
func (t *Target) Recordable(args []string) []string {
	var clean []string
	var tracker flagTracker
	for _, arg := range args {
		flag := tracker.next(arg)
		// A script may start with an assignment, whose value is only its first word.
		isScript := strings.ContainsAny(arg, " \t\n") && (scriptFlag.MatchString(flag) || strings.Contains(arg, " --"))
		if name, value, ok := cutAssignment(arg); ok && !isScript && !privateFlag.MatchString(flag) {
			clean = append(clean, t.scrub(name)+"="+t.argument(name, value))
		} else {
			clean = append(clean, t.argument(flag, arg))
		}
	}
	return clean
}

func cutAssignment(word string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(word, "=")
	return name, value, ok && !strings.ContainsAny(name, " /\\{")
}

// A flagTracker follows a command line word by word, to tell whose value each is.
type flagTracker struct {
	flag   string
	values int
}

// next returns the flag that a word is a value of, or "".
func (t *flagTracker) next(word string) string {
	// A generated key may start with a hyphen, but is longer than a short flag.
	const longestShortFlag = 12
	isFlag := strings.HasPrefix(word, "--") ||
		strings.HasPrefix(word, "-") && (!privateFlag.MatchString(t.flag) || t.values > 0 && len(word) <= longestShortFlag)
	if isFlag {
		if *t = (flagTracker{}); !strings.ContainsAny(word, "= ") {
			t.flag = word
		}
		return ""
	}
	flag := t.flag
	if t.values++; !keyFlag.MatchString(flag) {
		t.flag = ""
	}
	return flag
}

// blankScript blanks the values of private flags and variables in shell text, and
// keeps the rest as it is.
func blankScript(script string) string {
	var tracker flagTracker
	return shellToken.ReplaceAllStringFunc(script, func(token string) string {
		if token == "\\\n" {
			return token
		}
		if len(token) == 1 && strings.Contains(";&|<>()\n", token) {
			tracker = flagTracker{}
			return token
		}
		word, quote := token, ""
		if last := len(token) - 1; last > 0 && (token[0] == '"' || token[0] == '\'') && token[last] == token[0] {
			word, quote = token[1:last], token[:1]
		}
		flag := tracker.next(word)
		name, value, assigns := cutAssignment(word)
		switch {
		case privateFlag.MatchString(flag):
			return secret.Blank
		case assigns && privateFlag.MatchString(name) && (quote == "" || !scriptFlag.MatchString(flag)):
			word = name + "=" + secret.Blank
		case quote != "":
			word = blankScript(word)
		case assigns:
			word = name + "=" + blankScript(value)
		}
		return quote + word + quote
	})
}
