package format

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Output is what a reader makes of one file.
type Output struct {
	// File takes the publisher's credit, caveats and definitions.
	File *schema.File
	// ID is the file's path below results/, which starts the ids of its runs.
	ID string
	// Form tells apart the ways in which one tool saves a result: "json", which
	// is the default, "csv", "markdown" or "console".
	Form string
	// Snapshot marks a file that lists everything known at one time, and whose
	// rows a later one carries over. SnapshotDate is that time.
	Snapshot     bool
	SnapshotDate string
	// TextHash is equal for files with equal content.
	TextHash uint64

	Drafts []*Draft
	// Study is set for a sweep or A/B file. Its ID, runs and the files of its
	// arms are filled in later.
	Study    *schema.Study
	Machines []schema.Machine
	Findings []schema.Finding

	// Entries has each entry of the file's map, with "" if it fits, and else the message of its finding.
	Entries map[*tree.Node]string

	// Exceeded names a limit that the file has passed. It is then refused whole.
	Exceeded string

	// validated counts the calls of Valid.
	validated int
	discarded discarded
	keys      map[string]int
	arms      map[string]*schema.Arm
}

// NewOutput returns the empty output for a file.
func NewOutput(path, id string) *Output {
	return &Output{File: &schema.File{Path: path}, ID: id, Form: "json"}
}

// Source returns the place of a node.
func (o *Output) Source(n *tree.Node) schema.Source {
	return schema.Source{File: o.File.Path, Format: o.File.Format, Pointer: n.Pointer(), Line: n.Line()}
}

// Numbered drafts the run of a row that has no id. Number counts all the rows
// of the file from 1, broken ones too, so that ids stay as they are.
func (o *Output) Numbered(number int, row *tree.Node) *Draft {
	return o.draft(strconv.Itoa(number), row)
}

// Named drafts the run of a row that has its own id. A second row with that id
// is reported, and gets "~2" after it.
func (o *Output) Named(key string, row *tree.Node) *Draft {
	if o.keys == nil {
		o.keys = map[string]int{}
	}
	unique := key
	for o.keys[unique] > 0 {
		o.keys[key]++
		unique = fmt.Sprintf("%s~%d", key, o.keys[key])
	}
	o.keys[unique] = 1
	d := o.draft(unique, row)
	d.OwnID = key
	return d
}

func (o *Output) draft(key string, row *tree.Node) *Draft {
	d := &Draft{From: o, Run: &schema.Run{
		ID: o.ID + "/" + key, Key: key, Source: o.Source(row),
		Status: schema.Complete, Workload: schema.Workload{Task: schema.TextGeneration},
	}}
	o.takeDiscarded(d)
	o.Drafts = append(o.Drafts, d)
	return d
}

// Rekey gives a run another key in its file.
func (d *Draft) Rekey(key string) { d.Key, d.ID = key, d.From.ID+"/"+key }

// Take adds what was read of a part of the file. The first part gives the file its format.
func (o *Output) Take(part *Output) {
	drafts, findings := append(o.Drafts, part.Drafts...), append(o.Findings, part.Findings...)
	if o.File.Format == "" {
		*o = *part
	} else {
		slices.SortStableFunc(drafts, func(a, b *Draft) int { return a.Source.Line - b.Source.Line })
	}
	o.Drafts, o.Findings = drafts, findings
	for _, d := range part.Drafts {
		d.From = o
	}
}

// Arm returns the arm of that name in the file's study, and starts either if
// it is new.
func (o *Output) Arm(name string) *schema.Arm {
	if o.Study == nil {
		o.Study = new(schema.Study)
	}
	if o.arms == nil {
		o.arms = map[string]*schema.Arm{}
	}
	if o.arms[name] == nil {
		o.arms[name] = &schema.Arm{Name: name, File: o.File.Path}
		o.Study.Arms = append(o.Study.Arms, o.arms[name])
	}
	return o.arms[name]
}

// TextSize returns the bytes of text that the runs hold. A string that several
// share counts for each, as it does in every page and export.
func (o *Output) TextSize() (size int64) {
	for _, d := range o.Drafts {
		size += int64(len(d.ID) + len(d.Study) + len(d.Arm))
		for _, field := range schema.FactFields() {
			size += int64(len(field.Fact(d.Run).Spelling))
		}
		for _, s := range d.Settings {
			size += int64(len(s.Value))
		}
		for i := range d.Details {
			size += int64(len(d.Details[i].Value))
		}
	}
	return size
}
