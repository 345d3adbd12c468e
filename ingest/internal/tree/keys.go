package tree

import (
	"fmt"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
)

// A keyTable holds each key of a text once, as rows repeat theirs. It also finds the duplicates within an
// object, for which the decoder would compare each key with all before it.
type keyTable struct {
	all  map[keyName]*key
	last *key
}

// A keyName has a depth, so that no inner object comes between two uses of a key in one object.
type keyName struct {
	name  string
	depth int
}

type key struct {
	keyName
	// escaped marks a name that a text cannot spell as it is.
	escaped bool
	// object is the last that had the key, and next the key that followed it there.
	object *Node
	next   *key
}

// key returns the name that a token spells, unless the object has it already.
func (p *parser) key(token []byte, object *Node, depth int) (string, error) {
	k := p.keys.last.next
	if k == nil || k.depth != depth || k.escaped || k.name != string(token[1:len(token)-1]) {
		if k = p.keys.all[keyName{string(token[1 : len(token)-1]), depth}]; k == nil || k.escaped {
			name, err := p.unquote(token)
			if err != nil {
				return "", err
			}
			k = p.keys.add(keyName{name, depth})
		}
	}
	if k.object == object {
		return "", p.tokenError(fmt.Sprintf("duplicate key %q in one object, so its value is ambiguous", plain.Shorten(k.name, 60)))
	}
	k.object, p.keys.last.next, p.keys.last = object, k, k
	return k.name, nil
}

func (t *keyTable) add(name keyName) *key {
	if t.all[name] == nil {
		t.all[name] = &key{keyName: name, escaped: strings.Contains(name.name, `\`)}
	}
	return t.all[name]
}
