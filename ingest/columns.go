package ingest

import (
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// PlainColumn returns the field and the statistic that a table's header stands for without a map.
func PlainColumn(header string) (field, stat string, ok bool) { return table.PlainColumn(header) }

// A Node is a value of JSON, as maps read it.
type Node = tree.Node

// The kinds of Node that hold others.
const (
	Array  = tree.Array
	Object = tree.Object
)

// ReadJSON passes on the documents that loading finds in a text, which may be cut off. They are valid only during the call.
func ReadJSON(text []byte, read func(docs []*Node)) {
	stream := tree.ParseJSON(text)
	defer stream.Release()
	read(stream.Docs)
}
