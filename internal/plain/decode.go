package plain

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's bytes as UTF-8 without a byte order mark. A mark selects
// UTF-16; other bytes pass unchanged, so that a parser can report invalid ones.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bad UTF-16 becomes U+FFFD, not an error.
	return text
}

// EncodeLike returns UTF-8 text in the Unicode encoding of the original that it
// was decoded from, with the original's byte order mark.
func EncodeLike(original, text []byte) ([]byte, error) {
	enc := encoding.Nop
	switch guess, wide := guessWide(original); {
	case guess != "":
		enc = wide
	case bytes.HasPrefix(original, []byte("\xff\xfe")):
		enc = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		enc = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\ufeff")):
		return append([]byte("\ufeff"), text...), nil
	}
	return enc.NewEncoder().Bytes(text)
}
