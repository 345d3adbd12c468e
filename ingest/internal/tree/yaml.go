package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
)

var yamlPlace = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// ParseYAML parses one YAML document. An empty one is an empty object. Numbers
// keep their spelling, so the version 0.10 is not 0.1, and dates stay strings.
func ParseYAML(text []byte) (*Node, *Error) {
	var doc, second yaml.Node
	dec := yaml.NewDecoder(bytes.NewReader(text))
	if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
		return NewObject(1), nil
	} else if at := bytes.Index(text, []byte("\n\t")); err != nil && at >= 0 {
		return nil, &Error{Line: 2 + bytes.Count(text[:at], []byte("\n")),
			Cause: "not valid YAML: the line is indented with a tab; use spaces"}
	} else if err != nil {
		return nil, yamlError(err)
	}
	switch err := dec.Decode(&second); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, yamlError(err)
	case err == nil && second.Content[0].ShortTag() != "!!null":
		return nil, &Error{Line: second.Line, Cause: "a second YAML document starts here; keep one"}
	}
	if doc.Content[0].ShortTag() == "!!null" {
		return NewObject(1), nil
	}
	return new(converter).node(doc.Content[0], 0)
}

func yamlError(err error) *Error {
	m := yamlPlace.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(m[1]) // Some errors name none.
	return &Error{Line: max(line, 1), Cause: "not valid YAML: " + err.Error()[len(m[0]):]}
}

// converter counts the values that it has made, which aliases can multiply.
type converter struct{ values int }

func (c *converter) node(y *yaml.Node, depth int) (*Node, *Error) {
	if c.values++; c.values > limits.YAMLValues {
		return nil, &Error{Line: y.Line, Limit: true,
			Cause: "with its aliases expanded, the YAML passes the limit of " + plain.Count(limits.YAMLValues, "value")}
	}
	if depth >= limits.Nesting {
		return nil, &Error{Line: y.Line, Limit: true,
			Cause: fmt.Sprintf("values or aliases are nested deeper than the limit of %d", limits.Nesting)}
	}
	switch y.Kind {
	case yaml.AliasNode:
		return c.node(y.Alias, depth+1)
	case yaml.MappingNode:
		return c.mapping(y, depth)
	case yaml.SequenceNode:
		n := NewArray(y.Line)
		for _, item := range y.Content {
			kid, err := c.node(item, depth+1)
			if err != nil {
				return nil, err
			}
			n.Append(kid)
		}
		return n, nil
	}
	return scalar(y), nil
}

func (c *converter) mapping(y *yaml.Node, depth int) (*Node, *Error) {
	n, seen := NewObject(y.Line), map[string]bool{}
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		kid, err := c.node(y.Content[i+1], depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			return nil, &Error{Line: key.Line, Cause: "a key must be plain text"}
		case key.ShortTag() == "!!merge" && kid.Kind() == Array:
			merged = append(merged, kid.Items()...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, kid)
		case seen[key.Value]:
			return nil, &Error{Line: key.Line,
				Cause: fmt.Sprintf("duplicate key %q, so its value is ambiguous", plain.Shorten(key.Value, 60))}
		default:
			seen[key.Value], kid.line = true, int32(key.Line)
			n.Put(key.Value, kid)
		}
	}
	for _, from := range merged {
		if from.Kind() != Object {
			return nil, &Error{Line: from.Line(), Cause: "<< merges only mappings"}
		}
		for _, kid := range from.Items() {
			if !seen[kid.key] {
				seen[kid.key] = true
				n.Put(kid.key, kid)
			}
		}
	}
	return n, nil
}

func scalar(y *yaml.Node) *Node {
	switch y.ShortTag() {
	case "!!null":
		return NewNull(y.Line)
	case "!!bool":
		return NewBool(strings.EqualFold(y.Value, "true"), y.Line)
	case "!!int", "!!float":
		if v, err := strconv.ParseFloat(y.Value, 64); err == nil && !math.IsInf(v, 0) && !math.IsNaN(v) {
			return NewNumber(v, y.Value, y.Line)
		}
	}
	return NewString(y.Value, y.Line)
}
