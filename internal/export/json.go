// Package export writes an archive's runs as JSON or CSV. It prints the cohorts
// and ranks that the runs have, so they are ranked first.
package export

import (
	"io"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// flushAt is how much is gathered before it is written.
const flushAt = 256 << 10

// JSON writes the format benchbook-export/1, with one run on each line.
func JSON(w io.Writer, archive *schema.Archive) error {
	t := append(make(text, 0, 2*flushAt), `{"format":"benchbook-export/1","runs":[`...)
	for i, r := range archive.Runs {
		t.line(i)
		t.run(r)
		if len(t) >= flushAt {
			if _, err := w.Write(t); err != nil {
				return err
			}
			t = t[:0]
		}
	}
	t = append(t, "\n],\"studies\":["...)
	for i, s := range archive.Studies {
		t.line(i)
		t.study(s)
	}
	t = append(t, "\n],\"files\":["...)
	for i, f := range archive.Files {
		t.line(i)
		t.file(f)
	}
	t = append(t, "\n],\"machines\":["...)
	for i, m := range archive.Machines {
		t.line(i)
		t.string("name", m.Name)
		t.details("spec", m.Spec)
		t.end('}')
	}
	_, err := w.Write(append(t, "\n]}\n"...))
	return err
}

func (t *text) study(s *schema.Study) {
	t.string("id", s.ID)
	t.string("url", layout.StudyURL(s.ID))
	t.string("title", s.Title)
	t.known("baseline", s.Baseline)
	t.raw("arms", "[")
	for _, arm := range s.Arms {
		t.raw("", "{")
		t.string("name", arm.Name)
		t.string("file", arm.File)
		t.metrics(arm.Metrics)
		t.gates(arm.Gates)
		t.details("details", arm.Details)
		t.end('}')
	}
	t.end(']')
	t.raw("claims", "[")
	for _, c := range s.Claims {
		t.raw("", "{")
		t.known("run", c.Run)
		t.known("against", c.Against)
		t.string("metric", c.Metric)
		t.string("stat", c.Stat)
		t.float("speedup", c.Speedup)
		if c.Value != 0 {
			t.float("value", c.Value)
			t.float("reference", c.Reference)
		}
		t.bool("headline", c.Headline)
		t.known("note", c.Note)
		t.source(c.Source)
		t.end('}')
	}
	t.end(']')
	t.details("details", s.Details)
	t.strings("notes", s.Notes)
	t.end('}')
}

func (t *text) file(f *schema.File) {
	t.string("file", f.Path)
	t.string("format", f.Format)
	t.int("runs", len(f.Runs))
	t.known("publisher", f.Credit.Publisher)
	t.known("source", f.Credit.Source)
	t.known("licence", f.Credit.Licence)
	t.bool("redacted", f.Redacted)
	t.details("definitions", f.Definitions)
	t.strings("notes", f.Notes)
	t.end('}')
}
