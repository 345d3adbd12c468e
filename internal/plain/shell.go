package plain

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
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

// shellOnly matches what is quoted or escaped, and as its group what only a shell would act on.
var shellOnly = regexp.MustCompile(`(?s)'[^']*'|"(?:\\.|[^"\\])*"|\\.|([|&;<>$` + "`" + `]|(?:^|\s)~)`)

// ShellSplit splits a command as a POSIX shell does. It expands nothing, so it refuses
// what only a shell would act on.
func ShellSplit(line string) ([]string, error) {
	words, err := shellquote.Split(line)
	if err != nil {
		return nil, errors.New("a quote in the command is not closed, or it ends in a backslash")
	}
	for _, m := range shellOnly.FindAllStringSubmatch(line, -1) {
		if m[1] != "" {
			return nil, fmt.Errorf("no shell runs the command, so %s would do nothing; spell it out, quote it, or use sh -c '…'", m[1][len(m[1])-1:])
		}
	}
	return words, nil
}
