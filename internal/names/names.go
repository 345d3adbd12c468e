// Package names turns the spellings of hardware, models, quants and engines
// into the names that runs are grouped by. It merges only what is certainly the
// same: names that differ in size, fine-tune, case or punctuation stay apart.
package names

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/benchbook/benchbook/internal/limits"
)

var unknown = regexp.MustCompile(`(?i)^(unknown|unrecorded|not (captured|recorded|known)|n/a|null|-+|\?+)( / unrecorded)?$`)

// Clean trims a name and folds its white space, accents and full-width letters.
// It returns "" for a word that stands for unknown.
func Clean(spelling string) string {
	name := strings.Join(strings.Fields(norm.NFC.String(width.Fold.String(bounded(spelling)))), " ")
	if len(name) <= 30 && unknown.MatchString(name) {
		return ""
	}
	return name
}

// bounded cuts a spelling that is too long for a name. A checksum keeps apart
// those that start alike.
func bounded(spelling string) string {
	if len(spelling) <= limits.NameBytes {
		return spelling
	}
	return fmt.Sprintf("%s… #%08x", strings.ToValidUTF8(spelling[:limits.NameBytes-20], ""), crc32.ChecksumIEEE([]byte(spelling)))
}
