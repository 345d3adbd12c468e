package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The parts of a path in free text. A separator may be escaped, once or more.
const (
	separator = `(?:[\\/]|%2F|%5C)+`
	pathChar  = `[^\\/\s"'` + "`" + `,;:=|*<>()\[\]{}]`
	userName  = `(?:` + pathChar + `+'\pL)?` + pathChar + `*[\pL\pN_$…]`
	// windowsUser may have spaces: any words before a backslash, or else capitalised ones.
	windowsUser = `(?:` + userName + `(?: ` + pathChar + `+){1,3}\\+|` + userName + `(?-i: \p{Lu}\p{Ll}+)*)`
	// mountPoint is what may stand before /home: /var, /mnt/c, or \\wsl$\Ubuntu.
	mountPoint = `(?:[\pL_.?]` + pathChar + `*` + separator + `){0,5}?`
	pathRoot   = `(?:(?:\\+[?.]\\+)?[a-z](?::|%3A)|\.\.?)?` + separator
	homeFolder = pathRoot + `(?:` +
		mountPoint + `(?:(?:homes?|home\d|run/media)` + separator + userName +
		`|(?:(?-i:U)sers|documents and settings)` + separator + windowsUser +
		// Unlike a user's name, the index in a JSON Pointer such as /users/0/rate has no letter.
		`|users` + separator + `\d*\pL(?:` + windowsUser + `)?)` +
		`|(?:var/|wsl[$.]\w*` + separator + pathChar + `+` + separator + `)?root(?:` + separator + `|\b))` +
		`|~\pL[\w.-]*` + separator
	// wordStart keeps relative paths and addresses without a scheme from matching.
	// A path may also follow a short flag, Markdown's emphasis or an escaped line break.
	wordStart  = `(?:^|[^\pL\pN_.~/\\-]|(?:^|[\s*(])(?:-[a-z]|_+|~~)|\\[nrt])`
	subfolders = `(?:(?:` + separator + `)?(?:` + pathChar + `+` + separator + `)*)`
)

var (
	homePath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + wordStart + `((?:` + homeFolder + `)` + subfolders + `)`)
	})
	webAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bhttps?:\\?/\\?/[^\s"'<>()|,` + "`]+") })
	// homeParameter matches a local home folder as the value of a URL's parameter.
	homeParameter = regexp.MustCompile(`=(/home/|/Users/|[A-Za-z]:[\\/])`)
	homeWords     = []string{"home", "users", "root", "~", "documents and settings", "run/media"}
)

// ScrubHomes replaces each home folder in free text, and the folders below it, by "…".
// It keeps the names of files, web addresses and relative paths.
func ScrubHomes(text string) string {
	if !strings.Contains(text, "/") && !strings.Contains(text, `\`) && !strings.Contains(text, "%") { // ContainsAny is slow on short text.
		return text
	}
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(homeWords, func(word string) bool { return strings.Contains(lower, word) }) {
		return text
	}
	var out strings.Builder
	done := 0
	for _, address := range webAddress().FindAllStringIndex(text, -1) {
		start, end := address[0], address[1]
		if m := homeParameter.FindStringIndex(text[start:end]); m != nil {
			end = start + m[0]
		}
		scrubTo(&out, text[done:start])
		out.WriteString(text[start:end])
		done = end
	}
	scrubTo(&out, text[done:])
	return out.String()
}

func scrubTo(out *strings.Builder, text string) {
	done := 0
	for _, m := range homePath().FindAllStringSubmatchIndex(text, -1) {
		start, end := m[2], m[3]
		out.WriteString(text[done:start])
		out.WriteString("…")
		if last := strings.ToUpper(text[max(start, end-3):end]); last == "%2F" || last == "%5C" || text[end-1] == '/' || text[end-1] == '\\' {
			out.WriteByte('/')
		}
		done = end
	}
	out.WriteString(text[done:])
}
