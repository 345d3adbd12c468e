package ingest

import (
	"bytes"
	"fmt"
	"image/png"
	"path"

	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// Limits of the theme's files. The footer is repeated in every page.
const (
	maxThemeBytes  = 512 << 10
	maxFooterBytes = 4 << 10
)

// readTheme reads the owner's style sheet, logo and footer. A file that is unfit
// is reported and left out.
func (l *loader) readTheme() (theme schema.Theme) {
	if info, err := l.stat(layout.Theme); err != nil || !info.IsDir() || l.config.Ignores(layout.Theme) {
		return theme
	}
	bare := l.inPlace() || layout.ResultsDir(l.fsys) == "."
	for _, entry := range l.list(layout.Theme) {
		switch file := path.Join(layout.Theme, entry.Name()); {
		case layout.Hidden(entry.Name()) || l.config.Ignores(file):
		case file == layout.Stylesheet:
			theme.Stylesheet = l.readAsset(file, maxThemeBytes)
		case file == layout.Footer:
			theme.Footer = l.readAsset(file, maxFooterBytes)
		case layout.InTheme(file) && theme.Logo.Path != "":
			l.report(meta.Unmatched(file, nil, "the site has one logo, and that is "+theme.Logo.Path))
		case layout.InTheme(file):
			theme.Logo = l.readAsset(file, maxThemeBytes)
		case !bare: // In a bare folder, any other file is read as a result.
			l.report(meta.Unmatched(file, nil, "the site takes only style.css, footer.md and logo.svg or logo.png from theme/"))
		}
	}
	return theme
}

// readAsset returns a file of the theme, or the zero Asset after reporting why not.
func (l *loader) readAsset(file string, limit int) schema.Asset {
	refuse := func(line int, message, remedy string) schema.Asset {
		l.report(meta.Unreadable(file, line, message, remedy))
		return schema.Asset{}
	}
	if info, err := l.stat(file); err == nil && info.Mode().IsRegular() && info.Size() > int64(limit) {
		return refuse(0, fmt.Sprintf("it is larger than the limit of %d KiB", limit>>10), "Make it smaller, or remove it.")
	}
	if file == layout.LogoPNG {
		data, err := l.readWhole(file, limit)
		if err != nil {
			l.report(unopened(file, err))
			return schema.Asset{}
		}
		if _, err := png.DecodeConfig(bytes.NewReader(data)); err != nil {
			return refuse(0, "it is not a PNG image", "Save the logo as PNG, or as SVG in logo.svg.")
		}
		return schema.Asset{Path: file, Data: string(data)}
	}
	text, ok := l.readMeta(file)
	if !ok {
		return schema.Asset{}
	}
	if file == layout.LogoSVG {
		if line, err := checkSVG(text); err != nil {
			return refuse(line, "the logo is not a plain SVG image: "+err.Error(), "Export it as plain SVG without scripts or links, or as logo.png.")
		}
	}
	return schema.Asset{Path: file, Data: string(text)}
}
