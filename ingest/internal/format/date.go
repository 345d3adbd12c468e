package format

import (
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
	timeLayouts = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"}

	dayAndTime = regexp.MustCompile(`(?i)^(.+?)(?:(?:T|,? |_)(\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?) ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?(?: UTC)?)?$`)
	slashed    = regexp.MustCompile(`^(\d{1,2})[/-](\d{1,2})[/-](\d{4})\b`)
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
func Date(spelling string) schema.Fact { return DateIn(spelling, AnyOrder) }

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

// DateIn is Date for a spelling whose order may be known.
func DateIn(spelling string, order DateOrder) schema.Fact {
	spelling = strings.TrimSpace(spelling)
	fact := schema.Fact{Spelling: spelling}
	if len(spelling) > 48 || !strings.ContainsAny(spelling, "12") {
		return fact
	}
	for _, c := range compact {
		if t, err := time.Parse(c.layout, spelling); err == nil {
			fact.Value = t.UTC().Format(c.as)
			return fact
		}
	}
	m := dayAndTime.FindStringSubmatch(yearFirst(fullYear(spelling), order))
	if m == nil {
		return fact
	}
	day, ok := parseAny(dayLayouts, m[1])
	clock, timed := parseAny(timeLayouts, strings.ToUpper(strings.ReplaceAll(m[2], " ", "")))
	zone, zoned := parseAny([]string{"-07:00", "-0700", "-07"}, m[3])
	_, offset := zone.Zone()
	moment := day.Add(time.Duration(clock.Hour()*3600+clock.Minute()*60+clock.Second()-offset) * time.Second)
	switch {
	case !ok || (m[2] != "" && !timed) || (!zoned && strings.ContainsAny(m[3], "+-")):
	case m[3] != "":
		fact.Value = moment.Format(time.RFC3339)
	case timed:
		fact.Value = moment.Format(localTime)
	default:
		fact.Value = day.Format(time.DateOnly)
	}
	return fact
}

func parseAny(layouts []string, s string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, s); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// fullYear writes out the year of 3/14/26.
func fullYear(spelling string) string { return shortYear.ReplaceAllString(spelling, "${1}20$2$3") }

// orderOf returns the order that a date such as 31/01/2026 proves.
func orderOf(spelling string) (order DateOrder, ambiguous bool) {
	m := slashed.FindStringSubmatch(fullYear(spelling))
	if m == nil {
		return AnyOrder, false
	}
	first, _ := strconv.Atoi(m[1])
	second, _ := strconv.Atoi(m[2])
	switch {
	case first > 12:
		return DayFirst, false
	case second > 12:
		return MonthFirst, false
	}
	return AnyOrder, first != second
}

// yearFirst rewrites a date such as 31/01/2026, if its order is known.
func yearFirst(spelling string, order DateOrder) string {
	own, ambiguous := orderOf(spelling)
	switch {
	case ambiguous && order == AnyOrder:
		return spelling
	case own == MonthFirst || (ambiguous && order == MonthFirst):
		return slashed.ReplaceAllString(spelling, "$3-$1-$2")
	}
	return slashed.ReplaceAllString(spelling, "$3-$2-$1")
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
