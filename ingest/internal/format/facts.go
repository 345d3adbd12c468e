package format

import (
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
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
	if d.Hardware.Spelling != "" {
		return
	}
	if name, _ := names.Accelerator(d.Accelerator.Spelling); name != schema.NoAccelerator {
		d.Hardware.Spelling = strings.TrimPrefix(name, "1 × ")
	}
}

// CountedBy notes a tokenizer that is named after another model than the run's. That is
// no fault in itself, as models share tokenizers and servers give them other names.
func (d *Draft) CountedBy(tokenizer string) {
	model, other := names.Model(d.Model.Spelling), names.Model(tokenizer)
	a, b := grid.Letters(model.Name), grid.Letters(other.Name)
	if !model.Generic && !other.Generic && !strings.Contains(a, b) && !strings.Contains(b, a) {
		d.Notes = append(d.Notes,
			"The client used the tokenizer of "+other.Name+". If this model has another, lengths and token rates are off.")
	}
}
