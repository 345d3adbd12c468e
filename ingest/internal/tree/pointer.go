package tree

import (
	"strconv"
	"strings"
)

// Unescape returns the key that a token of a pointer spells.
var Unescape = strings.NewReplacer("~1", "/", "~0", "~").Replace

var escaper = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the node's JSON Pointer.
func (n *Node) Pointer() string {
	var buf [128]byte
	return string(n.appendPointer(buf[:0]))
}

func (n *Node) appendPointer(buf []byte) []byte {
	if n.Parent() == nil {
		return buf
	}
	buf = append(n.parent.appendPointer(buf), '/')
	if n.parent.kind == Array {
		return strconv.AppendInt(buf, int64(n.index), 10)
	}
	return append(buf, escaper.Replace(n.key)...)
}

// At follows a JSON Pointer down from the node.
func (n *Node) At(pointer string) *Node {
	return n.follow(pointer, func(object *Node, key string) *Node { return object.Get(key) })
}

// Follow is At for a path without the first slash. A key that has a slash of its own, such as tok/s, needs no escape.
func (n *Node) Follow(path string) *Node {
	if kid := n.Get(path); kid != nil || n == nil {
		return kid
	}
	first, rest, deeper := strings.Cut(path, "/")
	kid := n.Get(first)
	if kid == nil && (n.kind == Array || strings.Contains(first, "~")) {
		kid = n.At("/" + first)
	}
	if !deeper {
		return kid
	}
	return kid.Follow(rest)
}

func (n *Node) follow(pointer string, member func(object *Node, key string) *Node) *Node {
	for _, token := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(token); err == nil && n.Kind() == Array && i >= 0 && i < len(n.Items()) {
			n = n.kids[i]
		} else {
			n = member(n, Unescape(token))
		}
	}
	return n
}

// An Index follows many pointers from one node, without searching an object anew
// for each.
type Index struct {
	root    *Node
	members map[*Node]map[string]*Node
}

// NewIndex returns an index of what lies below root.
func NewIndex(root *Node) *Index { return &Index{root, map[*Node]map[string]*Node{}} }

// At resolves a JSON Pointer from the root.
func (x *Index) At(pointer string) *Node {
	return x.root.follow(pointer, func(object *Node, key string) *Node {
		if x.members[object] == nil && object.Kind() == Object {
			x.members[object] = make(map[string]*Node, len(object.kids))
			for _, kid := range object.kids {
				x.members[object][kid.key] = kid
			}
		}
		return x.members[object][key]
	})
}
