package plain

import (
	"errors"
	"fmt"
	"strings"
)

// ShellSplit splits a command at white space, with the quotes and backslashes of
// a POSIX shell. It expands nothing, so it refuses what only a shell would act on.
func ShellSplit(line string) ([]string, error) {
	var all []string
	var word strings.Builder
	var quote byte
	inWord := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case c == '\\' && i+1 < len(line) && (quote == 0 || quote == '"' && strings.IndexByte("\"\\$`\n", line[i+1]) >= 0):
			if i++; line[i] != '\n' {
				word.WriteByte(line[i])
				inWord = true
			}
		case quote != 0:
			word.WriteByte(c)
		case c == '"' || c == '\'':
			quote, inWord = c, true
		case strings.IndexByte(" \t\r\n", c) >= 0:
			if inWord {
				all, inWord = append(all, word.String()), false
				word.Reset()
			}
		case strings.IndexByte("|&;<>$`", c) >= 0 || c == '~' && !inWord:
			return nil, fmt.Errorf("no shell runs the command, so %c would do nothing; spell it out, quote it, or use sh -c '…'", c)
		default:
			word.WriteByte(c)
			inWord = true
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote in the command is not closed")
	}
	if inWord {
		all = append(all, word.String())
	}
	return all, nil
}
