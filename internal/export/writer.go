package export

import (
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// text builds JSON by appending. A large archive exports gigabytes, which
// marshalling by reflection would spend most of a site's build on.
type text []byte

// key starts a member, or with "" an element.
func (t *text) key(name string) {
	if last := (*t)[len(*t)-1]; last != '{' && last != '[' && last != '\n' {
		*t = append(*t, ',')
	}
	if name != "" {
		*t = append(append(append(*t, '"'), name...), '"', ':')
	}
}

func (t *text) raw(name, value string) {
	t.key(name)
	*t = append(*t, value...)
}

func (t *text) end(closer byte) { *t = append(*t, closer) }

func (t *text) quote(s string) {
	*t, _ = jsontext.AppendQuote(*t, s) // Invalid UTF-8 is replaced, which is what we want.
}

// word writes one of our own words, which need no escapes.
func (t *text) word(name, value string) {
	t.key(name)
	*t = append(append(append(*t, '"'), value...), '"')
}

func (t *text) string(name, value string) {
	t.key(name)
	t.quote(value)
}

// known writes null for an empty string.
func (t *text) known(name, value string) {
	if value == "" {
		t.raw(name, "null")
	} else {
		t.string(name, value)
	}
}

// given leaves an empty string out.
func (t *text) given(name, value string) {
	if value != "" {
		t.string(name, value)
	}
}

func (t *text) strings(name string, values []string) {
	t.raw(name, "[")
	for _, v := range values {
		t.string("", v)
	}
	t.end(']')
}

func (t *text) bool(name string, value bool) { t.raw(name, strconv.FormatBool(value)) }

func (t *text) int(name string, value int) {
	t.key(name)
	*t = strconv.AppendInt(*t, int64(value), 10)
}

// count writes null for 0.
func (t *text) count(name string, value int) {
	if value == 0 {
		t.raw(name, "null")
	} else {
		t.int(name, value)
	}
}

func (t *text) optionalInt(name string, value *int) {
	if value == nil {
		t.raw(name, "null")
	} else {
		t.int(name, *value)
	}
}

func (t *text) float(name string, value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		t.raw(name, "null")
		return
	}
	t.key(name)
	*t = appendFloat(*t, value)
}

func (t *text) optionalFloat(name string, value *float64) {
	if value == nil {
		t.raw(name, "null")
	} else {
		t.float(name, *value)
	}
}

// appendFloat writes the fewest digits that read back as the same number.
func appendFloat(b []byte, v float64) []byte {
	if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(b, v, 'g', -1, 64)
	}
	return strconv.AppendFloat(b, v, 'f', -1, 64)
}

// line starts the object that is an array's i-th element, on a line of its own.
func (t *text) line(i int) {
	if i > 0 {
		*t = append(*t, ',')
	}
	*t = append(*t, '\n', '{')
}
