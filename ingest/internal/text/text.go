// Package text turns the bytes of a file, as people saved it, into clean UTF-8
// with the same line numbers, or says what the file is instead.
package text

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
)

// An Error says why bytes are not usable text.
type Error struct {
	Line          int
	Cause, Remedy string
	// Empty and Binary mark files that are no text at all, and not broken text.
	Empty, Binary bool
}

var escapes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][A-Z0-9]|[=>78M])`)

var (
	byteOrderMark = []byte("\xef\xbb\xbf")
	noBreakSpace  = []byte("\u00a0")
	returns       = regexp.MustCompile(`\r+\n`)
	// startsJSON tells JSON from a log line such as "[12:00] start".
	startsJSON = regexp.MustCompile(`^\s*(\{|\[\s*[\[{"])`)
)

// Decode removes byte order marks, carriage returns, terminal escapes and
// padding, and converts UTF-16, UTF-32 and no-break spaces. Text other than JSON
// may also be Windows-1252.
func Decode(data []byte) ([]byte, *Error) {
	data = withoutPadding(bytes.TrimPrefix(fromUTF16(fromUTF32(data)), byteOrderMark))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, &Error{Cause: "the file is empty", Remedy: "Remove it, or save the result again.", Empty: true}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, &Error{Cause: "the file is binary, not text", Remedy: "Remove it, or list it under ignore in benchbook.yaml.", Binary: true}
	}
	if len(data) > limits.Lines && max(bytes.Count(data, []byte("\n")), bytes.Count(data, []byte("\r"))) > limits.Lines {
		return nil, &Error{Cause: "the file holds more than the limit of " + plain.Count(limits.Lines, "line"), Remedy: "Split it."}
	}
	data, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(data, 0x1b) >= 0 {
		data = escapes.ReplaceAll(data, nil)
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		if bytes.IndexByte(data, '\n') < 0 {
			data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
		}
		if data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")); bytes.Contains(data, []byte("\r\n")) {
			data = returns.ReplaceAll(data, []byte("\n")) // Windows doubles them in a redirected stream.
		}
	}
	if bytes.Contains(data, byteOrderMark) { // Files that were joined keep theirs.
		data = bytes.ReplaceAll(data, byteOrderMark, nil)
	}
	if bytes.Contains(data, noBreakSpace) {
		data = bytes.ReplaceAll(data, noBreakSpace, []byte(" "))
	}
	return data, gitDebris(data)
}

// withoutPadding drops the NULs that a power cut leaves at the end of a text, or
// an export after a few of its fields.
func withoutPadding(data []byte) []byte {
	if bytes.IndexByte(data, 0) < 0 {
		return data
	}
	trimmed := bytes.TrimRight(data, "\x00")
	if bytes.Count(trimmed, []byte{0}) > len(trimmed)/100 || len(trimmed) < 16 || !utf8.Valid(trimmed) {
		return data
	}
	return bytes.ReplaceAll(trimmed, []byte{0}, nil)
}

func fromUTF32(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")) {
		if decoded, err := utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder().Bytes(data); err == nil {
			return decoded
		}
	}
	return data
}

func fromUTF16(data []byte) []byte {
	var order unicode.Endianness
	switch {
	case len(data) < 2 || (len(data)%2 != 0 && data[0] < 0xfe):
		return data
	case data[0] == 0xff && data[1] == 0xfe, len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		order = unicode.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		order = unicode.BigEndian
	default:
		return data
	}
	if decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data[:len(data)&^1]); err == nil {
		return decoded
	}
	return data
}

func toUTF8(data []byte) ([]byte, *Error) {
	if utf8.Valid(data) {
		return data, nil
	}
	strict, out := startsJSON.Match(data[:min(len(data), 256)]), make([]byte, 0, len(data)+16)
	for at := 0; at < len(data) && utf8.FullRune(data[at:]); { // A crash can cut a file inside a character.
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			if strict {
				return nil, &Error{Line: LineAt(data, at), Cause: fmt.Sprintf("invalid UTF-8 (the byte 0x%02X)", data[at]), Remedy: "Save the file as UTF-8."}
			}
			r = charmap.Windows1252.DecodeByte(data[at])
		}
		out, at = utf8.AppendRune(out, r), at+size
	}
	return out, nil
}

// gitDebris recognises what git leaves in place of a file's content.
func gitDebris(data []byte) *Error {
	if bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) {
		return &Error{Line: 1, Cause: "the file is a Git LFS pointer, not the result itself", Remedy: "Run `git lfs pull`."}
	}
	at := bytes.Index(data, []byte("<<<<<<< "))
	if at >= 0 && (at == 0 || data[at-1] == '\n') && bytes.Contains(data[at:], []byte("\n=======")) {
		return &Error{Line: LineAt(data, at), Cause: "the file holds merge-conflict markers", Remedy: "Resolve the merge."}
	}
	return nil
}

// LineAt returns the line of an offset, from 1.
func LineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
