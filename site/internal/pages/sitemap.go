package pages

import (
	"encoding/xml"
	"slices"
	"strconv"
)

// sitemapURLs is the protocol's limit for one file.
const sitemapURLs = 50_000

func writeXML[T any](write Writer, path string, document T) error {
	text, err := xml.Marshal(document)
	if err != nil {
		return err
	}
	return write(path, append([]byte(xml.Header), text...))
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
func (b *Builder) sitemap(paths []string, write Writer) error {
	all := make([]location, len(paths))
	for i, path := range paths {
		all[i] = location{b.absolute(path)}
	}
	if len(all) <= sitemapURLs {
		return writeXML(write, "sitemap.xml", urlSet{URLs: all})
	}
	var index sitemapIndex
	for part := range slices.Chunk(all, sitemapURLs) {
		name := "sitemap-" + strconv.Itoa(len(index.Parts)+1) + ".xml"
		index.Parts = append(index.Parts, location{b.absolute(name)})
		if err := writeXML(write, name, urlSet{URLs: part}); err != nil {
			return err
		}
	}
	return writeXML(write, "sitemap.xml", index)
}
