package tree

import (
	"bytes"
	"testing"
)

// walk checks that every node has a line of the text, and is where its pointer says.
func walk(t *testing.T, root, n *Node, lines int) {
	if n.Line() < 1 || n.Line() > lines || root.At(n.Pointer()) != n {
		t.Fatalf("%q is on line %d of %d, or is not at its pointer", n.Pointer(), n.Line(), lines)
	}
	for _, kid := range n.Items() {
		walk(t, root, kid, lines)
	}
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1, NaN, -Infinity], "b/~": {}}`, "log\n{\"a\": 1}\n{\"a\": \n{\"a\": 3}", "[\nlog: x\n {\"a\": nan}\n,{", `{"a": 1e9999999}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, doc := range ParseJSON(text).Docs {
			root := doc
			if doc.Parent() != nil {
				root = doc.Parent()
			}
			walk(t, root, doc, 1+bytes.Count(text, []byte("\n")))
		}
	})
}

func FuzzYAML(f *testing.F) {
	for _, seed := range []string{"a: &x {b: 1}\nc:\n  <<: *x\n", "- 1\n- [.inf, ~]\n---\n", "a:\n\tb: 1"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if root, err := ParseYAML(text); err == nil {
			walk(t, root, root, len(text)+2) // YAML has more kinds of line end.
		} else if err.Cause == "" {
			t.Fatal("an error without a cause")
		}
	})
}
