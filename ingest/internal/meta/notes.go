package meta

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

var noteFolders = map[string]string{
	"hardware": "hardware", "machines": "hardware", "models": "model", "studies": "study", "runs": "run",
}

// PageOf returns the page that a note's path names, or "".
func PageOf(file string) (page, subject string) {
	parts := strings.SplitN(file, "/", 3)
	if len(parts) == 3 && noteFolders[parts[1]] != "" {
		return noteFolders[parts[1]], strings.TrimSuffix(parts[2], path.Ext(file))
	}
	if len(parts) == 2 && parts[1] == "home.md" {
		return "home", ""
	}
	return "", ""
}

// ReadNote reads a Markdown note. Its page is the one that its front matter
// names, such as "model: Foo"; else the one that its path names, such as
// notes/models/foo.md; else the home page. Within is its path in its own archive.
func ReadNote(file, within string, text []byte, subjects *Subjects) (schema.PageNote, []schema.Finding) {
	page, subject := PageOf(within)
	note := schema.PageNote{Page: cmp.Or(page, "home"), Subject: subject, File: file, Markdown: string(text)}
	var at *tree.Node
	if end := bytes.Index(text, []byte("\n---\n")); bytes.HasPrefix(text, []byte("---\n")) && end > 0 {
		front, err := tree.ParseYAML(text[:end])
		if err != nil {
			return note, []schema.Finding{Unreadable(file, err.Line, "the front matter is "+err.Cause, "Correct it, or remove it.")}
		}
		note.Markdown = string(text[end+len("\n---\n"):])
		if at = front.First("hardware", "model", "study", "run"); at != nil {
			note.Page, note.Subject = at.Key(), at.Text()
		}
	}
	if note.Page == "home" {
		return note, nil
	}
	subject, ok := subjects.find(note.Page, note.Subject)
	if !ok {
		return note, []schema.Finding{Unmatched(file, at,
			fmt.Sprintf("the note is for the %s %q, which fits no page or several", note.Page, note.Subject))}
	}
	note.Subject = subject
	return note, nil
}

// Subjects is what the notes of an archive can be about.
type Subjects struct {
	runs []*schema.Run
	// alike holds the names of pages by their kind and a folded spelling.
	alike map[[2]string][]string
	// ending holds the runs by the last part of their ids.
	ending map[string][]*schema.Run
}

// SubjectsOf indexes the pages of some runs. A guest's notes know its studies without the prefix
// of their ids, and its machines as they were before they were renamed.
func SubjectsOf(runs []*schema.Run, prefix string, renamed map[string]string) *Subjects {
	s := &Subjects{runs, map[[2]string][]string{}, lo.GroupBy(runs, func(r *schema.Run) string { return path.Base(r.ID) })}
	for _, r := range runs {
		s.add("hardware", r.Hardware.String(), r.Hardware.String())
		s.add("model", r.Model.String(), r.Model.String())
		for _, id := range []string{r.Study, strings.TrimPrefix(r.Study, prefix)} {
			s.add("study", r.Study, id)
			s.add("study", r.Study, strings.TrimSuffix(id, path.Ext(id)))
		}
	}
	for old, name := range renamed {
		s.add("hardware", name, old)
	}
	return s
}

// add lets notes name a page by that spelling.
func (s *Subjects) add(page, name, spelling string) {
	if key := [2]string{page, fold(spelling)}; name != "" && !slices.Contains(s.alike[key], name) {
		s.alike[key] = append(s.alike[key], name)
	}
}

// find finds a name as it is, or else the only one with the same letters and
// digits, as a file's name cannot hold every character.
func (s *Subjects) find(page, wanted string) (string, bool) {
	if page == "run" {
		among := schema.Archive{Runs: lo.ValueOr(s.ending, path.Base(wanted), s.runs)}
		run, err := among.Find(wanted)
		return lo.FromPtr(run).ID, err == nil
	}
	alike := s.alike[[2]string{page, fold(wanted)}]
	if len(alike) == 1 {
		return alike[0], true
	}
	return wanted, slices.Contains(alike, wanted)
}

var fold = names.Memo(grid.Letters)
