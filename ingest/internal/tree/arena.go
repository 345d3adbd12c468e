package tree

import "sync"

// An arena hands out the nodes of one text from blocks that the next text reuses. Without
// it, allocating and collecting nodes takes a quarter of the time to load JSON results.
type arena struct {
	blocks []*block
	// nodes and kids are the unused ends of the last block.
	nodes []Node
	kids  []*Node
	// small marks a text that would leave most of a block unused.
	small bool
}

// blockNodes is the number of nodes in a block, and smallText the size of a text with about as many.
const blockNodes, smallText = 512, 8 << 10

type block struct {
	nodes [blockNodes]Node
	kids  [blockNodes]*Node
}

var freeBlocks = sync.Pool{New: func() any { return new(block) }}

// node returns a node that the caller must overwrite.
func (a *arena) node() *Node {
	if a.small {
		return new(Node)
	}
	if len(a.nodes) == 0 {
		b := freeBlocks.Get().(*block)
		a.blocks, a.nodes, a.kids = append(a.blocks, b), b.nodes[:], b.kids[:]
	}
	n := &a.nodes[0]
	a.nodes = a.nodes[1:]
	return n
}

// list returns an empty list with room for count nodes, or nil if the block has none.
func (a *arena) list(count int) (list []*Node) {
	if count > 0 && count <= len(a.kids) {
		list, a.kids = a.kids[:0:count], a.kids[count:]
	}
	return list
}

// Release ends the life of the stream's nodes, so that another text can have their memory.
// It is optional. Strings and lists of numbers that were taken from the nodes stay valid.
func (s *Stream) Release() {
	for _, b := range s.blocks {
		freeBlocks.Put(b)
	}
	*s = Stream{}
}
