// Package text turns the bytes of a file, as people saved it, into clean UTF-8
// with the same line numbers, or says what the file is instead.
package text

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
)

// An Error says why bytes are not usable text.
type Error struct {
	Line          int
	Cause, Remedy string
	// Empty and Binary mark files that are no text at all, and not broken text.
	Empty, Binary bool
	// TooLarge marks a file that unpacks to more than the limit.
	TooLarge bool
	// Encoding is set for a file that needs a stated one, and names the likely one.
	Encoding string
}

var escapes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][A-Z0-9]|[=>78M])`)

var (
	byteOrderMark = []byte("\xef\xbb\xbf")
	noBreakSpace  = []byte("\u00a0")
	replacement   = []byte("\ufffd")
	returns       = regexp.MustCompile(`\r+\n`)
)

// Decode returns a file as UTF-8, without byte order marks, carriage returns,
// terminal escapes, no-break spaces and trailing padding. NULs within the text
// stay: see DamagedLines. The encoding is the one that is stated, if any. Lossy says
// that U+FFFD stands for bytes that did not decode.
func Decode(data []byte, encoding string) (clean []byte, lossy bool, problem *Error) {
	if wide := WideEncoding(data); wide != "" && encoding == "" {
		return nil, false, &Error{Line: 1, Cause: "the file is not UTF-8, and its encoding is not stated", Encoding: wide}
	}
	decoded, err := plain.DecodeAs(data, encoding)
	if err != nil {
		return nil, false, &Error{Cause: err.Error(),
			Remedy: "Correct `encoding` in its sidecar or rule, to a name such as windows-1252 or gbk."}
	}
	decoded = bytes.TrimSuffix(decoded, replacement) // A crash can cut a file inside its last character.
	lossy = bytes.Contains(decoded, replacement) && !utf8.Valid(data)
	if lossy && bytes.IndexByte(bytes.TrimRight(decoded, "\x00"), 0) >= 0 {
		return nil, false, errBinary
	}
	clean, problem = Clean(decoded)
	return clean, lossy, problem
}

// UsualEncoding is the one to offer for bytes that are not UTF-8: that of Windows in the West.
const UsualEncoding = "windows-1252"

// WideEncoding names the encoding to state for a text that would pass for binary data:
// UTF-32, or UTF-16 without a byte order mark that starts with two ASCII characters.
// It is empty for other data. No result is ever read by it.
func WideEncoding(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return "utf-32"
	case len(data) < 4 || len(data)%2 != 0:
	case printable(data[0]) && data[1] == 0 && printable(data[2]) && data[3] == 0:
		return "utf-16le"
	case data[0] == 0 && printable(data[1]) && data[2] == 0 && printable(data[3]):
		return "utf-16be"
	}
	return ""
}

func printable(c byte) bool { return c >= '\t' && c < utf8.RuneSelf }

var errBinary = &Error{Cause: "the file is binary, not text", Remedy: "List it under ignore in benchbook.yaml.", Binary: true}

// Clean is Decode for text that is UTF-8 already.
func Clean(data []byte) ([]byte, *Error) {
	data = withoutPadding(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, &Error{Cause: "the file is empty", Empty: true,
			Remedy: "Save the result again, or list the file under ignore in benchbook.yaml."}
	}
	if isBinary(data) {
		return nil, errBinary
	}
	if len(data) > limits.Lines && max(bytes.Count(data, []byte("\n")), bytes.Count(data, []byte("\r"))) > limits.Lines {
		return nil, &Error{Cause: "the file holds more than the limit of " + plain.Count(limits.Lines, "line"),
			Remedy: "Save the results in several smaller files."}
	}
	data = WithoutEscapes(data)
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
	return data, gitArtefact(data)
}

// WithoutEscapes removes the codes that colour a terminal and move its cursor.
func WithoutEscapes(data []byte) []byte {
	if bytes.IndexByte(data, 0x1b) < 0 {
		return data
	}
	return escapes.ReplaceAll(data, nil)
}

// minText is the fewest other bytes with which data that holds NULs counts as text.
const minText = 16

// withoutPadding drops the NULs that a power cut leaves after a text.
func withoutPadding(data []byte) []byte {
	if trimmed := bytes.TrimRight(data, "\x00"); len(trimmed) >= minText {
		return trimmed
	}
	return data
}

// NumberBeforePadding returns the number that a file ends in, if NULs follow it at
// once: they may have overwritten the rest of it.
func NumberBeforePadding(data []byte, encoding string) string {
	if !bytes.HasSuffix(data, []byte{0}) {
		return ""
	}
	decoded, _ := plain.DecodeAs(data, encoding) // Decode reports an unknown encoding.
	trimmed := bytes.TrimRight(decoded, "\x00")
	if len(trimmed) == len(decoded) {
		return ""
	}
	return string(trimmed[len(bytes.TrimRight(trimmed, "0123456789.")):])
}

// isBinary tells data with NULs throughout from text with a few zeroed stretches.
func isBinary(data []byte) bool {
	nuls := bytes.Count(data, []byte{0})
	if nuls <= len(data)/100 {
		return false
	}
	stretches := 0
	for range bytes.FieldsFuncSeq(data, func(r rune) bool { return r != 0 }) {
		stretches++
	}
	return stretches > 2 || len(data)-nuls < minText
}

// DamagedLines returns the numbers of the lines that hold a NUL, in order.
func DamagedLines(text []byte) (lines []int) {
	if bytes.IndexByte(text, 0) < 0 {
		return nil
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; bytes.IndexByte(line, 0) >= 0 {
			lines = append(lines, number)
		}
	}
	return lines
}

// gitArtefact recognises an LFS pointer or an unresolved merge.
func gitArtefact(data []byte) *Error {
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
