package pages

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/xml"
	"slices"
	"strconv"
	"time"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

const (
	feedPath    = "feed.xml"
	feedEntries = 50
	// sitemapURLs is the protocol's limit for one file.
	sitemapURLs = 50_000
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

func writeXML[T any](buf *bytes.Buffer, write Writer, path string, document T) error {
	buf.Reset()
	buf.WriteString(xml.Header)
	if err := xml.NewEncoder(buf).Encode(document); err != nil {
		return err
	}
	return write(path, buf.Bytes())
}

type location struct {
	Loc string `xml:"loc"`
}

type urlSet struct {
	XMLName xml.Name   `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
	URLs    []location `xml:"url"`
}

type sitemapIndex struct {
	XMLName xml.Name   `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 sitemapindex"`
	Parts   []location `xml:"sitemap"`
}

// sitemap lists the main pages, in several files if there are too many for one.
func (b *Book) sitemap(paths []string, buf *bytes.Buffer, write Writer) error {
	all := make([]location, len(paths))
	for i, path := range paths {
		all[i] = location{b.absolute(path)}
	}
	if len(all) <= sitemapURLs {
		return writeXML(buf, write, "sitemap.xml", urlSet{URLs: all})
	}
	var index sitemapIndex
	for part := range slices.Chunk(all, sitemapURLs) {
		name := "sitemap-" + strconv.Itoa(len(index.Parts)+1) + ".xml"
		index.Parts = append(index.Parts, location{b.absolute(name)})
		if err := writeXML(buf, write, name, urlSet{URLs: part}); err != nil {
			return err
		}
	}
	return writeXML(buf, write, "sitemap.xml", index)
}

type atomLink struct {
	Rel  string `xml:"rel,attr,omitempty"`
	Href string `xml:"href,attr"`
}

type atomItem struct {
	ID      string     `xml:"id"`
	Title   string     `xml:"title"`
	Updated string     `xml:"updated"`
	Links   []atomLink `xml:"link"`
	Summary string     `xml:"summary,omitempty"`
}

type atomFeed struct {
	XMLName xml.Name `xml:"http://www.w3.org/2005/Atom feed"`
	atomItem
	Author  string     `xml:"author>name"`
	Entries []atomItem `xml:"entry"`
}

// feed lists the newest runs. One without a date has no place in it, as the
// site depends on no clock.
func (b *Book) feed(buf *bytes.Buffer, write Writer) error {
	type dated struct {
		*schema.Run
		at time.Time
	}
	var runs []dated
	for _, r := range slices.Backward(b.archive.Runs) {
		if at := compare.Instant(r); !at.IsZero() && r.DuplicateOf == "" {
			runs = append(runs, dated{r, at})
		}
	}
	slices.SortStableFunc(runs, func(x, y dated) int { return y.at.Compare(x.at) })
	feed := atomFeed{Author: ui.Label(b.title), atomItem: atomItem{
		ID: b.absolute(feedPath), Title: ui.Label(b.title), Updated: time.Unix(0, 0).UTC().Format(time.RFC3339),
		Links: []atomLink{{"self", b.absolute(feedPath)}, {"", b.absolute(homePath)}},
	}}
	for _, r := range first(runs, feedEntries) {
		address := b.absolute(b.runs[r.ID].path)
		feed.Entries = append(feed.Entries, atomItem{address, ui.Plain(show.Title(r.Run)), r.at.Format(time.RFC3339), []atomLink{{"", address}}, ui.Strip(runSummary(r.Run))})
	}
	if len(feed.Entries) > 0 {
		feed.Updated = feed.Entries[0].Updated
	}
	return writeXML(buf, write, feedPath, feed)
}

// runSummary describes a run in a link preview or a feed.
func runSummary(r *schema.Run) ui.HTML {
	w, m := workloadName(compare.WorkloadOf(r)), compare.Headline(r)
	if m == nil {
		return ui.Text(string(r.Status)) + ", on " + w
	}
	return ui.Join(" ", amount(m), ui.Text(show.Noun(m.Name)), "on", w, ui.If("(%s)", ui.Text(compare.Barred(compare.Entry{Run: r, Metric: m}))))
}
