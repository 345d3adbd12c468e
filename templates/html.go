package templates

import (
	"bytes"
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"sync"
)

// A View is typed data that names the template which lays it out. In a template,
// {{show .Field}} renders the View in a field, or nothing if it is nil.
type View interface {
	// Template returns the path below html/, without ".html".
	Template() string
}

// Indentation is removed from templates. So is a line break between two tags or
// actions; one beside a word stays, and shows as a space.
var (
	indentation = regexp.MustCompile(`\n\s+`)
	tagBreaks   = strings.NewReplacer(">\n<", "><", ">\n{{", ">{{", "}}\n<", "}}<", "}}\n{{", "}}{{")
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

var parsed = sync.OnceValues(func() (*template.Template, error) {
	all := template.New("")
	all.Funcs(template.FuncMap{"show": func(v View) (template.HTML, error) {
		if v == nil {
			return "", nil
		}
		buf := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(buf)
		buf.Reset()
		err := render(all, buf, v)
		return template.HTML(buf.String()), err // A template's output.
	}})
	return all, fs.WalkDir(files, "html", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source := tagBreaks.Replace(indentation.ReplaceAllString(strings.TrimSpace(read(file)), "\n"))
		_, err = all.New(strings.TrimSuffix(strings.TrimPrefix(file, "html/"), ".html")).Parse(source)
		return err
	})
})

// A Sequence is a View that only puts others one after another. They are rendered straight
// into its place, which spares copying each.
type Sequence interface {
	View
	Views() []View
}

func render(all *template.Template, w io.Writer, v View) error {
	sequence, ok := v.(Sequence)
	if !ok {
		return all.ExecuteTemplate(w, v.Template(), v)
	}
	for _, part := range sequence.Views() {
		if err := render(all, w, part); err != nil {
			return err
		}
	}
	return nil
}

// Execute renders html/NAME.html.
func Execute(w io.Writer, name string, data any) error {
	all, err := parsed()
	if err != nil {
		return err
	}
	return all.ExecuteTemplate(w, name, data)
}
