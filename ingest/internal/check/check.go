// Package check validates trees against the embedded JSON Schemas, and words
// each violation with its place, the value found and what was expected.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

const scheme = "embedded:///"

// A Violation is one way in which a value breaks its schema.
type Violation struct {
	At      *tree.Node
	Message string
	// Range marks a number of the right type that is out of range, and Count one
	// that must also be whole.
	Range, Count bool
}

// compiled maps each reference to its prefilter. A schema is compiled on first use, so that a
// command pays only for the formats that it meets. The lock guards the compiler.
var (
	compiled  sync.Map
	compiling sync.Mutex
)

// Validate checks a node against a schema such as "olir", or against a part of
// one such as "snapshot#/$defs/run". Nodes for which omit holds are left out;
// omit may be nil.
func Validate(n *tree.Node, ref string, omit func(*tree.Node) bool) []Violation {
	if omit == nil {
		omit = func(*tree.Node) bool { return false }
	}
	v := load(ref)
	if v.passes(n, omit) {
		return nil
	}
	err := v.schema.Validate(v.unsure(n, omit))
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return []Violation{{At: n, Message: err.Error()}}
	}
	violations := leaves(nil, tree.NewIndex(n), failure)
	slices.SortFunc(violations, func(a, b Violation) int {
		return cmp.Or(a.At.Line()-b.At.Line(), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(violations)
}

// load takes a reference as Validate does, or a schema's URL. It panics on a broken schema: they are
// embedded, and tests compile all.
func load(ref string) *prefilter {
	if v, ok := compiled.Load(ref); ok {
		return v.(*prefilter)
	}
	compiling.Lock()
	defer compiling.Unlock()
	location := ref
	if name, fragment, _ := strings.Cut(ref, "#"); !strings.HasPrefix(ref, scheme) {
		location = scheme + name + ".schema.json#" + fragment
	}
	v := newPrefilter(compiler().MustCompile(location), map[*jsonschema.Schema]*prefilter{})
	compiled.Store(ref, v)
	return v
}

var compiler = sync.OnceValue(func() *jsonschema.Compiler {
	c := jsonschema.NewCompiler()
	c.AssertFormat = true
	c.Formats["date-time"] = isDateTime
	c.LoadURL = func(address string) (io.ReadCloser, error) {
		if name, ok := strings.CutPrefix(address, scheme); ok {
			return schema.JSONSchemas().Open(name)
		}
		return nil, fmt.Errorf("only embedded schemas are loaded, not %s", address)
	}
	return c
})

// isDateTime also takes a space for the T, and an offset without its colon.
func isDateTime(v any) bool {
	s, ok := v.(string)
	if n := len(s); n > 20 && (s[n-5] == '+' || s[n-5] == '-') && s[n-3] != ':' {
		s = s[:n-2] + ":" + s[n-2:]
	}
	return !ok || jsonschema.Formats["date-time"](strings.Replace(s, " ", "T", 1))
}
