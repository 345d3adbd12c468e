package compare

import (
	"hash/maphash"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/benchbook/benchbook/schema"
)

// A Key stands for a value, or for those of several dimensions, when results are grouped. It is 0 for an unknown value.
// Like a cohort's name it is a 64-bit hash. It differs from process to process, so nothing shows it or is sorted by it.
type Key uint64

var seed = maphash.MakeSeed()

// KeyFor returns the key of any value.
func KeyFor[T comparable](value T) Key { return Key(maphash.Comparable(seed, value)) }

// Then joins two keys, in their order.
func (k Key) Then(next Key) Key {
	return Key(bits.RotateLeft64(uint64(k)*0x9e3779b97f4a7c15, 31)) + next
}

// KeyOf is equal for results that have the same values of some dimensions.
func KeyOf(dims []Dimension, r *Result) (key Key) {
	for _, d := range dims {
		key = key.Then(d.KeyOf(r))
	}
	return key
}

// KeyOf is equal for results that have the same value.
func (d Dimension) KeyOf(r *Result) Key {
	if d.slot < len(r.keys) {
		return r.keys[d.slot]
	}
	if text := d.Of(r); text != "" {
		return Key(maphash.String(seed, text))
	}
	return 0
}

// Known reports whether a result has a value.
func (d Dimension) Known(r *Result) bool { return d.KeyOf(r) != 0 }

// slots counts the dimensions that have one. Choosing a site's questions compares millions
// of keys, so an Index keeps those of each result's setup and workload, in a slot for each dimension.
var slots atomic.Int32

func nextSlot() int { return int(slots.Add(1)) - 1 }

// keysOf has only the first slots of an archive with many rare settings, so that memory stays in proportion to the input.
func keysOf(r *Result) []Key {
	dims := append(SetupDimensions([]*schema.Run{r.Run}), ByWorkload, BySetup, ByKnownModel, ByScope, bySettings)
	keys := make([]Key, min(8*len(dims), int(slots.Load())))
	for _, d := range dims {
		if d.slot < len(keys) {
			keys[d.slot] = d.KeyOf(r)
		}
	}
	return keys
}

const noSlot = math.MaxInt
