package compare

import "slices"

// A Numbering numbers values from 0, in the order in which they are first seen. The zero value is ready to use.
type Numbering[T comparable] struct {
	Count int
	// The first few values are found by a scan, which is faster than a hash, and needs no memory.
	first [12]T
	later map[T]int
}

// Of returns a value's number, and whether the value is new.
func (n *Numbering[T]) Of(value T) (number int, isNew bool) {
	if number = slices.Index(n.first[:min(n.Count, len(n.first))], value); number >= 0 {
		return number, false
	}
	if number, known := n.later[value]; known {
		return number, false
	}
	switch {
	case n.Count < len(n.first):
		n.first[n.Count] = value
	case n.later == nil:
		n.later = map[T]int{value: n.Count}
	default:
		n.later[value] = n.Count
	}
	n.Count++
	return n.Count - 1, true
}
