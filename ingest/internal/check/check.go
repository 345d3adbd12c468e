// Package check validates trees against the embedded JSON Schemas, and words
// each violation with its place, the value found and what was expected.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

const scheme = "embedded:///"

// A Violation is one way in which a value breaks its schema.
type Violation struct {
	At      *tree.Node
	Message string
}

type validator struct {
	schema *jsonschema.Schema
	sieve  *sieve
}

// compiled maps a reference to a func() validator. A schema is compiled
// on first use, so that a command pays only for the formats that it meets.
var compiled sync.Map

// Validate checks a node against a schema such as "olir", or against a part of
// one such as "snapshot#/$defs/run". Nodes for which omit holds are left out;
// omit may be nil.
func Validate(n *tree.Node, ref string, omit func(*tree.Node) bool) []Violation {
	v := load(ref)
	rest, passed := v.sieve.residue(n, omit)
	if passed {
		return nil
	}
	err := v.schema.Validate(rest)
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return []Violation{{n, err.Error()}}
	}
	violations := leaves(nil, tree.NewIndex(n), failure)
	slices.SortFunc(violations, func(a, b Violation) int {
		return cmp.Or(a.At.Line()-b.At.Line(), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(violations)
}

func load(ref string) validator {
	entry, ok := compiled.Load(ref)
	if !ok {
		entry, _ = compiled.LoadOrStore(ref, sync.OnceValue(func() validator {
			s := compile(ref)
			return validator{s, newSieve(s, map[*jsonschema.Schema]*sieve{})}
		}))
	}
	return entry.(func() validator)()
}

// compile panics on a broken schema: they are embedded, and tests compile all.
func compile(ref string) *jsonschema.Schema {
	name, fragment, _ := strings.Cut(ref, "#")
	compiling.Lock()
	defer compiling.Unlock()
	return compiler().MustCompile(scheme + name + ".schema.json#" + fragment)
}

// compiling guards the compiler, which keeps each file that it has checked.
var compiling sync.Mutex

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

func leaves(out []Violation, root *tree.Index, e *jsonschema.ValidationError) []Violation {
	for _, cause := range e.Causes {
		out = leaves(out, root, cause)
	}
	if len(e.Causes) > 0 {
		return out
	}
	pointer, err := url.PathUnescape(e.InstanceLocation)
	if err != nil {
		pointer = e.InstanceLocation
	}
	at := cmp.Or(root.At(pointer), root.At(""))
	keyword := e.KeywordLocation[strings.LastIndexByte(e.KeywordLocation, '/')+1:]
	switch {
	case keyword == "additionalProperties" && strings.HasPrefix(e.Message, keyword):
		return append(out, unknownKeys(at, e.Message)...)
	case keyword == "required":
		names := strings.TrimPrefix(e.Message, "missing properties: ")
		return append(out, Violation{at, place(at) + " lacks the required " + strings.ReplaceAll(names, "'", `"`)})
	case strings.Contains(e.KeywordLocation, "/propertyNames/"):
		return append(out, Violation{at, fmt.Sprintf("the key %q is unknown; %s", plain.Shorten(at.Key(), 60), expectation(e.Message))})
	}
	return append(out, Violation{at, fmt.Sprintf("%s is %s; %s", place(at), found(at), expectation(e.Message))})
}

func unknownKeys(object *tree.Node, message string) []Violation {
	var out []Violation
	for _, kid := range object.Items() {
		if len(out) < 20 && strings.Contains(message, "'"+kid.Key()+"'") {
			out = append(out, Violation{kid, fmt.Sprintf("the key %q is unknown at %s", plain.Shorten(kid.Key(), 60), place(object))})
		}
	}
	if out == nil {
		out = []Violation{{object, place(object) + " has a key that is unknown"}}
	}
	return out
}

func place(n *tree.Node) string { return cmp.Or(plain.Shorten(n.Pointer(), 120), "the top level") }

func found(n *tree.Node) string {
	switch n.Kind() {
	case tree.String:
		return strconv.Quote(plain.Shorten(n.Text(), 60))
	case tree.Array:
		return "an array"
	case tree.Object:
		return "an object"
	}
	return cmp.Or(n.Text(), "null")
}

var restated = regexp.MustCompile(`,? but (got|found) .*$`)

// expectation rewords the validator's message as "expected …".
func expectation(message string) string {
	message = restated.ReplaceAllString(message, "")
	if _, format, ok := strings.Cut(message, " is not valid "); ok {
		return "expected a valid " + format
	}
	for _, start := range [][2]string{
		{"value must be ", ""}, {"must be >= ", "at least "}, {"must be <= ", "at most "}, {"must be > ", "more than "},
		{"expected integer", "a whole number"}, {"does not match ", "text of the "},
	} {
		if rest, ok := strings.CutPrefix(message, start[0]); ok {
			return "expected " + start[1] + rest
		}
	}
	return message
}
