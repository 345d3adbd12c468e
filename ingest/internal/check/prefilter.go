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

// A prefilter accepts the values that clearly fit a type and a range, which is
// most of a result file, so that the validator need not see them. It is made from
// the compiled schema and never rejects: whatever else goes to the validator.
// Without it, validating real archives of JSON results takes 30% more CPU time.
//
// A nil prefilter stands for a schema that asserts nothing.
type prefilter struct {
	// simple is false if the schema has a keyword that a prefilter does not know.
	simple bool
	// kinds has a bit for each tree.Kind that the schema allows.
	kinds                  uint
	integer                bool
	atLeast, above, atMost float64

	required   []string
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
	supported = []string{"Types", "Minimum", "ExclusiveMinimum", "Maximum", "Required", "Properties", "PatternProperties", "AdditionalProperties", "Items2020"}
)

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
		simple: assertsOnly(s, supported...), required: s.Required, properties: map[string]*prefilter{},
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
			v.rest = new(prefilter)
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
	if !v.simple || v.kinds&(1<<n.Kind()) == 0 {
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

func (v *prefilter) memberPasses(member *tree.Node, omit func(*tree.Node) bool) bool {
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

// remainder returns what the validator must see of a value, if anything: an object
// without the members that pass and are not required, and anything else whole.
func (v *prefilter) remainder(n *tree.Node, omit func(*tree.Node) bool) (rest any, passed bool) {
	if !v.simple || n.Kind() != tree.Object {
		return n.Plain(omit), false
	}
	unsure := make([]*tree.Node, 0, 8)
	for _, member := range n.Items() {
		if !v.memberPasses(member, omit) {
			unsure = append(unsure, member)
		}
	}
	if len(unsure) == 0 && v.kinds&(1<<tree.Object) != 0 && v.hasRequired(n, omit) {
		return nil, true
	}
	members := map[string]any{}
	for _, member := range unsure {
		members[member.Key()] = member.Plain(omit)
	}
	for _, name := range v.required {
		if member := n.Get(name); member != nil && members[name] == nil && (omit == nil || !omit(member)) {
			members[name] = member.Plain(omit)
		}
	}
	return members, false
}

func (v *prefilter) hasRequired(n *tree.Node, omit func(*tree.Node) bool) bool {
	for _, name := range v.required {
		if member := n.Get(name); member == nil || (omit != nil && omit(member)) {
			return false
		}
	}
	return true
}
