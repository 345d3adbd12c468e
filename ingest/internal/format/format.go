// Package format is what a reader of one result format builds on. A reader
// recognises a file by its content, validates its rows, and drafts runs with
// the evidence that the audit needs. It sets each name's Spelling; names are
// normalised, and sidecars applied, after it.
package format

import "github.com/benchbook/benchbook/ingest/internal/tree"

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

// Sure is the detection score at which a reader accepts a file.
const Sure = 1.0

// An Adviser is a Reader that can explain why a similar file was not accepted.
type Adviser interface {
	// Accepts reports whether Detect is sure. It spares the search for a near miss,
	// with which an archive of console logs takes 25% more CPU time.
	Accepts(in *Input) bool
	Advise(in *Input) (line int, message, remedy string)
}

// A Document is the Reader of a format whose file is one JSON document.
type Document struct {
	Format string
	// Likeness scores the document as Detect does a file. It gets nil for a file that has none, or several.
	Likeness func(root *tree.Node) float64
	// Draft validates the document, and drafts its runs.
	Draft func(out *Output, root *tree.Node)
}

// Name implements Reader.
func (d *Document) Name() string { return d.Format }

// Detect implements Reader.
func (d *Document) Detect(in *Input) float64 { return d.Likeness(in.JSON().Root()) }

// Read implements Reader.
func (d *Document) Read(in *Input, out *Output) {
	d.Draft(out, in.JSON().Root())
	out.ReportJSON(in.JSON())
}
