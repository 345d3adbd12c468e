// Package text turns the bytes of a file, as people saved it, into clean UTF-8
// with the same line numbers, or says what the file is instead.
package text

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// An Error says why bytes are not usable text.
type Error struct {
	Line          int
	Cause, Remedy string
	// Empty and Binary mark files that are no text at all, and not broken text.
	Empty, Binary bool
}

func (e *Error) Error() string { return e.Cause }

// Gunzip returns gzipped data unpacked, and any other data as it is.
func Gunzip(data []byte, limit int) ([]byte, *Error) {
	if !bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		return data, nil
	}
	zr, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(zr, int64(limit)+1))
	}
	if err != nil {
		return nil, &Error{Cause: "the gzip data is damaged: " + err.Error(), Remedy: "Compress the original again."}
	}
	if len(data) > limit {
		return nil, &Error{Cause: fmt.Sprintf("unpacked, the file is larger than the limit of %d MiB", limit>>20), Remedy: "Split the file."}
	}
	return data, nil
}

var escapes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][A-Z0-9]|[=>78M])`)

// Decode removes a byte order mark, carriage returns and terminal escapes, and
// converts UTF-16. Text other than JSON may also be Windows-1252.
func Decode(data []byte) ([]byte, *Error) {
	data = bytes.TrimPrefix(fromUTF16(data), []byte("\xef\xbb\xbf"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, &Error{Cause: "the file is empty", Remedy: "Remove it, or save the result again.", Empty: true}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, &Error{Cause: "the file is binary, not text", Remedy: "Remove it, or list it under ignore in benchbook.yaml.", Binary: true}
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
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data, gitDebris(data)
}

func fromUTF16(data []byte) []byte {
	var order unicode.Endianness
	switch {
	case len(data) < 2 || len(data)%2 != 0:
		return data
	case data[0] == 0xff && data[1] == 0xfe, len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		order = unicode.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		order = unicode.BigEndian
	default:
		return data
	}
	if decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err == nil {
		return decoded
	}
	return data
}

func toUTF8(data []byte) ([]byte, *Error) {
	if utf8.Valid(data) {
		return data, nil
	}
	at, multibyte := 0, false
	for {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at, multibyte = at+size, multibyte || size > 1
	}
	if !utf8.FullRune(data[at:]) { // A crash can cut a file inside a character.
		return data[:at], nil
	}
	if first := bytes.TrimSpace(data)[0]; !multibyte && first != '{' && first != '[' {
		if decoded, err := charmap.Windows1252.NewDecoder().Bytes(data); err == nil {
			return decoded, nil
		}
	}
	return nil, &Error{Line: LineAt(data, at), Cause: fmt.Sprintf("invalid UTF-8 (the byte 0x%02X)", data[at]), Remedy: "Save the file as UTF-8."}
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
