package report

import (
	"bytes"
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestMarkdownShowsNamesAsTheyAre(t *testing.T) {
	for _, name := range []string{"</script><img src=x onerror=alert(1)>", "__f__x__f__", "a|b", `C:\models\*x*`, "[a](b) `c` &amp; ~~d~~", "Q4_K_M", "显卡_一"} {
		var page bytes.Buffer
		d := newDocument("markdown")
		d.table([]string{"name"}, [][]string{{name}})
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(d.blocks[0]), &page); err != nil {
			t.Fatal(err)
		}
		if want := "<td>" + html.EscapeString(name) + "</td>"; !strings.Contains(page.String(), want) {
			t.Errorf("%s is not in %s", want, &page)
		}
	}
}

func TestTextAlignsWideLettersAndDisarmsEscapes(t *testing.T) {
	d := newDocument("text")
	d.table([]string{"name", "n"}, [][]string{{"显卡", "10"}, {"\x1b[2J\n", "2"}}, 1)
	out := d.blocks[0]
	if want := "name        n\n显卡       10\n\\x1b[2J\\n   2\n"; out != want {
		t.Errorf("got\n%swant\n%s", out, want)
	}
}
