package format

import (
	"bytes"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// Input is one file.
type Input struct {
	// Text is the unpacked file as clean UTF-8, with its line numbers and with
	// credentials blanked.
	Text []byte
	Map

	stream *tree.Stream
	// blocks were found last, by their phrases.
	blocks  []*Result
	phrases []string
}

// A Map says how to read a file of the owner's own layout. It has the keys of the file's
// sidecar, rules or folders, each nil where none states it.
type Map struct {
	// Name tells maps apart; see schema.Metric.Map.
	Name                             string
	RowsAt, EachRow, Columns, Tables *tree.Node
	// States reports whether the owner states a field for the file. It may be nil.
	States func(field schema.Field) bool
	// Shipped marks the map of a format, which may name keys that a file lacks.
	Shipped bool
}

// JSON returns the JSON in the text. It is parsed once for all readers.
func (in *Input) JSON() *tree.Stream {
	if in.stream == nil {
		in.stream = tree.ParseJSON(in.Text)
	}
	return in.stream
}

// Likeness returns the share of the keys that an object has.
func Likeness(object *tree.Node, keys ...string) float64 {
	found := 0
	for _, key := range keys {
		if object.Get(key) != nil {
			found++
		}
	}
	return float64(found) / float64(len(keys))
}

// Prose reports whether the file has text outside JSON, where a table or a
// console block could be.
func (in *Input) Prose() bool { return in.JSON().Prose }

// Mentions reports whether the file is prose that has a lower-case word.
func (in *Input) Mentions(word string) bool { return in.Prose() && text.Contains(in.Text, word) }

// HasTable reports whether the file holds a table of a tool's shape.
func (in *Input) HasTable(shape grid.Shape) bool {
	return in.Mentions(shape.Hint) && grid.Has(in.Text, shape)
}

// Best returns the highest likeness among the file's JSON rows, or 0 for a nil likeness.
func (in *Input) Best(likeness func(row *tree.Node) float64) (best float64) {
	for row := range in.JSON().All() {
		if likeness == nil || best >= Sure {
			break
		}
		best = max(best, likeness(row))
	}
	return best
}

// Rows returns the JSON rows that are a format's, or broken. It leaves out what
// has little likeness and stands on its own, such as a log's JSON lines.
func (in *Input) Rows(likeness func(row *tree.Node) float64) []*tree.Node {
	if in.Best(likeness) < Sure {
		return nil
	}
	var rows []*tree.Node
	for _, doc := range in.JSON().Docs {
		switch {
		case doc.Kind() != tree.Array && (doc.Kind() == tree.Null || likeness(doc) > 0.4):
			rows = append(rows, doc)
		case doc.Kind() == tree.Array:
			rows = append(rows, doc.Items()...)
		}
	}
	return rows
}

// Marked returns Sure for an object with all the keys, and else the share that
// it has of them, scaled down.
func Marked(object *tree.Node, keys ...string) float64 {
	if share := Likeness(object, keys...); share < 1 {
		return 0.9 * share
	}
	return Sure
}

// Prints reports whether the file is prose that has a phrase exactly as a program
// prints it. It is many times faster than Mentions.
func (in *Input) Prints(phrase string) bool {
	return in.Prose() && bytes.Contains(in.Text, []byte(phrase))
}
