package check

import (
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// A sieve spares the validator the values that plainly fit. Most of a result
// file is numbers with only a type and a range, and the validator spends a
// microsecond on each: it builds maps and paths, and compares big rationals. A
// sieve is made from the compiled schema, and can only let a value pass. All
// that it is not sure of goes to the validator, which alone rejects.
//
// A nil sieve stands for a schema that asserts nothing.
type sieve struct {
	// plain is false if the schema has a keyword that a sieve does not know.
	plain bool
	// kinds has a bit for each tree.Kind that the schema allows.
	kinds                  uint
	integer                bool
	atLeast, above, atMost float64

	required   []string
	properties map[string]*sieve
	patterns   []patterned
	// rest is for the members that neither of those two cover, and items for the
	// elements of an array.
	rest, items *sieve
}

type patterned struct {
	pattern *regexp.Regexp
	*sieve
}

var (
	kindsOf = map[string]tree.Kind{
		"null": tree.Null, "boolean": tree.Bool, "number": tree.Number, "integer": tree.Number,
		"string": tree.String, "array": tree.Array, "object": tree.Object,
	}
	sieved = []string{"Types", "Minimum", "ExclusiveMinimum", "Maximum", "Required", "Properties", "PatternProperties", "AdditionalProperties", "Items2020"}
)

func newSieve(s *jsonschema.Schema, made map[*jsonschema.Schema]*sieve) *sieve {
	if s == nil {
		return nil
	}
	if known := made[s]; known != nil {
		return known
	}
	if s.Ref != nil && assertsOnly(s, "Ref") {
		return newSieve(s.Ref, made)
	}
	v := &sieve{
		plain: assertsOnly(s, sieved...), required: s.Required, properties: map[string]*sieve{},
		integer: slices.Contains(s.Types, "integer") && !slices.Contains(s.Types, "number"),
		atLeast: bound(s.Minimum, -1), above: bound(s.ExclusiveMinimum, -1), atMost: bound(s.Maximum, 1),
	}
	made[s] = v
	for _, name := range s.Types {
		v.kinds |= 1 << kindsOf[name]
	}
	if s.Types == nil {
		v.kinds = math.MaxUint
	}
	for name, property := range s.Properties {
		v.properties[name] = newSieve(property, made)
	}
	for pattern, property := range s.PatternProperties {
		v.patterns = append(v.patterns, patterned{pattern, newSieve(property, made)})
	}
	switch rest := s.AdditionalProperties.(type) {
	case *jsonschema.Schema:
		v.rest = newSieve(rest, made)
	case bool:
		if !rest {
			v.rest = new(sieve)
		}
	}
	v.items = newSieve(s.Items2020, made)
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
func (v *sieve) passes(n *tree.Node, omit func(*tree.Node) bool) bool {
	if v == nil {
		return true
	}
	if !v.plain || v.kinds&(1<<n.Kind()) == 0 {
		return false
	}
	switch n.Kind() {
	case tree.Number:
		x := n.Num()
		return x >= v.atLeast && x > v.above && x <= v.atMost && (!v.integer || x == math.Trunc(x))
	case tree.Array:
		for _, item := range n.Items() {
			if (omit == nil || !omit(item)) && !v.items.passes(item, omit) {
				return false
			}
		}
	case tree.Object:
		if !v.hasRequired(n, omit) {
			return false
		}
		for _, member := range n.Items() {
			if !v.memberPasses(member, omit) {
				return false
			}
		}
	}
	return true
}

func (v *sieve) memberPasses(member *tree.Node, omit func(*tree.Node) bool) bool {
	if omit != nil && omit(member) {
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

// residue returns what the validator must see of a value, if anything: an object
// without the members that pass and are not required, and anything else whole.
func (v *sieve) residue(n *tree.Node, omit func(*tree.Node) bool) (rest any, passed bool) {
	if !v.plain || n.Kind() != tree.Object {
		return n.Plain(omit), false
	}
	doubtful := make([]*tree.Node, 0, 8)
	for _, member := range n.Items() {
		if !v.memberPasses(member, omit) {
			doubtful = append(doubtful, member)
		}
	}
	if len(doubtful) == 0 && v.kinds&(1<<tree.Object) != 0 && v.hasRequired(n, omit) {
		return nil, true
	}
	members := map[string]any{}
	for _, member := range doubtful {
		members[member.Key()] = member.Plain(omit)
	}
	for _, name := range v.required {
		if member := n.Get(name); member != nil && members[name] == nil && (omit == nil || !omit(member)) {
			members[name] = member.Plain(omit)
		}
	}
	return members, false
}

func (v *sieve) hasRequired(n *tree.Node, omit func(*tree.Node) bool) bool {
	for _, name := range v.required {
		if member := n.Get(name); member == nil || (omit != nil && omit(member)) {
			return false
		}
	}
	return true
}
