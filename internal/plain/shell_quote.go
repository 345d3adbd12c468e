package plain

import (
	"fmt"
	"strings"
)

// ShellQuote returns s as one shell word that is safe to print. Only a word with
// control characters needs the $'…' form of bash, zsh and POSIX.1-2024.
func ShellQuote(s string) string {
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	if Line(s) == s {
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	var b strings.Builder
	b.WriteString("$'")
	for _, c := range []byte(s) {
		if special(rune(c)) {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String() + "'"
}

func special(r rune) bool {
	letter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !letter && !strings.ContainsRune("-_./:,+@", r)
}

// ShellJoin returns words as one command line.
func ShellJoin(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellQuote(word)
	}
	return strings.Join(quoted, " ")
}
