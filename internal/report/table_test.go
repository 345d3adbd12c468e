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
		var source, page bytes.Buffer
		table := &Table{head: []string{"name"}, rows: [][]string{{name}}, right: []bool{false}}
		if err := table.Markdown(&source); err != nil {
			t.Fatal(err)
		}
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert(source.Bytes(), &page); err != nil {
			t.Fatal(err)
		}
		if want := "<td>" + html.EscapeString(name) + "</td>"; !strings.Contains(page.String(), want) {
			t.Errorf("%s is not in %s", want, &page)
		}
	}
}

func TestTextAlignsWideLettersAndDisarmsEscapes(t *testing.T) {
	var out bytes.Buffer
	table := &Table{head: []string{"name", "n"}, rows: [][]string{{"显卡", "10"}, {"\x1b[2J\n", "2"}}, right: []bool{false, true}}
	if err := table.Text(&out); err != nil {
		t.Fatal(err)
	}
	if want := "name        n\n显卡       10\n\\x1b[2J\\n   2\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
