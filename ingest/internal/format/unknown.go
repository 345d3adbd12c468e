package format

import (
	"math"
	"strings"
	"unique"

	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// An Extra is a key or a column that neither a reader nor a map knows.
type Extra struct {
	Key unique.Handle[string]
	// Number is NaN for a text. A script's JSON has dozens in each row, and few ever need spelling.
	Number float64
	text   string
}

// Value returns the text, or spells the number.
func (e Extra) Value() string {
	if math.IsNaN(e.Number) {
		return e.text
	}
	return tree.NewNumber(e.Number, "", 0).Text()
}

// Bounds on the extras of one run, which many runs may take from one object. A longer
// key is text, and no name.
const maxExtras, longestKey, longestValue = 100, 200, 4096

// Unknown records a key or a column that nothing reads. It becomes a setting only if
// it tells otherwise equal runs apart, and its value is published only if it is harmless.
func (d *Draft) Unknown(key, value string) {
	d.addExtra(Extra{unique.Make(key), math.NaN(), strings.TrimSpace(value[:min(len(value), longestValue)])})
}

// UnknownNumber is Unknown for a number of JSON.
func (d *Draft) UnknownNumber(key unique.Handle[string], number float64) {
	d.addExtra(Extra{Key: key, Number: number})
}

func (d *Draft) addExtra(e Extra) {
	if key := e.Key.Value(); len(d.Extras) < maxExtras && key != "" && len(key) <= longestKey {
		d.Extras = append(d.Extras, e)
	}
}

// UnknownFrom is Unknown for a member of an object. It takes the members of an object
// as key/member, and a list of names as one value. Long lists, and those of numbers, are samples.
func (d *Draft) UnknownFrom(n *tree.Node) { d.unknownAt(n.Key(), n) }

func (d *Draft) unknownAt(key string, n *tree.Node) {
	if len(d.Extras) == maxExtras || len(n.Items()) > maxExtras {
		return
	}
	switch n.Kind() {
	case tree.String, tree.Number, tree.Bool:
		d.Unknown(key, SettingText(n))
	case tree.Array:
		if len(n.Floats()) == 0 && len(n.Texts()) > 0 {
			d.Unknown(key, strings.Join(n.Texts(), ","))
		}
	case tree.Object:
		for _, kid := range n.Items() {
			d.unknownAt(key+"/"+kid.Key(), kid)
		}
	}
}
