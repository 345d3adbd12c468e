package pages

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"

	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

// notFound writes 404.html. A host serves it at any depth, where no relative
// address holds, so its style and script are inline and allowed by their hashes.
func (b *Book) notFound(buf *bytes.Buffer, write Writer) error {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	style, script := templates.NotFoundStyle, templates.NotFoundScript
	view := struct {
		Title, Home, Policy string
		Style, Script       ui.HTML
	}{
		ui.Label(b.title), b.absolute(homePath),
		"default-src 'none';img-src 'self' data:;style-src " + hash(style) + ";script-src " + hash(script),
		// As whole elements: html/template would strip their comments, and so change their hashes.
		ui.HTML("<style>" + style + "</style>"), ui.HTML("<script>" + script + "</script>"), // Our own embedded files.
	}
	buf.Reset()
	if err := templates.Execute(buf, "404", view); err != nil {
		return err
	}
	return write("404.html", buf.Bytes())
}
