package suggest

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// encodings states an encoding for the files that are not UTF-8: that in which benchbook read them when it still guessed.
func (a *analysis) encodings() (rules []rule) {
	byEncoding := map[string][]*file{}
	for _, found := range a.archive.Findings {
		if found.Cause != schema.CauseEncoding || found.File == layout.Config {
			continue
		}
		data, _ := afero.ReadFile(a.fsys, found.File) // Loading has just read it.
		if limits.Gzipped(data) {
			data, _ = limits.Gunzip(data, limits.FileBytes)
		}
		f, listed := lo.Find(a.files, func(f *file) bool { return f.path == found.File })
		if !listed { // A sidecar.
			f = a.addFile(found.File)
		}
		encoding := cmp.Or(text.WideEncoding(data), text.UsualEncoding)
		byEncoding[encoding] = append(byEncoding[encoding], f)
	}
	const ground = "not UTF-8 (if names come out wrong, state another encoding)"
	for _, encoding := range slices.Sorted(maps.Keys(byEncoding)) {
		r := rule{keys: []yamltext.Pair{yamltext.Text("encoding", encoding)}, ground: ground, upgrade: true}
		rules = append(rules, a.ruleFor(r, byEncoding[encoding], func(*file) bool { return false })...)
	}
	return rules
}

// AsUTF8 converts a config that has no readable encoding, as no rule can state the config's own.
// It returns nil for one that needs no change.
func AsUTF8(config []byte) (converted []byte) {
	if wide := text.WideEncoding(config); wide != "" {
		converted, _ = plain.DecodeAs(config, wide) // It knows each such name.
		return converted
	}
	if utf8.Valid(plain.Decode(config)) {
		return nil
	}
	for line := range bytes.Lines(config) { // Another editor may have added lines in UTF-8.
		if !utf8.Valid(line) {
			line, _ = plain.DecodeAs(line, text.UsualEncoding)
		}
		converted = append(converted, line...)
	}
	return converted
}
