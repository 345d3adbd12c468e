package templates

import (
	"bytes"
	"html/template"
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

// A Sequence is a View that only puts others one after another.
type Sequence []View

// Markup is a View that is already escaped.
type Markup template.HTML

// Template implements View. A Sequence needs none.
func (Sequence) Template() string { return "" }

// Template implements View. Markup needs none.
func (Markup) Template() string { return "" }

// A Writer is a View that writes its own escaped HTML, such as a table's rows.
type Writer interface {
	WriteHTML(out *bytes.Buffer)
}

// Indentation is removed from templates. So is a line break between two tags or
// actions; one beside a word stays, and shows as a space.
var (
	indentation = regexp.MustCompile(`\n\s+`)
	tagBreaks   = strings.NewReplacer(">\n<", "><", ">\n{{", ">{{", "}}\n<", "}}<", "}}\n{{", "}}{{")
)

// A renderer is the parsed templates with the buffer that they write to. Show
// writes there too, so nested views are not copied from level to level.
type renderer struct {
	set *template.Template
	err error
	out bytes.Buffer
}

// renderers has one for each goroutine that is rendering.
var renderers = sync.Pool{New: func() any { return newRenderer() }}

func newRenderer() *renderer {
	r := new(renderer)
	r.set = template.New("").Funcs(template.FuncMap{"show": func(v View) (template.HTML, error) { return "", r.show(v) }})
	r.err = fs.WalkDir(files, "html", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source := tagBreaks.Replace(indentation.ReplaceAllString(strings.TrimSpace(read(file)), "\n"))
		_, err = r.set.New(strings.TrimSuffix(strings.TrimPrefix(file, "html/"), ".html")).Parse(source)
		return err
	})
	return r
}

func (r *renderer) show(v View) error {
	switch v := v.(type) {
	case nil:
	case Markup:
		r.out.WriteString(string(v))
	case Sequence:
		for _, part := range v {
			if err := r.show(part); err != nil {
				return err
			}
		}
	case Writer:
		v.WriteHTML(&r.out)
	default:
		return r.set.ExecuteTemplate(&r.out, v.Template(), v)
	}
	return nil
}

// Render renders a view, and passes the result to use, which must not keep it.
func Render(v View, use func(html []byte) error) error {
	r := renderers.Get().(*renderer)
	defer renderers.Put(r)
	if r.err != nil {
		return r.err
	}
	r.out.Reset()
	if err := r.show(v); err != nil {
		return err
	}
	return use(r.out.Bytes())
}
