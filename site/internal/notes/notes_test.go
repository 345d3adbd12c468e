package notes

import (
	"net/url"
	"strings"
	"testing"
)

func TestRender(t *testing.T) {
	resolve := func(link *url.URL) string { return map[string]string{"audit.html": "../audit.html"}[link.Path] }
	for source, want := range map[string]string{
		"It prints <think> first":             "<p>It prints &lt;think&gt; first</p>",
		"<script>alert(1)</script>":           "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"![a rig](https://example.org/a.png)": `<p><a href="https://example.org/a.png">a rig</a></p>`,
		"[x](javascript:alert(1))":            "<p>x</p>",
		"<javascript:alert(1)>":               "<p>javascript:alert(1)</p>",
		"[x](//example.org/a)":                "<p>x</p>",
		"[there](audit.html) [gone](a.html)":  `<p><a href="../audit.html">there</a> gone</p>`,
		"# Title":                             "<h2>Title</h2>",
		"|a|\n|-:|\n|1|":                      `<td align="right">1</td>`,
	} {
		if got, err := Render(source, resolve); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%q gives %q, %v; want %q", source, got, err, want)
		}
	}
}
