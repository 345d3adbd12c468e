package check

import (
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// A prefilter accepts the values that clearly fit a type and a range, which is
// most of a result file, so that the validator need not see them. It is made from
// the compiled schema and never rejects: the validator sees all that does not pass.
// Without it, validating real archives of JSON results takes 30% more CPU time.
//
// A nil prefilter stands for a schema that asserts nothing.
type prefilter struct {
	schema *jsonschema.Schema
	// simple is false if the schema has a keyword that only the validator knows.
	simple bool
	// kinds has a bit for each tree.Kind that the schema allows.
	kinds                  uint
	integer                bool
	atLeast, above, atMost float64

	properties map[string]*prefilter
	patterns   []patterned
	// rest is for the members that neither of those two cover, and items for the
	// elements of an array.
	rest, items *prefilter
}

type patterned struct {
	pattern *regexp.Regexp
	*prefilter
}

var (
	kindsOf = map[string]tree.Kind{
		"null": tree.Null, "boolean": tree.Bool, "number": tree.Number, "integer": tree.Number,
		"string": tree.String, "array": tree.Array, "object": tree.Object,
	}
	supported = []string{
		"Types", "Minimum", "ExclusiveMinimum", "Maximum",
		"Enum", "MinLength", "Required", "Properties", "PatternProperties", "AdditionalProperties", "Items2020",
	}
)

// newPrefilter notes each schema in made, as one may refer to itself.
func newPrefilter(s *jsonschema.Schema, made map[*jsonschema.Schema]*prefilter) *prefilter {
	if s == nil {
		return nil
	}
	if known := made[s]; known != nil {
		return known
	}
	if s.Ref != nil && assertsOnly(s, "Ref") {
		return newPrefilter(s.Ref, made)
	}
	v := &prefilter{
		simple: assertsOnly(s, supported...), schema: s, properties: map[string]*prefilter{},
		integer: slices.Contains(s.Types, "integer") && !slices.Contains(s.Types, "number"),
		atLeast: bound(s.Minimum, -1), above: bound(s.ExclusiveMinimum, -1), atMost: bound(s.Maximum, 1),
	}
	made[s] = v
	for name, kind := range kindsOf {
		if s.Types == nil || slices.Contains(s.Types, name) {
			v.kinds |= 1 << kind
		}
	}
	for name, property := range s.Properties {
		v.properties[name] = newPrefilter(property, made)
	}
	for pattern, property := range s.PatternProperties {
		v.patterns = append(v.patterns, patterned{pattern, newPrefilter(property, made)})
	}
	switch rest := s.AdditionalProperties.(type) {
	case *jsonschema.Schema:
		v.rest = newPrefilter(rest, made)
	case bool:
		if !rest {
			v.rest = &prefilter{simple: true} // It allows no kind.
		}
	}
	v.items = newPrefilter(s.Items2020, made)
	return v
}

func bound(limit *big.Rat, sign int) float64 {
	if limit == nil {
		return math.Inf(sign)
	}
	v, _ := limit.Float64()
	return v
}

// assertsOnly reports whether no field of a schema is set but these.
func assertsOnly(s *jsonschema.Schema, names ...string) bool {
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		switch {
		case !field.IsExported(), field.Name == "Location", field.Name == "Draft", slices.Contains(names, field.Name):
		case field.Name == "MinContains", field.Name == "ContainsEval": // They only qualify Contains.
		case value.Kind() == reflect.Int:
			if value.Int() != -1 {
				return false
			}
		case !value.IsZero():
			return false
		}
	}
	return true
}

// passes reports whether a value certainly fits.
func (v *prefilter) passes(n *tree.Node, omit func(*tree.Node) bool) bool {
	if v == nil {
		return true
	}
	if !v.simple {
		return v.schema.Validate(n.Plain(omit)) == nil
	}
	if v.kinds&(1<<n.Kind()) == 0 || v.schema.Enum != nil && (n.Kind() != tree.String || !slices.Contains(v.schema.Enum, any(n.Text()))) {
		return false
	}
	switch n.Kind() {
	case tree.String:
		return v.schema.MinLength <= 0 || utf8.RuneCountInString(n.Text()) >= v.schema.MinLength
	case tree.Number:
		x := n.Num()
		return x >= v.atLeast && x > v.above && x <= v.atMost && (!v.integer || x == math.Trunc(x))
	case tree.Array:
		for _, item := range n.Items() {
			if !omit(item) && !v.items.passes(item, omit) {
				return false
			}
		}
	case tree.Object:
		for _, name := range v.schema.Required {
			if member := n.Get(name); member == nil || omit(member) {
				return false
			}
		}
		for _, member := range n.Items() {
			if !v.memberPasses(member, omit) {
				return false
			}
		}
	}
	return true
}

func (v *prefilter) memberPasses(member *tree.Node, omit func(*tree.Node) bool) bool {
	if omit(member) {
		return true
	}
	property, covered := v.properties[member.Key()]
	for _, p := range v.patterns {
		if p.pattern.MatchString(member.Key()) {
			if covered = true; !p.passes(member, omit) {
				return false
			}
		}
	}
	if !covered {
		property = v.rest
	}
	return property.passes(member, omit)
}

// unsure returns what the validator must see of a value that does not pass. An object's
// sound members are left out unless they are required, as they may hold millions of numbers.
func (v *prefilter) unsure(n *tree.Node, omit func(*tree.Node) bool) any {
	return n.Plain(func(kid *tree.Node) bool {
		optional := v.simple && kid.Parent() == n && n.Kind() == tree.Object && !slices.Contains(v.schema.Required, kid.Key())
		return omit(kid) || optional && v.memberPasses(kid, omit)
	})
}
