package pages

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"

	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

// notFound writes 404.html. A host serves it at any depth, where no relative
// address holds, so its style and script are inline and allowed by their hashes.
func (b *Builder) notFound(write Writer) error {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	f, err := b.renderFrame(frameKey{})
	if err != nil {
		return err
	}
	style, script := templates.NotFoundStyle, templates.NotFoundScript
	view := struct {
		frame
		Title, Home, StyleHash, ScriptHash string
		Style                              template.CSS
		Script                             template.JS
	}{f, ui.Label(b.title), b.absolute(homePath), hash(style), hash(script), template.CSS(style), template.JS(script)} // Our own embedded files.
	return templates.Render("404", view, func(html []byte) error { return write("404.html", html) })
}
