package check

import (
	"cmp"
	"fmt"
	"math/big"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/secret"
)

// maxUnknownKeys bounds the violations for one object's unknown keys.
const maxUnknownKeys = 20

// leaves appends a violation for each innermost error. It goes by the keyword
// that failed and by its schema, and never parses the library's wording.
func leaves(out []Violation, root *tree.Index, e *jsonschema.ValidationError) []Violation {
	for _, cause := range e.Causes {
		out = leaves(out, root, cause)
	}
	if len(e.Causes) > 0 {
		return out
	}
	pointer, _ := url.PathUnescape(e.InstanceLocation) // The library has escaped it.
	at := cmp.Or(root.At(pointer), root.At(""))
	slash := strings.LastIndexByte(e.AbsoluteKeywordLocation, '/')
	location, keyword := e.AbsoluteKeywordLocation[:slash], e.AbsoluteKeywordLocation[slash+1:]
	switch keyword {
	case "additionalProperties":
		return append(out, unknownKeys(at, load(location).schema)...)
	case "required":
		missing := lo.Filter(load(location).schema.Required, func(key string, _ int) bool { return at.Get(key) == nil })
		return append(out, Violation{At: at, Message: place(at) + ` lacks the required "` + strings.Join(missing, `", "`) + `"`})
	}
	expected := e.Message
	if describe := expectations[keyword]; describe != nil {
		expected = "expected " + describe(load(location).schema)
	}
	if strings.Contains(e.KeywordLocation, "/propertyNames/") {
		return append(out, Violation{At: at, Message: fmt.Sprintf("the key %q is unknown; %s", plain.Shorten(at.Key(), 60), expected)})
	}
	v := Violation{At: at, Message: fmt.Sprintf("%s is %s; %s", place(at), found(at, e.KeywordLocation), expected)}
	if v.Range = keyword == "minimum" || keyword == "exclusiveMinimum" || keyword == "maximum"; v.Range {
		v.Count = slices.Contains(load(location).schema.Types, "integer")
	}
	return append(out, v)
}

// expectations words what a keyword asks for. Others keep the library's message.
var expectations = map[string]func(s *jsonschema.Schema) string{
	"type": func(s *jsonschema.Schema) string {
		return strings.Join(lo.ReplaceAll(s.Types, "integer", "a whole number"), " or ")
	},
	"format":           func(s *jsonschema.Schema) string { return "a valid '" + s.Format + "'" },
	"pattern":          func(s *jsonschema.Schema) string { return "text of the pattern '" + s.Pattern.String() + "'" },
	"maxProperties":    func(s *jsonschema.Schema) string { return "at most " + plain.Count(s.MaxProperties, "key") },
	"minimum":          func(s *jsonschema.Schema) string { return "at least " + decimal(s.Minimum) },
	"exclusiveMinimum": func(s *jsonschema.Schema) string { return "more than " + decimal(s.ExclusiveMinimum) },
	"maximum":          func(s *jsonschema.Schema) string { return "at most " + decimal(s.Maximum) },
}

func decimal(limit *big.Rat) string { return fmt.Sprint(bound(limit, 1)) }

func unknownKeys(object *tree.Node, s *jsonschema.Schema) []Violation {
	var out []Violation
	for _, kid := range object.Items() {
		known := s.Properties[kid.Key()] != nil
		for pattern := range s.PatternProperties {
			known = known || pattern.MatchString(kid.Key())
		}
		if !known && len(out) < maxUnknownKeys {
			out = append(out, Violation{At: kid, Message: fmt.Sprintf("the key %q is unknown at %s", plain.Shorten(kid.Key(), 60), place(object))})
		}
	}
	if out == nil {
		out = []Violation{{At: object, Message: place(object) + " has a key that is unknown"}}
	}
	return out
}

func place(n *tree.Node) string { return cmp.Or(plain.Shorten(n.Pointer(), 120), "the top level") }

// shortWord is the length in bytes of words that stand for no value, such as n/a and none.
const shortWord = 4

// found describes a value that failed the keyword at a location. As findings are published,
// it quotes text under a key that the schema does not name only if that may be a mistyped word of ours.
func found(n *tree.Node, location string) string {
	switch n.Kind() {
	case tree.String:
		text := n.Text()
		named := strings.Contains(location, "/properties/"+n.Key()+"/")
		if !named && len(text) > shortWord && (strings.HasSuffix(location, "/type") || secret.PrivateKey(n.Key()) || !secret.PlainName(text)) {
			return "text"
		}
		return strconv.Quote(plain.Shorten(text, 60))
	case tree.Array:
		return "an array"
	case tree.Object:
		return "an object"
	}
	return cmp.Or(n.Text(), "null")
}
