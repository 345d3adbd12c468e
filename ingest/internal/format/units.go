package format

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
)

// A namedUnit converts to one of the catalogue. Its names are in lower case, without spaces.
type namedUnit struct {
	to, names string
	Unit
}

var units = []namedUnit{
	{"s", "s sec secs second seconds", AsIs}, {"s", "ms msec millisecond milliseconds", Milliseconds},
	{"s", "us µs μs microseconds", Unit{1e6, "microseconds / 10⁶"}}, {"s", "ns nanoseconds", Nanoseconds},
	{"s", "min minutes", Unit{1.0 / 60, "minutes × 60"}}, {"s", "days", Unit{1.0 / Day, "days × 86400"}},
	{"tok/s", "tok/s t/s tps tk/s token/s tokens/s tok/sec token/sec tokens/sec tokens/second toks/s", AsIs},
	{"req/s", "req/s rps qps requests/s requests/sec", AsIs}, {"req/s", "req/min rpm", PerMinute},
	{"GiB", "gib", AsIs}, {"GiB", "gb", Unit{1 << 30 / 1e9, "GB × 10⁹ / 2³⁰"}}, {"GiB", "mib", Unit{1 << 10, "MiB / 1024"}},
	{"GiB", "mb", Unit{1 << 30 / 1e6, "MB × 10⁶ / 2³⁰"}}, {"GiB", "kib", Unit{1 << 20, "KiB / 2²⁰"}}, {"GiB", "bytes", Bytes},
	{"%", "% pct percent", AsIs}, {"%", "ratio", Ratio},
	{"tokens", "tokens token tok", AsIs},
	{"requests", "requests users user clients streams", AsIs},
	{"W", "w watt watts", AsIs}, {"W", "kw kilowatts", Unit{1e-3, "kW × 1000"}},
	{"W", "mw milliwatts", Unit{1e3, "mW / 1000"}}, {"W", "uw µw μw microwatts", Unit{1e6, "µW / 10⁶"}},
	{"°C", "°c c", AsIs},
	{"J/token", "j/token j/tok", AsIs},
}

// findUnit makes a spelling that it does not know a unit of its own.
var findUnit = names.Memo(func(spelling string) namedUnit {
	key := strings.ToLower(strings.ReplaceAll(spelling, " ", ""))
	return lo.FindOrElse(units, namedUnit{to: key}, func(u namedUnit) bool { return slices.Contains(strings.Fields(u.names), key) })
})

// ParseUnit returns the conversion from a unit as people spell it to one of the
// catalogue or of an own figure, if there is one.
func ParseUnit(spelling, to string) (Unit, bool) {
	from, target := findUnit(spelling), findUnit(to)
	switch {
	case from == target || from.to != target.to:
		return AsIs, from == target
	case to == target.to:
		return from.Unit, true
	}
	return Unit{target.Convert(1) / from.Convert(1), spelling + " as " + to}, true
}

// A Unit converts a file's figures to the catalogue's unit.
type Unit struct {
	// Per is how many of the file's unit make one of the catalogue's; 0 means 1.
	Per     float64
	Formula string
}

// Units that several formats use.
var (
	AsIs         = Unit{}
	Milliseconds = Unit{1e3, "milliseconds / 1000"}
	Nanoseconds  = Unit{1e9, "nanoseconds / 10⁹"}
	Bytes        = Unit{1 << 30, "bytes / 2³⁰"}
	PerMinute    = Unit{60, "requests a minute / 60"}
	Ratio        = Unit{0.01, "ratio × 100"}
)

// Convert returns a figure in the catalogue's unit.
func (u Unit) Convert(v float64) float64 {
	if u.Per == 0 {
		return v
	}
	return v / u.Per
}
