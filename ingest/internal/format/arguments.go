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
	typed   map[string][]string
	printed map[string]string
	// whole is the last command's line from its start.
	whole    Command
	commands int
	headed   bool
}

// maxArguments bounds the arguments of one call.
const maxArguments = 500

var printedPair = regexp.MustCompile(`[( ]([a-z_]+)=(?:'([^']*)'|\[('[^\]]*')\]|([^\s,()\[]+))`)

// ReadCommand takes the flags from the current line and those that continue it.
// A mention of the program without flags is no command.
func (a *Arguments) ReadCommand(lines *text.Scanner, from int) {
	start, typed := *lines, map[string][]string{}
	for flag, values := range ReadCommand(lines, from).Flags() {
		typed[strings.ReplaceAll(strings.TrimLeft(flag, "-"), "-", "_")] = values
	}
	if len(typed) == 0 {
		return
	}
	if a.headed {
		a.commands, a.headed = 0, false
	}
	a.whole, a.typed, a.commands = ReadCommand(&start, 0), typed, a.commands+1
}

// Command returns the whole command, if it is certain.
func (a *Arguments) Command() Command {
	if a.commands != 1 {
		return nil
	}
	return a.whole
}

// ReadHeading notes a Markdown heading. The next command then replaces those above it.
func (a *Arguments) ReadHeading(line string) {
	a.headed = a.headed || strings.HasPrefix(line, "##")
}

// ReadPrinted takes the name=value pairs that a Python program printed on a line.
// They outrank a command.
func (a *Arguments) ReadPrinted(line string) {
	for _, m := range printedPair.FindAllStringSubmatch(line[:min(len(line), 1<<16)], maxArguments) {
		if len(a.printed) < maxArguments {
			a.Note(m[1], m[2]+m[3]+m[4])
		}
	}
}

// Note records an argument that the program printed in other words.
func (a *Arguments) Note(name, value string) {
	if a.printed == nil {
		a.printed = map[string]string{}
	}
	a.printed[name] = strings.TrimSpace(value)
}

// ForgetPrinted drops what an earlier start of the program printed.
func (a *Arguments) ForgetPrinted() { a.printed = nil }

// Typed returns the value of the last command's flag, however certain.
func (a *Arguments) Typed(name string) string {
	return strings.TrimRight(lo.FirstOrEmpty(a.typed[name]), "`;")
}

// List returns all values of a flag such as --metadata, if they are certain.
func (a *Arguments) List(name string) []string {
	if printed, ok := a.printed[name]; ok {
		return ParseCommand(strings.ReplaceAll(printed, "', '", "' '"))
	}
	return a.TypedList(name)
}

// TypedList is List by the command alone, for a flag that the program prints in another form.
func (a *Arguments) TypedList(name string) []string {
	if a.commands == 1 {
		return a.typed[name]
	}
	return nil
}

// Distrust drops a flag of the command.
func (a *Arguments) Distrust(name string) { delete(a.typed, name) }

// Value returns the first of these arguments that is certain, or "". Of several
// commands any could be the result's, and a shell variable says nothing.
func (a *Arguments) Value(names ...string) string {
	for _, name := range names {
		value, ok := a.printed[name]
		if !ok && a.commands == 1 {
			value = a.Typed(name)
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
	if a.commands == 1 && a.Count(names...) == nil && len(lo.PickByKeys(a.typed, names)) == 0 {
		return tree.NewNumber(fallback, "", 0)
	}
	return a.Count(names...)
}
