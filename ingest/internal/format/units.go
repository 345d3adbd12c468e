package format

import "strings"

// units lists, for each unit of the catalogue, the others that convert to it.
// Names are in lower case, without spaces.
var units = map[string][]struct {
	names string
	Unit
}{
	"s": {
		{"s sec secs second seconds", AsIs}, {"ms msec millisecond milliseconds", Milliseconds},
		{"us µs μs microseconds", Unit{1e6, "microseconds / 10⁶"}}, {"ns nanoseconds", Nanoseconds},
		{"min minutes", Unit{1.0 / 60, "minutes × 60"}}, {"days", Unit{1.0 / Day, "days × 86400"}},
	},
	"tok/s": {{"tok/s t/s tps tk/s token/s tokens/s tok/sec token/sec tokens/sec tokens/second toks/s", AsIs}},
	"req/s": {{"req/s rps qps requests/s requests/sec", AsIs}, {"req/min rpm", PerMinute}},
	"GiB": {
		{"gib", AsIs}, {"gb", Unit{1 << 30 / 1e9, "GB × 10⁹ / 2³⁰"}}, {"mib", Unit{1 << 10, "MiB / 1024"}},
		{"mb", Unit{1 << 30 / 1e6, "MB × 10⁶ / 2³⁰"}}, {"kib", Unit{1 << 20, "KiB / 2²⁰"}}, {"bytes", Bytes},
	},
	"%":        {{"% pct percent", AsIs}, {"ratio", Ratio}},
	"tokens":   {{"tokens token tok", AsIs}},
	"requests": {{"requests users user clients streams", AsIs}},
	"W": {
		{"w watt watts", AsIs}, {"kw kilowatts", Unit{1e-3, "kW × 1000"}}, {"mw milliwatts", Unit{1e3, "mW / 1000"}},
		{"uw µw μw microwatts", Unit{1e6, "µW / 10⁶"}},
	},
	"°C":      {{"°c c", AsIs}},
	"J/token": {{"j/token j/tok", AsIs}},
}

// ParseUnit returns the conversion from a unit as people spell it to one of the
// catalogue or of an own figure, if there is one.
func ParseUnit(spelling, to string) (Unit, bool) {
	if unitKey(spelling) == unitKey(to) {
		return AsIs, true
	}
	if units[to] != nil {
		return findUnit(to, spelling)
	}
	for family := range units { // No spelling is in two families.
		target, isTarget := findUnit(family, to)
		if from, ok := findUnit(family, spelling); ok && isTarget && from != target {
			return Unit{target.Convert(1) / from.Convert(1), spelling + " as " + to}, true
		} else if ok && isTarget {
			return AsIs, true
		}
	}
	return AsIs, false
}

func unitKey(spelling string) string { return strings.ToLower(strings.ReplaceAll(spelling, " ", "")) }

func findUnit(family, spelling string) (Unit, bool) {
	spelling = unitKey(spelling)
	for _, u := range units[family] {
		for name := range strings.FieldsSeq(u.names) {
			if name == spelling {
				return u.Unit, true
			}
		}
	}
	return AsIs, false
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
