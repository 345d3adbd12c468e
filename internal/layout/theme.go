package layout

// The owner's additions to every page.
const (
	Theme      = "theme"
	Stylesheet = Theme + "/style.css"
	Footer     = Theme + "/footer.md"
	LogoSVG    = Theme + "/logo.svg"
	LogoPNG    = Theme + "/logo.png"
)

// InTheme reports whether a file of an archive is one of the theme's, and so no result.
func InTheme(file string) bool {
	return file == Stylesheet || file == Footer || file == LogoSVG || file == LogoPNG
}
