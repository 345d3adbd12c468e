// Package format is what a reader of one result format builds on. A reader
// recognises a file by its content, validates its rows, and drafts runs with
// the evidence that the audit needs. It sets each name's Spelling; names are
// normalised, and sidecars applied, after it.
package format

import (
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// A Reader reads one format.
type Reader interface {
	// Name is the format's name, and that of its JSON Schema.
	Name() string
	// Detect says how much the input looks like this format, from 0 to Sure. A
	// file goes to the first reader that is sure. If none is, the highest
	// likeness names the nearest format.
	Detect(in *Input) float64
	Read(in *Input, out *Output)
}

// Sure is the likeness of a file that a reader takes.
const Sure = 1.0

// Input is one file.
type Input struct {
	// Raw is the file after gunzip. Text is clean UTF-8 with the same line
	// numbers and with credentials blanked, and is nil for a binary file.
	Raw, Text []byte
	// Columns is the `columns` map of the file's sidecar or folder, or nil.
	Columns *tree.Node

	stream *tree.Stream
}

// JSON returns the JSON in the text. It is parsed once for all readers.
func (in *Input) JSON() *tree.Stream {
	if in.stream == nil {
		in.stream = tree.ParseJSON(in.Text)
	}
	return in.stream
}

// Release ends the use of the input, and of every node that was read from it.
func (in *Input) Release() {
	if in.stream != nil {
		in.stream.Release()
	}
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
