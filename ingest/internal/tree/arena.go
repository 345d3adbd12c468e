package tree

import "sync"

// An arena hands out the memory of one stream's nodes. Reusing it for the next
// file saves half of all that a load allocates.
type arena struct {
	nodes slabs[Node]
	lists slabs[*Node]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

const (
	slabSize = 1024
	// maxKept bounds the slabs that wait for reuse, after a very large file.
	maxKept = 256
)

type slabs[T any] struct {
	all [][]T
	// used counts the slabs that have been started, and free is the last one's rest.
	used int
	free []T
}

// take returns room for n values, which may hold earlier ones.
func (s *slabs[T]) take(n int) []T {
	if n > slabSize/4 {
		return make([]T, n)
	}
	if n > len(s.free) {
		if s.used == len(s.all) {
			s.all = append(s.all, make([]T, slabSize))
		}
		s.free = s.all[s.used]
		s.used++
	}
	room := s.free[:n:n]
	s.free = s.free[n:]
	return room
}

// Release gives the stream's memory back. None of its nodes may be used after
// that. A stream that is never released is collected like any other value.
func (s *Stream) Release() {
	if a := s.arena; a != nil && len(a.nodes.all) <= maxKept {
		a.nodes.used, a.nodes.free, a.lists.used, a.lists.free = 0, nil, 0, nil
		arenas.Put(a)
	}
	*s = Stream{}
}
