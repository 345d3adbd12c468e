package schema

// A Theme is what an archive's owner adds to every page. Each part is optional.
type Theme struct {
	Stylesheet, Logo Asset
	// Footer is Markdown.
	Footer Asset
}

// An Asset is a file of a Theme. Path is relative to the archive, and a copy in
// the site has the same. It is empty where there is no such file.
type Asset struct{ Path, Data string }
