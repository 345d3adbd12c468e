package plain

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A Guess names an encoding that Decode does not read. It is empty for no guess.
type Guess string

// The encodings that the first release accepted.
const (
	UTF32         Guess = "UTF-32"
	UnmarkedUTF16 Guess = "UTF-16 without a byte order mark"
	Windows1252   Guess = "Windows-1252"
)

// DecodeArchived is Decode for the files of an archive, which must open as they
// did in the first release. The caller tells the user of a guess. This step is
// frozen: add no encoding to it.
func DecodeArchived(data []byte) ([]byte, Guess) {
	if guess, enc := guessWide(data); guess != "" {
		text, _ := enc.NewDecoder().Bytes(data) // Bad input becomes U+FFFD, not an error.
		return text, guess
	}
	if utf8.Valid(data) { // Decode would copy it, which doubles the memory that a large file takes.
		return bytes.TrimPrefix(data, []byte("\ufeff")), ""
	}
	text := Decode(data)
	if InvalidAt(text) < 0 {
		return text, ""
	}
	// Logs mix encodings, so valid UTF-8 stays and only the other bytes are converted.
	out := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return out, Windows1252
}

// guessWide recognises UTF-32 by its mark, and UTF-16 by two ASCII characters.
func guessWide(data []byte) (Guess, encoding.Encoding) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")):
		return UTF32, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return UTF32, utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case len(data) < 4 || len(data)%2 != 0:
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return UnmarkedUTF16, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return UnmarkedUTF16, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return "", nil
}

// InvalidAt returns the offset of the first byte that is not UTF-8, or -1. A
// character that the end of the text cuts off is not counted.
func InvalidAt(text []byte) int {
	if utf8.Valid(text) {
		return -1
	}
	for at := 0; utf8.FullRune(text[at:]); {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
	return -1
}
