package tree

import (
	"fmt"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
)

// A keyTable holds the keys of the objects at one depth, each once, as rows repeat theirs. It also finds the
// duplicates within an object, for which the decoder would compare each key with all before it.
type keyTable struct {
	byName map[string]*key
	last   *key
}

type key struct {
	name string
	// literal marks a name that a text can spell without escapes.
	literal bool
	// object is the last that had the key, and next the key that followed it then.
	object *Node
	next   *key
}

// mostKeys is far more than a row has. A table with more holds ids, and is not kept for the next object.
const mostKeys = 1000

// key returns the name that a token spells, unless the object has it already.
func (p *parser) key(token []byte, object *Node, t *keyTable) (string, error) {
	if t.last == nil || t.last.object != object && len(t.byName) > mostKeys {
		*t = keyTable{map[string]*key{}, new(key)}
	}
	k := t.last.next
	if k == nil || !k.literal || k.name != string(token[1:len(token)-1]) {
		name, err := p.unquote(token)
		if err != nil {
			return "", err
		}
		if k = t.byName[name]; k == nil {
			k = &key{name: name, literal: !strings.Contains(name, `\`)}
			t.byName[name] = k
		}
	}
	if k.object == object {
		return "", p.tokenError(fmt.Sprintf("duplicate key %q in one object, so its value is ambiguous", plain.Shorten(k.name, 60)))
	}
	k.object, t.last.next, t.last = object, k, k
	return k.name, nil
}
