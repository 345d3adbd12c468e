package tree

import "slices"

// A numberList holds the elements of an array that has only numbers and stands
// in another array, such as one request's gaps between tokens. Such lists are
// nearly all of a detailed load test, and a node takes twelve times the memory of
// its number.
type numberList struct {
	values []float64
	// starts has an entry for each line on which elements stand.
	starts []lineStart
}

// A lineStart is the index of the first element on a line.
type lineStart struct{ index, line int32 }

func (l *numberList) add(v float64, line int) {
	if n := len(l.starts); n == 0 || l.starts[n-1].line != int32(line) {
		l.starts = append(l.starts, lineStart{int32(len(l.values)), int32(line)})
	}
	l.values = append(l.values, v)
}

// take returns a copy without spare capacity, and empties the list.
func (l *numberList) take() *numberList {
	taken := &numberList{slices.Clone(l.values), slices.Clone(l.starts)}
	l.values, l.starts = l.values[:0], l.starts[:0]
	return taken
}

// expand gives each of the array's numbers a node.
func (n *Node) expand() {
	values, starts := n.numbers.values, n.numbers.starts
	n.numbers, n.kids = nil, make([]*Node, 0, len(values))
	for i, v := range values {
		if len(starts) > 1 && int(starts[1].index) == i {
			starts = starts[1:]
		}
		n.Append(NewNumber(v, "", int(starts[0].line)))
	}
}
