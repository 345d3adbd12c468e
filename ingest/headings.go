package ingest

import (
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/layout"
)

// noteHeadings gives the runs that are pasted into a Markdown document the headings above them.
func noteHeadings(in *format.Input, out *format.Output) {
	if len(out.Drafts) < 2 || !layout.IsDocument(out.File.Path) && !in.Prints("```") {
		return
	}
	outline := grid.NewOutline(in.Text)
	for _, d := range out.Drafts {
		for _, title := range slices.Backward(outline.Above(d.Source.Line)) {
			if !title.Sentence {
				d.Headings = append(d.Headings, title.Text)
			}
		}
	}
}

// mostHeadingWords is the length beyond which a heading is a sentence, and no name.
const mostHeadingWords = 8

// keepSectionsApart makes the setting "section" of the headings that tell a document's
// otherwise equal runs apart. A heading such as "8 users" or "Run 2" plays no part.
func keepSectionsApart(drafts []*format.Draft) {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *format.Draft) bool { return d.OtherForm || d.Headings == nil })
	if len(drafts) == 0 {
		return
	}
	runs, parts := groupBySetup(drafts), map[*groupedRun][]string{}
	for level := 0; slices.ContainsFunc(drafts, func(d *format.Draft) bool { return len(d.Headings) > level }); level++ {
		var k unknownKey
		for _, r := range runs {
			if level < len(r.Headings) && !isStamp(r.Headings[level]) {
				k.add(r, r.Headings[level])
			}
		}
		if k.tells() {
			for i, r := range k.runs {
				parts[r] = append(parts[r], k.values[i])
			}
		}
	}
	section := unknownKey{name: "section"}
	for _, r := range runs {
		if parts[r] != nil && r.Setting(section.name) == "" {
			section.add(r, strings.Join(parts[r], " · "))
			section.hidden = section.hidden || slices.ContainsFunc(parts[r], func(heading string) bool {
				return len(strings.Fields(heading)) > mostHeadingWords || scrubbed(heading) != heading
			})
		}
	}
	section.publish()
}
