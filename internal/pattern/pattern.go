// Package pattern compiles regular expressions on first use, so that a command
// pays at start-up for none of the formats that it does not meet.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that returns the compiled expression.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
