package notes

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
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

func FuzzRender(f *testing.F) {
	f.Add("# a\n[b](https://example.org/\"x) ![c](d) <e> `f`\n\n|g|\n|-:|\n|www.example.org|\n\n[h]: <javascript:i>\n[h]")
	f.Fuzz(func(t *testing.T, source string) {
		got, err := Render(source, func(*url.URL) string { return "" })
		if err != nil && !errors.Is(err, ErrTooLarge) {
			t.Fatal(err)
		}
		for tokens := html.NewTokenizer(strings.NewReader(string(got))); tokens.Next() != html.ErrorToken; {
			token := tokens.Token()
			if token.Type != html.TextToken && (token.Data == "script" || token.Data == "img" || token.Data == "style") {
				t.Fatalf("%q has %s", got, token)
			}
			for _, a := range token.Attr {
				scheme, _, _ := strings.Cut(a.Val, ":")
				if !slices.Contains([]string{"align", "class", "start"}, a.Key) && (a.Key != "href" || !slices.Contains([]string{"http", "https", "mailto"}, scheme)) {
					t.Fatalf("%q has %s", got, token)
				}
			}
		}
	})
}
