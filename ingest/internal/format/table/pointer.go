package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/plain"
)

// An object is a JSON value that `rows` leads to.
type object struct {
	*tree.Node
	// root is the document that holds it, or the element of a document that is an array.
	root *tree.Node
	// keyed holds the members whose keys the pointer captures, from the outermost.
	keyed []*tree.Node
}

// selectRows follows `rows` from each document, and takes the elements of an array that it ends
// at. Where it leads nowhere, the problem says so. A line that did not parse stays as a null.
func selectRows(docs []*tree.Node, pointer string) (found []object, problem string) {
	tokens := strings.Split(strings.TrimSuffix(pointer, "/"), "/")[1:]
	for _, doc := range docs {
		found = append(found, object{Node: doc, root: doc})
	}
	if len(tokens) > 0 && !isWildcard(tokens[0]) && strings.Trim(tokens[0], "0123456789") != "" {
		found = elements(found)
	}
	for i, token := range tokens {
		next := step(found, token)
		if len(next) == 0 && len(found) > 0 {
			keys := lo.Map(found[0].Items(), func(kid *tree.Node, _ int) string { return kid.Key() })
			return nil, fmt.Sprintf("`rows` is %q, but the file has nothing at %q%s",
				plain.Shorten(pointer, 120), plain.Shorten("/"+strings.Join(tokens[:i+1], "/"), 120), nearest(token, keys))
		}
		found = next
	}
	return elements(found), ""
}

func isWildcard(token string) bool { return strings.ContainsAny(token, "*{") }

// step follows one token of `rows` from each object.
func step(from []object, token string) (to []object) {
	var key *pattern
	if isWildcard(token) && token != "*" {
		key = compile(tree.Unescape(token))
	}
	for _, o := range from {
		if !isWildcard(token) {
			if kid := o.At("/" + token); kid != nil {
				to = append(to, o.down(kid))
			}
			continue
		}
		for _, kid := range o.Items() {
			if next := o.down(kid); token == "*" {
				to = append(to, next)
			} else if key.captures(keyOf(kid)) != nil {
				if len(key.names) > 0 {
					next.keyed = append(slices.Clip(o.keyed), kid)
				}
				to = append(to, next)
			}
		}
	}
	return to
}

// keyOf returns a member's key, or an element's index.
func keyOf(n *tree.Node) string {
	if n.Parent().Kind() == tree.Array {
		return strconv.Itoa(n.Index())
	}
	return n.Key()
}

func (o object) down(kid *tree.Node) object {
	if o.Node == o.root && o.Kind() == tree.Array {
		o.root = kid
	}
	o.Node = kid
	return o
}

// elements replaces each array by its elements.
func elements(objects []object) []object {
	all := make([]object, 0, len(objects))
	for _, o := range objects {
		if o.Kind() != tree.Array {
			all = append(all, o)
			continue
		}
		for _, kid := range o.Items() {
			all = append(all, o.down(kid))
		}
	}
	return all
}

// start returns the value that a key of `columns` starts from, and the rest of the key. An array
// that ../ ends at counts as the object that holds it.
func (o object) start(key string) (*tree.Node, string) {
	if rest, ok := strings.CutPrefix(key, "/"); ok {
		return o.root, rest
	}
	from := o.Node
	for strings.HasPrefix(key, "../") {
		from, key = from.Parent(), key[len("../"):]
	}
	for from != o.Node && from.Kind() == tree.Array {
		from = from.Parent()
	}
	return from, key
}
