package compare

import (
	"math"
	"slices"
	"sync/atomic"
	"unique"

	"github.com/benchbook/benchbook/schema"
)

// slots counts the dimensions that have one. Choosing a site's questions compares and hashes millions
// of keys, so an Index interns those of each result's setup and workload, in a slot for each dimension.
var slots atomic.Int32

func newDimension(f schema.Field) *dimension {
	d := &dimension{Field: f, slot: math.MaxInt}
	if (Dimension{d}).OfSetup() || f.Name == WorkloadName {
		d.slot = int(slots.Add(1)) - 1
	}
	return d
}

var noKey = unique.Make("")

// keysOf has only the first slots of an archive with many rare settings, so that memory stays in proportion to the input.
func keysOf(r *Result) []unique.Handle[string] {
	dims := append(SetupDimensions([]*schema.Run{r.Run}), ByWorkload)
	keys := slices.Repeat([]unique.Handle[string]{noKey}, min(8*len(dims), int(slots.Load())))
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
