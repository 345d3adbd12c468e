package format

import (
	"strings"
	"time"

	"github.com/benchbook/benchbook/schema"
)

var (
	zoned = []string{time.RFC3339, "20060102T150405Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700",
		"2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05 UTC", "2006-01-02T15:04Z07:00"}
	local = []string{"2006-01-02T15:04:05", "2006-01-02 15:04:05", "20060102-150405", "20060102T150405", "20060102_150405",
		"2006-01-02T15:04", "2006-01-02 15:04", "2006/1/2 15:04:05"}
	days = []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2 Jan 2006", "2 January 2006",
		"Jan 2, 2006", "January 2, 2006", "2-Jan-2006"}
)

// Date reads a date as a fact. Its Value is RFC 3339 in UTC, a local time or a
// day, and is empty for prose and for a spelling that could mean two days.
func Date(spelling string) schema.Fact {
	spelling = strings.TrimSpace(spelling)
	fact := schema.Fact{Spelling: spelling}
	if len(spelling) > 40 || !strings.ContainsAny(spelling, "12") {
		return fact
	}
	for _, kind := range []struct {
		layouts []string
		as      string
	}{{zoned, time.RFC3339}, {local, local[0]}, {days, time.DateOnly}} {
		for _, layout := range kind.layouts {
			if t, err := time.Parse(layout, spelling); err == nil {
				fact.Value = t.UTC().Format(kind.as)
				return fact
			}
		}
	}
	return fact
}
