package pages

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// This file writes what other programs read of a published site: its feed and its sitemap.

const (
	feedPath    = "feed.xml"
	feedEntries = 50
	// sitemapURLs is the protocol's limit for one file.
	sitemapURLs = 50_000
)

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
func (p *page) feed() {
	at := lo.Associate(p.archive.Runs, func(r *schema.Run) (*schema.Run, time.Time) { return r, compare.Instant(r) })
	runs := filter(withoutCopies(p.archive.Runs), func(r *schema.Run) bool { return !at[r].IsZero() })
	slices.Reverse(runs)
	slices.SortStableFunc(runs, func(a, b *schema.Run) int { return at[b].Compare(at[a]) })
	feed := atomFeed{Author: ui.Label(p.title), atomItem: atomItem{
		ID: p.absolute(feedPath), Title: ui.Label(p.title), Updated: time.Unix(0, 0).UTC().Format(time.RFC3339),
		Links: []atomLink{{"self", p.absolute(feedPath)}, {"", p.absolute(homePath)}},
	}}
	for _, r := range first(runs, feedEntries) {
		address := p.absolute(p.runPaths[r])
		feed.Entries = append(feed.Entries,
			atomItem{address, ui.Plain(show.Title(r)), at[r].Format(time.RFC3339), []atomLink{{"", address}}, ui.Strip(runSummary(r))})
	}
	if len(feed.Entries) > 0 {
		feed.Updated = feed.Entries[0].Updated
	}
	p.writeXML(feedPath, feed)
}

func (p *page) writeXML(path string, document any) {
	text, err := xml.Marshal(document)
	p.fail(cmp.Or(err, p.write(path, append([]byte(xml.Header), text...))))
}

type location struct {
	Loc string `xml:"loc"`
}

// A sitemap is a urlset, or a sitemapindex of such parts.
type sitemap struct {
	XMLName xml.Name
	URLs    []location `xml:"url"`
	Parts   []location `xml:"sitemap"`
}

// sitemap lists the main pages, in several files if there are too many for one.
func (p *page) sitemap(paths []string) {
	const space = "http://www.sitemaps.org/schemas/sitemap/0.9"
	urlset, index := xml.Name{Space: space, Local: "urlset"}, sitemap{XMLName: xml.Name{Space: space, Local: "sitemapindex"}}
	all := lo.Map(paths, func(path string, _ int) location { return location{p.absolute(path)} })
	if len(all) <= sitemapURLs {
		p.writeXML("sitemap.xml", sitemap{XMLName: urlset, URLs: all})
		return
	}
	for part := range slices.Chunk(all, sitemapURLs) {
		name := "sitemap-" + strconv.Itoa(len(index.Parts)+1) + ".xml"
		index.Parts = append(index.Parts, location{p.absolute(name)})
		p.writeXML(name, sitemap{XMLName: urlset, URLs: part})
	}
	p.writeXML("sitemap.xml", index)
}
