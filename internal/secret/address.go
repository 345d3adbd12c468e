package secret

import (
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"
)

var (
	// localDomains end the names of hosts that the public DNS does not have.
	localDomains = strings.Fields("internal local localdomain lan corp home intranet intra private priv localnet svc test example invalid")
	// usualDomains mark a host after one word. Others, such as .it and .mini, also end the names of models.
	usualDomains = strings.Fields("com net org edu gov io ai dev cloud")
	// fileTypes are top-level domains that more often end a file's name.
	fileTypes = strings.Fields("md py sh so pt cc rs pl zip mov run")
	// publicSites hold models, code and papers, or rent out GPUs. A link to one names nobody's machine.
	publicSites = strings.Fields("github.com gitlab.com huggingface.co hf.co modelscope.cn ollama.com arxiv.org vast.ai runpod.io lambda.ai")
	// mailDomain matches what follows the @ of an e-mail address, and no model's tag such as q4_k_m.gguf.
	mailDomain = regexp.MustCompile(`^\pL[\pL\pN.-]*\.\pL{2,}$`)
)

// ScrubAddresses replaces each address in free text by "…".
func ScrubAddresses(text string) string {
	return ReplaceAddresses(text, func(string) string { return "…" })
}

// ReplaceAddresses passes each URL, e-mail address, IP address and dotted host name
// in free text through replace. It keeps links to the public sites of models and code.
func ReplaceAddresses(text string, replace func(address string) string) string {
	if !strings.Contains(text, ".") && !strings.Contains(text, ":") { // ContainsAny is slow on short text.
		return text
	}
	var out strings.Builder
	done, at := 0, 0
	for word := range strings.FieldsFuncSeq(text, endsAddress) {
		at += strings.Index(text[at:], word)
		if from, to := addressIn(word); from < to {
			out.WriteString(text[done : at+from])
			out.WriteString(replace(word[from:to]))
			done = at + to
		}
		at += len(word)
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func endsAddress(c rune) bool {
	return unicode.IsSpace(c) || !unicode.IsLetter(c) && !unicode.IsDigit(c) && strings.ContainsRune("\"'`()<>{},;|*“”", c)
}

// addressIn returns the range of a word from its first address to its last.
func addressIn(word string) (from, to int) {
	word = strings.TrimRight(word, ".:!?")
	if scheme, rest, ok := strings.Cut(word, "://"); ok {
		if site, _, _ := strings.Cut(strings.TrimPrefix(rest, "www."), "/"); slices.Contains(publicSites, site) {
			return 0, 0
		}
		return len(strings.TrimRightFunc(scheme, unicode.IsLetter)), len(word)
	}
	at := 0
	for part := range strings.FieldsFuncSeq(word, func(c rune) bool { return strings.ContainsRune(`/\=[]`, c) }) {
		at += strings.Index(word[at:], part)
		if isAddress(part) {
			if to == 0 {
				from = at
			}
			to = at + len(part)
		}
		at += len(part)
	}
	return from, to
}

func isAddress(word string) bool {
	if user, host, ok := strings.Cut(word, "@"); ok && user != "" && (isAddress(host) || mailDomain.MatchString(host)) {
		return true
	}
	if !strings.Contains(word, ":") {
		return isHost(word) && !slices.Contains(publicSites, strings.ToLower(word))
	}
	if ip, err := netip.ParseAddr(word); err == nil {
		return !ip.IsUnspecified() && strings.ContainsAny(word, "0123456789")
	}
	host, rest, _ := strings.Cut(word, ":")
	// A port has four or five digits. Fewer are a model's tag, and after a dot they are a source file's line.
	port := len(rest) >= 4 && len(rest) <= 5 && strings.Trim(rest, "0123456789") == ""
	return isHost(host) || isAddress(rest) || port && !strings.Contains(host, ".") && strings.ContainsFunc(host, unicode.IsLower)
}

// isHost recognises an IPv4 address and a dotted name.
func isHost(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	if dot < 1 || dot == len(word)-1 {
		return false
	}
	if isDigit(word[dot+1]) {
		// Four numbers that start with one digit are more often a version.
		return strings.Count(word, ".") == 3 && word[1] != '.' && net.ParseIP(word) != nil
	}
	domain := strings.ToLower(word[dot+1:])
	if domain != word[dot+1:] && word != strings.ToUpper(word) {
		return false // A class, as in torch.Storage.
	}
	if slices.Contains(localDomains, domain) || slices.Contains(usualDomains, domain) {
		return true
	}
	before := strings.LastIndexByte(word[:dot], '.')
	if before < 0 || !isLetter(word[before+1]) || slices.Contains(fileTypes, domain) {
		return false
	}
	_, known := publicsuffix.PublicSuffix("x." + domain)
	return known
}
