package ingest

import (
	"bytes"
	"sort"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// A transcript is the console output that a script or a notebook saved inside
// the strings of a JSON file.
type transcript struct {
	text []byte
	// starts holds the line of text at which each string begins, and nodes the strings.
	starts []int
	nodes  []*tree.Node
	lines  int
}

func transcriptOf(s *tree.Stream) *transcript {
	t := new(transcript)
	for _, doc := range s.Docs {
		t.gather(doc)
	}
	return t
}

func (t *transcript) gather(n *tree.Node) {
	if n.Kind() == tree.String && strings.Contains(n.Text(), "\n") {
		clean, problem := text.Clean([]byte(n.Text()))
		if problem != nil {
			return
		}
		t.starts, t.nodes = append(t.starts, t.lines+1), append(t.nodes, n)
		t.text = append(append(t.text, bytes.TrimSuffix(clean, []byte("\n"))...), '\n')
		t.lines += 1 + bytes.Count(bytes.TrimSuffix(clean, []byte("\n")), []byte("\n"))
	}
	for _, kid := range n.Items() {
		t.gather(kid)
	}
}

// place maps a line of the transcript to the line and pointer of the string that held it.
func (t *transcript) place(line *int, pointer *string) {
	n := t.nodes[max(0, sort.SearchInts(t.starts, *line+1)-1)]
	*line, *pointer = n.Line(), n.Pointer()
}

// relocate rewrites the positions of runs and findings from the transcript to the file.
func (t *transcript) relocate(out *format.Output, firstFinding int) {
	for i := range out.Findings[firstFinding:] {
		f := &out.Findings[firstFinding+i]
		t.place(&f.Line, &f.Pointer)
	}
	for _, d := range out.Drafts {
		t.place(&d.Source.Line, &d.Source.Pointer)
		for i := range d.Metrics {
			t.place(&d.Metrics[i].Line, &d.Metrics[i].Pointer)
		}
		for i := range d.Mismatches {
			t.place(&d.Mismatches[i].Line, &d.Mismatches[i].Pointer)
		}
		for i := range d.Details {
			d.Details[i].Pointer = d.Source.Pointer
		}
	}
}
