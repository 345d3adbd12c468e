package format

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// A Clock reads a column of timestamps, of which only the differences matter.
type Clock struct {
	Order DateOrder
	// head and tail are what stood around the seconds of the latest cell, and minute is the time that they give.
	head, tail string
	minute     float64
}

// Day is the seconds of one day.
const Day = 24 * 60 * 60

// Seconds returns the time of a cell such as "14.03.2026 10:00:04.6" or "10:00:04". It is NaN for one without seconds,
// and for a date that is not certain. A time without a date is taken to lie within half a day of the one before it.
func (c *Clock) Seconds(cell string) float64 {
	start := strings.IndexByte(cell, ':') + len(":00:")
	if start < len("0:00:") || start > len(cell) || cell[start-1] != ':' {
		return math.NaN()
	}
	end := start
	for end < len(cell) && (cell[end]-'0' <= 9 || cell[end] == '.' || cell[end] == ',') {
		end++
	}
	seconds, err := strconv.ParseFloat(strings.Replace(cell[start:end], ",", ".", 1), 64)
	if err != nil {
		return math.NaN()
	}
	if head, tail := cell[:start], cell[end:]; head != c.head || tail != c.tail {
		minute := c.parse(head + "00" + tail)
		if math.IsNaN(minute) {
			return minute
		}
		c.head, c.tail, c.minute = head, tail, minute
	}
	return c.minute + seconds
}

func (c *Clock) parse(spelling string) float64 {
	if at, ok := parseAny([]string{time.RFC3339, localTime}, readDate(spelling).in(c.Order)); ok {
		return float64(at.Unix())
	}
	if at, ok := parseTime(spelling); ok {
		return c.minute + math.Remainder(float64(at.Unix())-c.minute, Day)
	}
	return math.NaN()
}

// ClockSeconds returns a clock's number in seconds. One that is too large for seconds since 1970 counts thousandths, or finer.
func ClockSeconds(v float64) float64 {
	for v > 1e11 && !math.IsInf(v, 0) {
		v /= 1000
	}
	return v
}

// MayBeDays reports whether a number may be a spreadsheet's date, which counts days: one between 1982 and 2119.
func MayBeDays(v float64) bool { return v >= 30_000 && v <= 80_000 }
