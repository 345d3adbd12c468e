package format

import (
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Detail keeps a scalar that is shown but not compared, if it is there.
func (d *Draft) Detail(name string, n *tree.Node) { d.Remark(name, n.Text(), n) }

// Remark is Detail for a text that follows from what stands at n.
func (d *Draft) Remark(name, text string, n *tree.Node) {
	if text != "" {
		d.Details = append(d.Details, schema.Detail{Name: name, Value: text, Pointer: n.Pointer()})
	}
}

// AppendDetail appends a scalar as a detail, if it is there.
func AppendDetail(details []schema.Detail, name string, n *tree.Node) []schema.Detail {
	if text := n.Text(); text != "" {
		details = append(details, schema.Detail{Name: name, Value: text, Pointer: n.Pointer()})
	}
	return details
}

// SetFrom records a scalar as a setting, if it is there.
func (d *Draft) SetFrom(name string, n *tree.Node) {
	if value := SettingText(n); value != "" {
		d.Set(name, value, schema.FromFile)
	}
}

// SettingText spells a scalar as settings do, with "on" and "off" for booleans.
func SettingText(n *tree.Node) string {
	switch {
	case n.Is(true):
		return "on"
	case n.Is(false):
		return "off"
	}
	return strings.TrimSpace(n.Text())
}

// Spelled returns a fact that is yet to be normalised.
func Spelled(n *tree.Node) schema.Fact { return schema.Fact{Spelling: strings.TrimSpace(n.Text())} }

// HardwareFromAccelerator names a machine after its cards, if nothing else does.
func (d *Draft) HardwareFromAccelerator() {
	if name, _ := names.Accelerator(d.Accelerator.Spelling); d.Hardware.Spelling == "" && name != schema.NoAccelerator {
		d.Hardware.Spelling = strings.TrimPrefix(name, "1 × ")
	}
}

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
