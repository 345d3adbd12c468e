package compare

import "slices"

// scanned is how many values are found faster by a scan than by a hash.
const scanned = 12

// A Numbering numbers values from 0, in the order in which they are first seen. The zero value is ready to use.
type Numbering[T comparable] struct {
	Values []T
	// later has the numbers of the values that are not scanned.
	later map[T]int
}

// Of returns a value's number.
func (n *Numbering[T]) Of(value T) int {
	if number := slices.Index(n.Values[:min(len(n.Values), scanned)], value); number >= 0 {
		return number
	}
	number := len(n.Values)
	if number >= scanned {
		if known, ok := n.later[value]; ok {
			return known
		}
		if n.later == nil {
			n.later = map[T]int{}
		}
		n.later[value] = number
	}
	n.Values = append(n.Values, value)
	return number
}
