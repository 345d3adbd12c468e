// Package script writes the data that the pages' scripts read. That of Explore and
// Compare comes as scripts, because a page opened from disk may not fetch. Names and
// labels are worded here, so the scripts hold no list of facts or metrics.
package script

import (
	"bytes"
	"encoding/base64"
	"math"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zlib"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// RunName returns what stands for a run in an address, given its page's path.
func RunName(path string) string {
	return strings.TrimSuffix(strings.TrimPrefix(path, "runs/"), ".html")
}

// ExploreURL returns the address at which Explore lists the tests of a run's model and machine.
func ExploreURL(r *schema.Run) string {
	return "explore.html?hardware=" + layout.Slug(r.Hardware.String()) + "&model=" + layout.Slug(r.Model.String()) + "&sort=workload"
}

// WorkloadSlug returns what stands for a workload in an address.
func WorkloadSlug(w compare.Workload) string {
	slug := layout.Slug(w.String())
	if w.String() == w.Suite {
		return slug
	}
	words, _, _ := strings.Cut(slug, "--")
	return words + "--" + w.Key()[:6]
}

// packers are reused, as making one takes longer than packing a view.
var packers = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

// pack appends a string literal that unpack in dom.js turns back into the text. What loads on demand
// is packed, as it repeats its links and labels, and would be a quarter of a site of load tests.
func pack(script, text []byte) []byte {
	var packed bytes.Buffer
	packer := packers.Get().(*zlib.Writer)
	defer packers.Put(packer)
	packer.Reset(&packed)
	_, _ = packer.Write(text) // A buffer cannot fail.
	_ = packer.Close()
	return append(base64.StdEncoding.AppendEncode(append(script, '"'), packed.Bytes()), '"')
}

// View returns the script that gives tabs.js a view's HTML.
func View(html []byte) []byte { return pack([]byte("document.currentScript.view="), html) }

// display returns a text as one line. The limit keeps one name from filling a page.
func display(text string) string { return plain.Line(show.Short(text, 160)) }

// A number is written exactly, or as null if it is not finite.
type number float64

// MarshalJSONTo implements json.MarshalerTo.
func (n *number) MarshalJSONTo(enc *jsontext.Encoder) error {
	if v := float64(*n); !math.IsNaN(v) && !math.IsInf(v, 0) {
		return enc.WriteToken(jsontext.Float(v))
	}
	return enc.WriteToken(jsontext.Null)
}

var jsonOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
