package format

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/text"
)

// Arguments holds how a tool was called, by the lines since its last result.
// Names have underscores for hyphens, and no leading ones.
type Arguments struct {
	// Command is the whole command. It is nil where there are several, as any could be the result's.
	Command Command
	// Typed has the first value of each flag of the last command, however certain. Printed has what
	// the program said of its arguments, which outranks a command.
	Typed, Printed map[string]string
	// Headed marks a Markdown heading since the last command. The next then replaces those above it.
	Headed bool
}

// maxArguments bounds the arguments of one call.
const maxArguments = 500

var printedPair = regexp.MustCompile(`[( ]([a-z_]+)=(?:'([^']*)'|\[('[^\]]*')\]|([^\s,()\[]+))`)

// ReadCommand takes the flags from the current line and those that continue it.
// A mention of the program without flags is no command.
func (a *Arguments) ReadCommand(lines *text.Scanner, from int) {
	start, typed := *lines, map[string]string{}
	words := ReadCommand(lines, from)
	for flag, values := range words.Flags() {
		typed[strings.ReplaceAll(strings.TrimLeft(flag, "-"), "-", "_")] = strings.TrimRight(lo.FirstOrEmpty(values), "`;")
	}
	if len(typed) == 0 {
		return
	}
	if a.Command = nil; a.Typed == nil || a.Headed {
		if a.Command = ReadCommand(&start, 0); a.Command == nil {
			a.Command = words // The line is too long to be read from its start.
		}
	}
	a.Typed, a.Headed = typed, false
}

// ReadPrinted takes the name=value pairs that a Python program printed on a line.
func (a *Arguments) ReadPrinted(line string) {
	for _, m := range printedPair.FindAllStringSubmatch(line[:min(len(line), 1<<16)], maxArguments) {
		if len(a.Printed) < maxArguments {
			a.Note(m[1], m[2]+m[3]+m[4])
		}
	}
}

// Note records an argument that the program printed in other words.
func (a *Arguments) Note(name, value string) {
	if a.Printed == nil {
		a.Printed = map[string]string{}
	}
	a.Printed[name] = strings.TrimSpace(value)
}

// Value returns the first of these arguments that is certain, or "". A shell variable says nothing.
func (a *Arguments) Value(names ...string) string {
	for _, name := range names {
		value, ok := a.Printed[name]
		if !ok && a.Command != nil {
			value = a.Typed[name]
		}
		if value != "" && value != "None" && !strings.ContainsAny(value, "${}<>`%") {
			return value
		}
	}
	return ""
}

// Count is Value as a plain number, or nil.
func (a *Arguments) Count(names ...string) *tree.Node {
	if n, err := strconv.ParseUint(a.Value(names...), 10, 30); err == nil {
		return tree.NewNumber(float64(n), "", 0)
	}
	return nil
}

// CountOr is Count, with the default for a command that is known and has none of these flags.
func (a *Arguments) CountOr(fallback float64, names ...string) *tree.Node {
	if a.Command != nil && a.Count(names...) == nil && len(lo.PickByKeys(a.Typed, names)) == 0 {
		return tree.NewNumber(fallback, "", 0)
	}
	return a.Count(names...)
}
