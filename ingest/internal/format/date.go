package format

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/schema"
)

var (
	compact = []struct{ layout, as string }{
		{time.RFC3339, time.RFC3339}, {"20060102T150405Z0700", time.RFC3339}, {"20060102-150405", localTime},
		{"20060102T150405", localTime}, {"20060102_150405", localTime}, {"20060102", time.DateOnly},
	}
	dayLayouts = []string{"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2 Jan 2006", "2 January 2006", "2. January 2006",
		"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006", "2-Jan-06", "2006年1月2日"}
	dayFirstLayouts, monthFirstLayouts = []string{"2/1/2006", "2-1-2006"}, []string{"1/2/2006", "1-2-2006"}

	dayAndTime = regexp.MustCompile(`(?i)^(.+?)(?:(?:T|,? |_)(\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?) ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?(?: UTC)?)?$`)
	// shortYear leaves out dashes, with which 26-03-14 may have its year first.
	shortYear = regexp.MustCompile(`^(\d{1,2}/\d{1,2}/|\d{1,2}\.\d{1,2}\.)([23]\d)($|[ ,T])`)
)

const localTime = "2006-01-02T15:04:05"

// A DateOrder says how to read 03/04/2026.
type DateOrder string

// The orders. With AnyOrder, a date is read only if a number above 12 decides it.
const (
	AnyOrder   DateOrder = ""
	DayFirst   DateOrder = "day-first"
	MonthFirst DateOrder = "month-first"
)

// Date reads a date as a fact. Its Value is RFC 3339 in UTC, a local time or a
// day, and is empty for prose and for a spelling that could mean two days.
func Date(spelling string) schema.Fact {
	return schema.Fact{Value: readDate(spelling).in(AnyOrder), Spelling: strings.TrimSpace(spelling)}
}

// UnixDate returns the fact for a time since 1970, in seconds or milliseconds.
func UnixDate(stamp float64) schema.Fact {
	seconds := stamp
	if stamp > 1e12 {
		seconds /= 1000
	}
	if !(seconds > 1e9 && seconds < 1e10) {
		return schema.Fact{}
	}
	return schema.Fact{Value: time.Unix(int64(seconds), 0).UTC().Format(time.RFC3339), Spelling: strconv.FormatFloat(stamp, 'f', -1, 64)}
}

// A date has the Value of a spelling in each order, or "" where it cannot be read so.
type date struct{ dayFirst, monthFirst string }

// in returns the only Value that a date can have, else that in the order, else "".
func (d date) in(order DateOrder) string {
	switch {
	case d.dayFirst == "" || d.monthFirst == "" || d.dayFirst == d.monthFirst || order == DayFirst:
		return cmp.Or(d.dayFirst, d.monthFirst)
	case order == MonthFirst:
		return d.monthFirst
	}
	return ""
}

func readDate(spelling string) date {
	if spelling = strings.TrimSpace(spelling); len(spelling) > 48 || !strings.ContainsAny(spelling, "12") {
		return date{}
	}
	for _, c := range compact {
		if t, err := time.Parse(c.layout, spelling); err == nil {
			return date{t.UTC().Format(c.as), t.UTC().Format(c.as)}
		}
	}
	m := dayAndTime.FindStringSubmatch(shortYear.ReplaceAllString(spelling, "${1}20$2$3"))
	if m == nil {
		return date{}
	}
	if value := dateValue(dayLayouts, m[1], m[2], m[3]); value != "" {
		return date{value, value}
	}
	return date{dateValue(dayFirstLayouts, m[1], m[2], m[3]), dateValue(monthFirstLayouts, m[1], m[2], m[3])}
}

// dateValue reads a day in one of the layouts, with its time and its zone unless those are "".
func dateValue(layouts []string, day, clock, zone string) string {
	midnight, ok := parseAny(layouts, day)
	at, timed := parseTime(clock)
	in, zoned := parseAny([]string{"-07:00", "-0700", "-07"}, zone)
	_, offset := in.Zone()
	moment := midnight.Add(time.Duration(at.Hour()*3600+at.Minute()*60+at.Second()-offset) * time.Second)
	switch {
	case !ok || (clock != "" && !timed) || (!zoned && strings.ContainsAny(zone, "+-")):
		return ""
	case zone != "":
		return moment.Format(time.RFC3339)
	case timed:
		return moment.Format(localTime)
	}
	return midnight.Format(time.DateOnly)
}

func parseTime(clock string) (time.Time, bool) {
	return parseAny([]string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"}, strings.ToUpper(strings.ReplaceAll(clock, " ", "")))
}

func parseAny(layouts []string, s string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, s); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// countedDate reads a spreadsheet's count of days, or a time since 1970.
func countedDate(cell string) string {
	n, err := grid.Parse(cell)
	if err != nil || n.Unit != "" || !MayBeDays(n.Value) {
		return UnixDate(n.Value).Value
	}
	moment := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(math.Round(n.Value*Day)) * time.Second)
	if n.Value == math.Trunc(n.Value) {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(localTime)
}
