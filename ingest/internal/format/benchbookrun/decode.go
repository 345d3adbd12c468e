package benchbookrun

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/record"
)

// decode turns a valid row into the type that the runner wrote it from, so that
// the format's keys are spelled in one place.
func decode(row *tree.Node) (*record.Run, error) {
	run := new(record.Run)
	err := json.Unmarshal(appendJSON(nil, row), run)
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return nil, fmt.Errorf("%s%s is out of range", row.Pointer(), semantic.JSONPointer)
	}
	return run, err
}

func appendJSON(text []byte, n *tree.Node) []byte {
	switch n.Kind() {
	case tree.Number:
		return strconv.AppendFloat(text, n.Num(), 'f', -1, 64)
	case tree.Bool:
		return strconv.AppendBool(text, n.Is(true))
	case tree.String:
		text, _ = jsontext.AppendQuote(text, n.Text()) // Invalid UTF-8 is replaced.
		return text
	case tree.Array:
		return append(appendItems(append(text, '['), n), ']')
	case tree.Object:
		return append(appendItems(append(text, '{'), n), '}')
	default:
		return append(text, "null"...)
	}
}

func appendItems(text []byte, n *tree.Node) []byte {
	start := len(text)
	for _, item := range n.Items() {
		if item.Discarded() {
			continue
		}
		if len(text) > start {
			text = append(text, ',')
		}
		if n.Kind() == tree.Object {
			text, _ = jsontext.AppendQuote(text, item.Key()) // Invalid UTF-8 is replaced.
			text = append(text, ':')
		}
		text = appendJSON(text, item)
	}
	return text
}
