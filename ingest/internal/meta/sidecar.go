package meta

import (
	"path"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// A Sidecar is a file's NAME.EXT.meta.yaml, a folder's meta.yaml, or what a path
// rule states about a file. A folder's facts only fill a run's gaps, as do those of a
// weak rule; all others override what it has.
type Sidecar struct {
	facts *tree.Node
	from  schema.Origin
	file  string
	// weak marks a path rule with `override: false`.
	weak    bool
	aliases aliases
	// size is about the bytes that its top level adds to each run.
	size int64

	// rule is the path rule that it stems from, if any, and bad reports the captures that
	// are no valid values.
	rule *pathRule
	bad  []schema.Finding
}

// notCopied lists the keys whose text does not go into each run.
var notCopied = []string{"runs", "rows", "each_row", "columns", "tables", "aliases", "credit", "title", "match", "override"}

func newSidecar(facts *tree.Node, from schema.Origin, file string) *Sidecar {
	s := &Sidecar{facts: facts, from: from, file: file, aliases: readAliases(facts.Get("aliases"))}
	for _, n := range facts.Items() {
		if !slices.Contains(notCopied, n.Key()) {
			s.size += sizeOf(n)
		}
	}
	return s
}

// checkDates reports the invalid dates of a sidecar or a path rule.
func (doc *document) checkDates(root *tree.Node) {
	for _, n := range append([]*tree.Node{root}, root.Get("runs").Items()...) {
		if date := n.Get("date"); date != nil && format.Date(date.Text()).Value == "" {
			doc.expect(date, "a date such as 2026-03-01, or an RFC 3339 time")
		}
	}
}

func (doc *document) rejectKeysOfOneFile(root *tree.Node, keys ...string) {
	for _, key := range keys {
		if n := root.Get(key); n != nil {
			doc.reject(n, "%q is about one file, so it belongs in that file's sidecar", key)
		}
	}
}

// ReadSidecar reads a sidecar or a folder's defaults. It returns nil for one
// that is broken.
func (c *Config) ReadSidecar(file string, text []byte) (*Sidecar, []schema.Finding) {
	doc := parse(file, text, "sidecar")
	s := newSidecar(doc.root, schema.FromSidecar, file)
	doc.checkDates(doc.root)
	doc.rejectAll(table.Check(doc.root, c.Metrics))
	if path.Base(file) == layout.Defaults {
		s.from = schema.FromFolder
		doc.rejectKeysOfOneFile(doc.root, "runs", "duplicate_of", "supersedes", "remeasures", "redacted", "status", "failure")
	}
	if doc.findings != nil {
		return nil, doc.findings
	}
	return s, nil
}

func sizeOf(n *tree.Node) int64 {
	const overhead = 64 // The bytes that a node takes in memory.
	size := int64(overhead + len(n.Key()) + len(n.Text()))
	for _, kid := range n.Items() {
		size += sizeOf(kid)
	}
	return size
}
