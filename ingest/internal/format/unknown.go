package format

import (
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// An Extra is a key or a column that neither a reader nor a map knows.
type Extra struct{ Key, Value string }

// Bounds on the extras of one run, which many runs may take from one object. A longer
// key is text, and no name.
const maxExtras, longestKey, longestValue = 100, 200, 4096

// Unknown records a key or a column that nothing reads. It becomes a setting only if
// it tells otherwise equal runs apart, and its value is published only if it is harmless.
func (d *Draft) Unknown(key, value string) {
	if len(d.Extras) < maxExtras && key != "" && len(key) <= longestKey {
		d.Extras = append(d.Extras, Extra{key, strings.TrimSpace(value[:min(len(value), longestValue)])})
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
