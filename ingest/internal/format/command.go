package format

import (
	"regexp"
	"slices"
	"strings"
)

// A Command is the words of a command line that a log echoes.
type Command []string

var commandWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)

// ParseCommand splits a line into words. Backslashes stay, as in Windows paths.
func ParseCommand(line string) Command { return commandWord.FindAllString(line, 1000) }

// Values returns what follows each of these flags, without quotes.
func (c Command) Values(flags ...string) (values []string) {
	for i, word := range c {
		flag, value, joined := strings.Cut(word, "=")
		if !slices.Contains(flags, flag) || (!joined && i+1 == len(c)) {
			continue
		}
		if !joined {
			value = c[i+1]
		}
		values = append(values, strings.Trim(value, `"'`))
	}
	return values
}

// Value returns the one value of a flag. It returns "" if there is none or a list
// of them, or if the shell had yet to expand it.
func (c Command) Value(flags ...string) string {
	if values := c.Values(flags...); len(values) == 1 && !strings.ContainsAny(values[0], ",$%*`") {
		return values[0]
	}
	return ""
}
