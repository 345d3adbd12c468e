package compare

import (
	"slices"
	"sync/atomic"
	"unique"

	"github.com/benchbook/benchbook/schema"
)

// Choosing a site's questions compares and hashes millions of keys. So an Index interns those of each
// result's setup and workload, in a slot for each dimension. Beyond noSlot dimensions, they are looked up.
const noSlot = 48

var slotsTaken atomic.Int32

func newDimension(f schema.Field) *dimension {
	d := &dimension{Field: f, slot: noSlot}
	if (Dimension{d}).OfSetup() || f.Name == WorkloadName {
		d.slot = min(noSlot, int(slotsTaken.Add(1))-1)
	}
	return d
}

var noKey = unique.Make("")

func keysOf(r *Result) []unique.Handle[string] {
	dims := append(SetupDimensions([]*schema.Run{r.Run}), ByWorkload)
	keys := slices.Repeat([]unique.Handle[string]{noKey}, min(noSlot, int(slotsTaken.Load())))
	for _, d := range dims {
		if d.slot < len(keys) {
			keys[d.slot] = d.handle(r)
		}
	}
	return keys
}

// handle is Of, interned.
func (d Dimension) handle(r *Result) unique.Handle[string] {
	if d.slot < len(r.keys) {
		return r.keys[d.slot]
	}
	if key := d.Of(r); key != "" {
		return unique.Make(key)
	}
	return noKey
}
