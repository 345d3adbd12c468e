package pages

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"html/template"
	"strings"

	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/notes"
	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

// A frameKey is all that the frame of a page depends on, so most pages share one.
type frameKey struct {
	// Root leads to the top of the site. Current is the page's first folder, or
	// its own name.
	Root, Current string
}

// frameView is what the layout and the templates in frame/ show.
type frameView struct {
	frameKey
	Title string
	// Logo and Stylesheet are the paths of the owner's files, if any.
	Logo, Stylesheet string
	Studies, Feed    bool
	Contribute       bool
	Footer           ui.Block
}

func (frameView) Template() string { return "layout" }

// Hole stands for what each page has of its own. No escaped text can look like it.
func (frameView) Hole() ui.HTML { return "<hole>" }

func (b *Builder) frameView(key frameKey) (frameView, error) {
	theme := b.archive.Theme
	footer, err := b.markdown(theme.Footer.Data, theme.Footer.Path, func(target string) string { return key.Root + target })
	if errors.Is(err, notes.ErrTooLarge) {
		footer, err = ui.Paragraph(ui.Text(theme.Footer.Data)), nil
	}
	return frameView{
		frameKey: key, Title: ui.Label(b.title), Logo: theme.Logo.Path, Stylesheet: theme.Stylesheet.Path,
		Studies: len(b.studies) > 0, Feed: b.archive.Config.BaseURL != "", Footer: footer,
		Contribute: b.archive.Config.Repository.URL != "",
	}, err
}

// framed puts the layout around a page's part of the head, and its content.
func (p *page) framed(head ui.HTML, content ui.Block) ui.Block {
	current, _, _ := strings.Cut(strings.TrimSuffix(p.path, ".html"), "/")
	key := frameKey{p.root, current}
	cached, ok := p.frames.Load(key)
	if !ok {
		view, err := p.frameView(key)
		p.fail(cmp.Or(err, templates.Render(view, func(html []byte) error {
			cached = strings.SplitN(string(html), string(view.Hole()), 3)
			return nil
		})))
		if p.err != nil {
			return nil
		}
		p.frames.Store(key, cached)
	}
	frame := cached.([]string) // A template's output.
	return ui.Stack(templates.Markup(frame[0]), ui.Markup(head), templates.Markup(frame[1]), content, templates.Markup(frame[2]))
}

// notFoundView is 404.html. A host serves it at any depth, where no relative
// address holds, so its style and script are inline and allowed by their hashes.
type notFoundView struct {
	frameView
	Home, StyleHash, ScriptHash string
	Style                       template.CSS
	Script                      template.JS
}

func (notFoundView) Template() string { return "404" }

func (p *page) notFound() {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	frame, err := p.frameView(frameKey{})
	p.fail(err)
	style, script := templates.NotFoundStyle, templates.NotFoundScript // Our own embedded files.
	p.store(p.path, notFoundView{frame, p.absolute(homePath), hash(style), hash(script), template.CSS(style), template.JS(script)})
}

// themeFiles copies the owner's style sheet and logo into the site.
func (p *page) themeFiles() {
	for _, file := range []schema.Asset{p.archive.Theme.Stylesheet, p.archive.Theme.Logo} {
		if file.Path != "" {
			p.fail(p.write(file.Path, []byte(file.Data)))
		}
	}
}
