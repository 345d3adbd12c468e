package source

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/text"
)

// Transcript returns the console output within the strings of a JSON file. Its Reader is nil
// where that holds no result.
func Transcript(in *format.Input, detect Detector) Part {
	t := new(transcript)
	switch root := in.JSON().Root(); {
	case len(in.JSON().Errors) > 0:
	case root.Get("nbformat") != nil && root.Get("cells") != nil:
		for _, cell := range root.Get("cells").Items() {
			t.addCell(cell)
		}
	default:
		t.gather(in.JSON().Docs)
	}
	p := Part{Input: &format.Input{Text: t.text}, Mixed: true, Restore: t.restore}
	if t.text != nil {
		p.Reader = detect(p.Input)
	}
	return p
}

// A transcript is the console output that a script or a notebook saved inside
// the strings of a JSON file.
type transcript struct {
	text []byte
	// strings has the string that held each line.
	strings []*tree.Node
}

func (t *transcript) gather(nodes []*tree.Node) {
	for _, n := range nodes {
		if n.Kind() == tree.String && strings.Contains(n.Text(), "\n") {
			t.add(n, n.Text())
		}
		t.gather(n.Items())
	}
}

func (t *transcript) add(n *tree.Node, content string) {
	clean, problem := text.Clean([]byte(content))
	if problem != nil {
		return
	}
	clean = bytes.TrimSuffix(clean, []byte("\n"))
	t.text = append(append(t.text, clean...), '\n')
	t.strings = append(t.strings, slices.Repeat([]*tree.Node{n}, 1+bytes.Count(clean, []byte("\n")))...)
}

// addCell adds a notebook cell's source, which may hold the command, and its text
// outputs. A stream is saved in pieces that can end within a line.
func (t *transcript) addCell(cell *tree.Node) {
	type piece struct {
		at   *tree.Node
		text []byte
	}
	var pieces []*piece
	unended := map[string]*piece{}
	collect := func(stream string, lines *tree.Node) {
		for _, n := range append([]*tree.Node{lines}, lines.Items()...) {
			if n.Kind() != tree.String {
				continue
			}
			p := unended[stream]
			if p == nil {
				p = &piece{at: n}
				pieces = append(pieces, p)
			}
			if p.text, unended[stream] = append(p.text, n.Text()...), p; stream == "" || strings.HasSuffix(n.Text(), "\n") {
				delete(unended, stream)
			}
		}
	}
	collect("", cell.Get("source"))
	for _, output := range cell.Get("outputs").Items() {
		collect(output.Get("name").Text(), output.Get("text"))
		collect("", output.Get("data", "text/markdown"))
		collect("", output.Get("data", "text/plain"))
	}
	for _, p := range pieces {
		t.add(p.at, string(p.text))
	}
}

// stringAt returns the string that held a line of the transcript.
func (t *transcript) stringAt(line int) *tree.Node {
	return t.strings[lo.Clamp(line, 1, len(t.strings))-1]
}

// keepNumbers keeps run ids stable. The first release skipped strings without a line end,
// such as the last row of a notebook's cell, so such a row gets the key "last-N" and is
// not counted in the numbers of the later rows.
func (t *transcript) keepNumbers(out *format.Output) {
	skipped := 0
	for _, d := range out.Drafts {
		number, err := strconv.Atoi(d.Key)
		if err != nil {
			continue
		}
		if at := t.stringAt(d.Source.Line); strings.Contains(at.Text(), "\n") || out.Form != "markdown" {
			d.Rekey(strconv.Itoa(number - skipped))
		} else {
			skipped++
			d.Rekey("last-" + strconv.Itoa(skipped))
		}
	}
}

// place maps a line of the transcript to the line and pointer of the string that held it.
func (t *transcript) place(line *int, pointer *string) {
	n := t.stringAt(*line)
	*line, *pointer = n.Line(), n.Pointer()
}

// restore moves runs and findings from the transcript to the file.
func (t *transcript) restore(out *format.Output) bool {
	t.keepNumbers(out)
	for i := range out.Findings {
		t.place(&out.Findings[i].Line, &out.Findings[i].Pointer)
	}
	for _, d := range out.Drafts {
		movePlaces(d, t.place)
	}
	return true
}
