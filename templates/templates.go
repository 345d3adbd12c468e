// Package templates holds the site's HTML, style sheets and scripts, embedded.
// Its API serves package site, and is not a promise to other programs.
package templates

import (
	"embed"
	"strings"
)

//go:embed html css js icon.svg third_party/echarts/echarts.min.js third_party/echarts/LICENSE third_party/echarts/NOTICE
var files embed.FS

var (
	// Method is the Markdown of the Method page.
	//go:embed method.md
	Method string

	// NotFoundStyle goes inline into 404.html.
	NotFoundStyle = read("css/404.css")
	// NotFoundScript goes there too.
	NotFoundScript = read("js/404.js")
)

// read returns an embedded file with the same line ends on every checkout.
func read(name string) string {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err) // Only embedded files are named, and every test reads them all.
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// bundles says which sources make up each asset. The scripts are classic ones
// that share one scope, because a page opened from disk may not load modules.
var bundles = []struct {
	name    string
	sources []string
}{
	{"site.css", []string{"css/theme.css", "css/page.css", "css/table.css", "css/grid.css", "css/answer.css", "css/controls.css", "css/capacity.css", "css/charts.css", "css/explore.css", "css/compare.css", "css/run.css", "css/share.css", "css/print.css"}},
	{"site.js", []string{"js/dom.js", "js/format.js", "js/tabs.js", "js/picker.js", "js/tables.js", "js/grid.js", "js/answer.js", "js/capacity.js", "js/copy.js",
		"js/poster.js", "js/share.js", "js/audit.js"}},
	{"charts.js", []string{"js/chart-theme.js", "js/chart-image.js", "js/charts.js", "js/plot-data.js", "js/plot-charts.js", "js/plot.js"}},
	{"explore.js", []string{"js/runs.js", "js/runs-search.js", "js/ties.js", "js/explore-query.js", "js/explore-csv.js", "js/explore-table.js", "js/explore-form.js",
		"js/explore-pivot.js", "js/explore-standings.js", "js/explore-verdict.js", "js/explore-card.js",
		"js/explore-pivot-view.js", "js/explore-ticks.js", "js/explore.js"}},
	{"compare.js", []string{"js/runs.js", "js/runs-search.js", "js/ties.js", "js/compare-data.js", "js/compare-judge.js", "js/compare-sheet.js", "js/compare-markdown.js", "js/compare-picker.js", "js/compare.js"}},
	{"icon.svg", []string{"icon.svg"}},
	{"echarts/echarts.min.js", []string{"third_party/echarts/echarts.min.js"}},
	{"echarts/LICENSE", []string{"third_party/echarts/LICENSE"}},
	{"echarts/NOTICE", []string{"third_party/echarts/NOTICE"}},
}

// Assets returns the files of the site's assets folder, by path.
func Assets() map[string][]byte {
	assets := map[string][]byte{}
	for _, b := range bundles {
		for _, source := range b.sources {
			assets["assets/"+b.name] = append(assets["assets/"+b.name], read(source)...)
		}
	}
	return assets
}
