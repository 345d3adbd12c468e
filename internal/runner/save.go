package runner

import (
	"crypto/rand"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/record"
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// NewName returns a name for a record about a subject, which also starts the ids
// of its runs. Its random end keeps apart two commands in the same second.
func NewName(subject string) string {
	const longest = 48
	slug := notInName.ReplaceAllString(strings.TrimSuffix(strings.ToLower(subject), ".gguf"), "-")
	words := time.Now().UTC().Format("2006-01-02-150405-") + slug[:min(len(slug), longest)] + "-" + strings.ToLower(rand.Text()[:5])
	return notInName.ReplaceAllString(words, "-") + ".json"
}

// CheckWritable fails now if a record could not be saved later.
func CheckWritable(archive afero.Fs) error {
	name := path.Join(layout.ResultsDir(archive), ".benchbook-"+rand.Text()+".tmp")
	if err := disk.Create(archive, name, nil); err != nil {
		return fmt.Errorf("the archive cannot take a result: %w", err)
	}
	return archive.Remove(name)
}

// Save adds a record to a folder of the archive, whole or not at all and never in place
// of another file, and returns its path there. If that fails, the measurements go
// to a temporary file that the error names.
func Save(archive afero.Fs, dir, name string, rec *record.Record) (string, error) {
	name = path.Join(dir, name)
	data, err := rec.Encode()
	if err != nil {
		return "", err
	}
	if err := disk.Create(archive, name, data); err != nil {
		if rescued, rescueErr := disk.Rescue("benchbook-run-*.json", data); rescueErr == nil {
			return "", fmt.Errorf("%w; the record is in %s instead", err, rescued)
		}
		return "", err
	}
	return name, nil
}
