package intake

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
)

// CheckPath reports why a path cannot be that of a result, or of its folder. "" stands for none.
func CheckPath(name string) error {
	switch base := path.Base(name); {
	case name == "":
	case !fs.ValidPath(name) || strings.Contains(name, `\`):
		return fmt.Errorf("%q must be a path below the results folder, with forward slashes", name)
	case slices.ContainsFunc(strings.Split(name, "/"), layout.Hidden):
		return fmt.Errorf("%q would be hidden, and so never read", name)
	case base == layout.Defaults || strings.HasSuffix(base, layout.SidecarSuffix):
		return fmt.Errorf("%q would be taken for a sidecar", name)
	}
	return nil
}

// nameStream names data that came without a name, after its format, its date
// and its content: llama-bench-2026-03-01-5d41402a.json.
func nameStream(ctx context.Context, data []byte) (string, error) {
	ext, stem := extension(data), "input"
	archive, _, err := Preview(ctx, afero.NewMemMapFs(), Source{Name: stem + ext, Data: data}, Options{})
	if err != nil {
		return "", err
	}
	if len(archive.Runs) > 0 {
		first := archive.Runs[0]
		stem = first.Source.Format
		if day := first.Day(); day != "" {
			stem += "-" + day
		}
	}
	return withDigest(stem+ext, data), nil
}

// extension is for people and editors: readers go by content.
func extension(data []byte) string {
	text := bytes.TrimSpace(plain.Decode(data))
	line, _, _ := bytes.Cut(text, []byte("\n"))
	switch {
	case limits.Gzipped(data):
		return ".gz"
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return ".xlsx"
	case bytes.HasPrefix(text, []byte("{")) && json.Valid(line) && len(line) < len(text):
		return ".jsonl"
	case bytes.HasPrefix(text, []byte("{")), bytes.HasPrefix(text, []byte("[")) && json.Valid(text):
		return ".json"
	case bytes.HasPrefix(text, []byte("|")):
		return ".md"
	case startsAsCSV(text):
		return ".csv"
	}
	return ".txt"
}

// startsAsCSV reports whether the text starts with two rows with the same number of cells.
func startsAsCSV(text []byte) bool {
	rows := csv.NewReader(bytes.NewReader(text))
	header, _ := rows.Read()
	_, err := rows.Read()
	return err == nil && len(header) > 1
}

// maxName is the most bytes that a file's name may have so that its sidecar's fits in
// the 255 that file systems allow.
const maxName = 255 - len(layout.SidecarSuffix)

// withDigest puts a digest of the content before a name's extension, and shortens a
// name that leaves no room for a sidecar's.
func withDigest(file string, data []byte) string {
	dir, name := path.Split(file)
	stem := strings.TrimSuffix(name, ".gz")
	if ext := path.Ext(stem); len(ext) < 32 {
		stem = strings.TrimSuffix(stem, ext)
	}
	sum := sha256.Sum256(data)
	tail := fmt.Sprintf("-%x%s", sum[:4], name[len(stem):])
	if len(stem)+len(tail) > maxName {
		stem = strings.ToValidUTF8(stem[:maxName-len(tail)], "")
	}
	return dir + stem + tail
}
