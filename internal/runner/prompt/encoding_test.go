package prompt

import (
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestSuiteWithAByteOrderMark(t *testing.T) {
	for _, enc := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		data, err := enc.NewEncoder().Bytes([]byte(`{"id": "стол", "prompt": "p"}` + "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		if suite, err := ParseSuite("s", data); err != nil || suite.Cases[0].ID != "стол" {
			t.Errorf("%v: got %+v, %v", enc, suite, err)
		}
	}
}
