package check

import (
	"math"
	"math/big"
	"reflect"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// cheapen rewrites a compiled schema into one with the same meaning that
// validates faster. The library compares numbers as big rationals, which it
// parses from their printed form, and treats each $ref as a level of its own.
// Our numbers are float64 already, so an extension compares those, and a schema
// that is only a reference is replaced by its target.
func cheapen(root *jsonschema.Schema) *jsonschema.Schema {
	seen := map[*jsonschema.Schema]bool{}
	var visit func(*jsonschema.Schema) *jsonschema.Schema
	visit = func(s *jsonschema.Schema) *jsonschema.Schema {
		for s != nil && onlyRef(s) {
			s = s.Ref
		}
		if s == nil || seen[s] {
			return s
		}
		seen[s] = true
		useFloats(s)
		s.Ref, s.Items2020 = visit(s.Ref), visit(s.Items2020)
		for name, property := range s.Properties {
			s.Properties[name] = visit(property)
		}
		for pattern, property := range s.PatternProperties {
			s.PatternProperties[pattern] = visit(property)
		}
		if rest, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
			s.AdditionalProperties = visit(rest)
		}
		return s
	}
	return visit(root)
}

// onlyRef reports whether $ref is the schema's only assertion.
func onlyRef(s *jsonschema.Schema) bool {
	if s.Ref == nil {
		return false
	}
	fields := reflect.ValueOf(s).Elem()
	for field, value := range fields.Fields() {
		switch {
		case !field.IsExported(), field.Name == "Location", field.Name == "Draft", field.Name == "Ref":
		case value.Kind() == reflect.Int: // A limit that is not set is -1, but minContains is 1.
			if value.Int() != -1 && field.Name != "MinContains" {
				return false
			}
		case field.Name == "ContainsEval": // It qualifies Contains, and asserts nothing.
		case !value.IsZero():
			return false
		}
	}
	return true
}

// bounds holds a schema's assertions about numbers.
type bounds struct {
	integer                          bool
	atLeast, above, atMost, lessThan float64
}

func useFloats(s *jsonschema.Schema) {
	take := func(limit **big.Rat, otherwise float64) float64 {
		if *limit != nil {
			otherwise, _ = (*limit).Float64()
			*limit = nil
		}
		return otherwise
	}
	low, high := math.Inf(-1), math.Inf(1)
	b := bounds{
		atLeast: take(&s.Minimum, low), above: take(&s.ExclusiveMinimum, low),
		atMost: take(&s.Maximum, high), lessThan: take(&s.ExclusiveMaximum, high),
	}
	if i := slices.Index(s.Types, "integer"); i >= 0 && !slices.Contains(s.Types, "number") {
		s.Types[i], b.integer = "number", true
	}
	if b != (bounds{false, low, low, high, high}) {
		s.Extensions = map[string]jsonschema.ExtSchema{"bounds": &b}
	}
}

// Validate implements jsonschema.ExtSchema.
func (b *bounds) Validate(ctx jsonschema.ValidationContext, value any) error {
	switch v, ok := value.(float64); {
	case !ok:
	case b.integer && v != math.Trunc(v):
		return ctx.Error("type", "expected a whole number")
	case v < b.atLeast:
		return ctx.Error("minimum", "expected at least %v", b.atLeast)
	case v <= b.above:
		return ctx.Error("exclusiveMinimum", "expected more than %v", b.above)
	case v > b.atMost:
		return ctx.Error("maximum", "expected at most %v", b.atMost)
	case v >= b.lessThan:
		return ctx.Error("exclusiveMaximum", "expected less than %v", b.lessThan)
	}
	return nil
}
