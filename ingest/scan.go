package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/spf13/afero"
	"golang.org/x/text/transform"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// scanRest reports the credentials in the text files that were not read: scripts, long
// logs, hidden and ignored files, and all beside the results. A commit would hold them too.
func (l *loader) scanRest(ctx context.Context) error {
	files, cache := l.unreadFiles(), cmp.Or(l.cache, new(Cache))
	found := make([][]schema.Finding, len(files))
	err := parallel.Do(ctx, len(files), nil, func(i int) error {
		if earlier, ok := cache.scanned.Load(files[i]); ok {
			found[i] = earlier.([]schema.Finding)
		} else if found[i] = l.scan(ctx, files[i]); ctx.Err() == nil {
			cache.scanned.Store(files[i], found[i])
		}
		return nil
	})
	l.report(slices.Concat(found...)...)
	return err
}

// unreadFiles lists the files that have not been decoded, may be text, and may be committed.
func (l *loader) unreadFiles() (files []string) {
	fsys := afero.NewIOFS(l.fsys)
	_ = fs.WalkDir(fsys, ".", func(file string, entry fs.DirEntry, _ error) error { // Git cannot commit what cannot be listed.
		switch kind := kindByName(file); {
		case file == "." || l.scanned[file]:
		case entry.IsDir():
			// No commit holds git's own folder, or the files of another repository.
			isGit := entry.Name() == ".git" || layout.Has(fsys, file, ".git")
			if isGit || l.gitignore.Excludes(file, true) || layout.IsSite(fsys, file) || layout.HoldsPackages(fsys, file) {
				return fs.SkipDir
			}
		case kind != "" && kind != schema.FileScript && layout.Extension(file) != ".svg":
		case entry.Type().IsRegular() && !l.gitignore.Excludes(file, false):
			files = append(files, file)
		}
		return nil
	})
	return files
}

const (
	// scanBytes is how much of a file is scanned at once. Pieces end with a line, if that fits.
	scanBytes = 4 << 20
	// sniffBytes is how far git looks for a NUL, to tell binary files from text.
	sniffBytes = 8000
)

// scan reads a file of any size as a stream, up to the first piece that has an error.
func (l *loader) scan(ctx context.Context, file string) (all []schema.Finding) {
	f, err := l.fsys.Open(file)
	if err != nil {
		return nil
	}
	defer f.Close()
	pieces := bufio.NewScanner(textStream(f))
	pieces.Buffer(nil, scanBytes)
	pieces.Split(splitPieces)
	for lines := 0; ctx.Err() == nil && pieces.Scan(); lines += bytes.Count(pieces.Bytes(), []byte("\n")) {
		_, findings := audit.Secrets(file, text.WithoutEscapes(pieces.Bytes()))
		for _, f := range findings {
			f.Line, f.Cause = f.Line+lines, schema.CauseUnpublished
			f.Remedy = "Remove it, or keep the file out of git with .gitignore. If it was ever pushed, revoke it."
			all = append(all, f)
		}
		if len(findings) > 0 && findings[0].Level == schema.Error {
			break
		}
	}
	return all
}

// textStream unpacks and decodes a file. It is empty for binary data.
func textStream(f io.Reader) io.Reader {
	r := bufio.NewReaderSize(f, sniffBytes)
	if start, _ := r.Peek(2); limits.Gzipped(start) {
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return new(bytes.Reader)
		}
		r = bufio.NewReaderSize(io.LimitReader(unpacked, limits.FileBytes), sniffBytes)
	}
	start, _ := r.Peek(sniffBytes)
	wide := text.WideEncoding(start)
	if _, _, problem := text.Decode(start, wide); problem != nil && problem.Binary {
		return new(bytes.Reader)
	}
	decoder, _ := plain.Decoder(wide) // It knows each name of WideEncoding.
	return transform.NewReader(r, decoder)
}

func splitPieces(data []byte, atEOF bool) (advance int, piece []byte, err error) {
	if len(data) == 0 || len(data) < scanBytes && !atEOF {
		return 0, nil, nil
	}
	if end := bytes.LastIndexByte(data, '\n'); end >= 0 && !atEOF {
		data = data[:end+1]
	}
	return len(data), data, nil
}
