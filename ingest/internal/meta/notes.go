package meta

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

var noteFolders = map[string]string{
	"hardware": "hardware", "machines": "hardware", "models": "model", "studies": "study", "runs": "run",
}

// ReadNote reads a Markdown note. Its page is the one that its front matter
// names, such as "model: Foo"; else the one that its path names, such as
// notes/models/foo.md; else the home page.
func ReadNote(file string, text []byte, archive *schema.Archive) (schema.PageNote, []schema.Finding) {
	note := schema.PageNote{Page: "home", File: file, Markdown: string(text)}
	var at *tree.Node
	if parts := strings.SplitN(file, "/", 3); len(parts) == 3 && noteFolders[parts[1]] != "" {
		note.Page, note.Subject = noteFolders[parts[1]], strings.TrimSuffix(parts[2], path.Ext(file))
	}
	if end := bytes.Index(text, []byte("\n---\n")); bytes.HasPrefix(text, []byte("---\n")) && end > 0 {
		front, err := tree.ParseYAML(text[:end])
		if err != nil {
			return note, []schema.Finding{{
				Rule: schema.RuleUnreadable, Level: schema.Error, File: file, Line: err.Line,
				Message: "the front matter is " + err.Cause, Remedy: "Correct it, or remove it.",
			}}
		}
		note.Markdown = string(text[end+len("\n---\n"):])
		if at = front.First("hardware", "model", "study", "run"); at != nil {
			note.Page, note.Subject = at.Key(), at.Text()
		}
	}
	if note.Page == "home" {
		return note, nil
	}
	subject, ok := findSubject(archive, note.Page, note.Subject)
	if !ok {
		return note, []schema.Finding{Unmatched(file, at, fmt.Sprintf("the note is for the %s %q, which fits no page or several", note.Page, note.Subject))}
	}
	note.Subject = subject
	return note, nil
}

// findSubject finds a name as it is, or else the only one with the same letters
// and digits, as a file's name cannot hold every character.
func findSubject(archive *schema.Archive, page, wanted string) (string, bool) {
	if page == "run" {
		run, err := archive.Find(wanted)
		if err != nil {
			return "", false
		}
		return run.ID, true
	}
	seen, folded := map[string]bool{"": true}, fold(wanted)
	var alike []string
	for _, r := range archive.Runs {
		name := r.Study
		switch page {
		case "hardware":
			name = r.Hardware.Value
		case "model":
			name = r.Model.Value
		}
		if name == wanted {
			return name, name != ""
		}
		if !seen[name] && (fold(name) == folded || (page == "study" && fold(strings.TrimSuffix(name, path.Ext(name))) == folded)) {
			alike = append(alike, name)
		}
		seen[name] = true
	}
	if len(alike) != 1 {
		return "", false
	}
	return alike[0], true
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
