package compare

// A Numbering numbers keys from 0, in the order in which they are first seen. The zero value is ready to use.
// A map would hash each key again, and could not keep its memory for the next, smaller task.
type Numbering struct {
	keys []Key
	// table is an open-addressed hash table of each key's number plus one. Its size is a power of two.
	table []int32
}

// Of returns a key's number, and whether the key is new.
func (n *Numbering) Of(key Key) (number int, isNew bool) {
	if 2*len(n.keys) >= len(n.table) {
		n.grow()
	}
	for i := key; ; i++ {
		at := &n.table[i&Key(len(n.table)-1)]
		if *at == 0 {
			n.keys = append(n.keys, key)
			*at = int32(len(n.keys))
			return len(n.keys) - 1, true
		}
		if n.keys[*at-1] == key {
			return int(*at - 1), false
		}
	}
}

func (n *Numbering) grow() {
	keys := n.keys
	n.keys, n.table = keys[:0], append(n.table[:0], make([]int32, max(32, 4*len(n.table)))...)
	for _, key := range keys {
		n.Of(key)
	}
}
