package script

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// Data is the ranked runs of an archive, none of which is another's other form. Every list
// that the scripts read is in their order, and refers to a run by its index.
type Data struct {
	Runs  []*schema.Run
	Index *compare.Index
	// Lacks names what a run did not record, with spaces between. Detail is what its title leaves out.
	Lacks, Detail func(*schema.Run) string

	index map[*schema.Run]int
	// results has that of each run, and workloads all results by their workload.
	results   []*compare.Result
	workloads [][]*compare.Result
}

// index is the content of data/explore.js: the runs as columns, which a browser scans quickly.
type index struct {
	Keys []string `json:"keys"`
	// KeySlugs and Handles have only those that differ from the key.
	KeySlugs map[int]string `json:"keySlugs"`
	Handles  map[int]string `json:"handles"`
	Labels   []string       `json:"labels"`
	Facets   []facet        `json:"facets"`
	Metrics  []*column      `json:"metrics"`
	// Results gives each run the one that stands for its result.
	Results []int `json:"results"`
	// Catalogue names every built-in metric, also those that no run has.
	Catalogue []string `json:"catalogue"`
	PerShard  int      `json:"perShard"`
	// Stamps has each shard's hash, so that a page never joins the files of two publications.
	Stamps []string `json:"stamps"`
}

// Write writes the files of Explore and Compare, all below data/.
func (d Data) Write(write func(path string, data []byte) error) error {
	d.index = make(map[*schema.Run]int, len(d.Runs))
	for i, r := range d.Runs {
		d.index[r], d.results = i, append(d.results, d.Index.Of(r))
	}
	d.workloads = compare.GroupBy(d.Index.Results, compare.ByWorkload)
	out := index{KeySlugs: map[int]string{}, Handles: map[int]string{}, Facets: d.facets(), Metrics: d.columns(), PerShard: perShard}
	for i, r := range d.Runs {
		out.Keys, out.Labels = append(out.Keys, r.Key), append(out.Labels, display(r.Label))
		out.Results = append(out.Results, d.index[d.results[i].Run])
		if slug := layout.Slug(r.Key); slug != r.Key {
			out.KeySlugs[i] = slug
		}
		if handle := display(show.Handle(r)); handle != r.Key {
			out.Handles[i] = handle
		}
	}
	out.Catalogue = builtinMetrics
	for runs := range slices.Chunk(d.Runs, perShard) {
		stamp, err := d.writeShard(len(out.Stamps), runs, write)
		if err != nil {
			return err
		}
		out.Stamps = append(out.Stamps, stamp)
	}
	text := bytes.NewBufferString("globalThis.benchbookRuns=")
	if err := json.MarshalWrite(text, &out, jsonOptions); err != nil {
		return err
	}
	return write("data/explore.js", text.Bytes())
}
