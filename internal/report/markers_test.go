package report

import (
	"bytes"
	"slices"
	"testing"
)

func FuzzMarked(f *testing.F) {
	f.Add([]byte("a\r\n<!-- benchbook:table x -->\r\nold\r\n<!-- /benchbook -->\r\nb"))
	f.Add([]byte("```\n<!-- benchbook:table x -->\n```\n<!--benchbook:table--><!--/benchbook-->"))
	f.Add([]byte("<!-- /benchbook -->"))
	f.Fuzz(func(t *testing.T, text []byte) {
		places, err := FindMarked(text)
		if err != nil || len(places) == 0 {
			return
		}
		updated, _ := ReplaceMarked(text, places, slices.Repeat([]string{"| a |\n"}, len(places)))
		if !bytes.HasPrefix(updated, text[:places[0].start]) || !bytes.HasSuffix(updated, text[places[len(places)-1].end:]) {
			t.Fatalf("bytes outside the markers changed: %q", updated)
		}
	})
}

func TestMarkedTextKeepsItsLineEnds(t *testing.T) {
	const example, start, end = "`<!-- benchbook:table y -->`\r\n", "<!-- benchbook:table x -->", "<!-- /benchbook -->\r\nend"
	text := []byte(example + start + "\r\nold\r\n" + end)
	places, err := FindMarked(text)
	if err != nil {
		t.Fatal(err)
	}
	if got, stale := ReplaceMarked(text, places, []string{"new\n"}); string(got) != example+start+"\r\n\r\nnew\r\n\r\n"+end || len(stale) != 1 {
		t.Errorf("got %q", got)
	}
	for _, broken := range []string{start, end, start + start + end, "<!-- benchbook:tabel x -->"} {
		if _, err := FindMarked([]byte(broken)); err == nil {
			t.Errorf("%q gave no error", broken)
		}
	}
}
