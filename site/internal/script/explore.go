package script

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// explored lists the metrics that Explore has columns and targets for.
var explored = []string{
	schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.Quality, schema.TotalOutputTPS,
	schema.E2E, schema.TPOT, schema.CombinedTPS, schema.GPUMemory,
}

// A facet is a column of text with few different values.
type facet struct {
	Names []string `json:"names"`
	Slugs []string `json:"slugs"`
	Codes []int    `json:"codes"`
}

// A column is one metric of every run.
type column struct {
	Name   string  `json:"name"`
	Label  string  `json:"label"`
	Unit   string  `json:"unit"`
	Scale  float64 `json:"scale"`
	Better int     `json:"better"`
	Values numbers `json:"values"`
	// Notes gives the basis of each value, or says why there is none.
	Notes []note `json:"notes"`
	Codes []int  `json:"codes"`
}

type note struct {
	Text  string      `json:"text"`
	Taint schema.Rule `json:"taint,omitempty"`
}

// numbers are written exactly, with null for NaN.
type numbers []float64

// MarshalJSON implements json.Marshaler.
func (n numbers) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 18*len(n)+2), '[')
	for i, v := range n {
		if i > 0 {
			text = append(text, ',')
		}
		if math.IsNaN(v) || math.IsInf(v, 0) {
			text = append(text, "null"...)
		} else {
			text = strconv.AppendFloat(text, v, 'g', -1, 64)
		}
	}
	return append(text, ']'), nil
}

// Explore writes every run as columns, which a browser scans quickly.
func Explore(w io.Writer, runs []*schema.Run) error {
	data := struct {
		Keys []string `json:"keys"`
		// KeySlugs is empty where the slug is the key.
		KeySlugs []string         `json:"keySlugs"`
		Labels   []string         `json:"labels"`
		Facets   map[string]facet `json:"facets"`
		Metrics  []column         `json:"metrics"`
		PerShard int              `json:"perShard"`
	}{Keys: []string{}, KeySlugs: []string{}, Labels: []string{}, Facets: facets(runs), Metrics: []column{}, PerShard: PerShard}
	for _, r := range runs {
		slug := layout.Slug(r.Key)
		if slug == r.Key {
			slug = ""
		}
		data.Keys, data.KeySlugs, data.Labels = append(data.Keys, r.Key), append(data.KeySlugs, slug), append(data.Labels, show.Short(r.Label, 200))
	}
	for _, name := range explored {
		if c := columnOf(runs, name); slices.ContainsFunc(c.Values, func(v float64) bool { return !math.IsNaN(v) }) {
			data.Metrics = append(data.Metrics, c)
		}
	}
	return assign(w, "globalThis.benchbookRuns", data)
}

func facets(runs []*schema.Run) map[string]facet {
	text := func(value func(*schema.Run) string) facet {
		return facetOf(runs, value, func(s string) string { return s }, layout.Slug)
	}
	all := map[string]facet{
		"workload": facetOf(runs, compare.WorkloadOf, compare.Workload.String, WorkloadSlug),
		"file":     facetOf(runs, func(r *schema.Run) string { return strings.TrimSuffix(r.ID, "/"+r.Key) }, func(id string) string { return id }, layout.FileURL),
		"status":   text(func(r *schema.Run) string { return cmp.Or(compare.Standing(r), string(schema.Complete)) }),
		"date":     text(compare.Day),
	}
	for i, name := range compare.FactNames {
		all[name] = text(func(r *schema.Run) string { return compare.Facts(r)[i].Value })
	}
	return all
}

func facetOf[T comparable](runs []*schema.Run, value func(*schema.Run) T, name, slug func(T) string) facet {
	var d dictionary[T]
	f := facet{Names: []string{}, Slugs: []string{}, Codes: make([]int, len(runs))}
	for i, r := range runs {
		f.Codes[i] = d.code(value(r))
	}
	for _, v := range d.values {
		f.Names, f.Slugs = append(f.Names, name(v)), append(f.Slugs, slug(v))
	}
	return f
}

func columnOf(runs []*schema.Run, name string) column {
	def := schema.Define(name)
	c := column{Name: name, Label: def.Label, Unit: show.Unit(name), Scale: show.Scale(name), Better: int(def.Better),
		Values: make(numbers, len(runs)), Codes: make([]int, len(runs))}
	var notes dictionary[note]
	for i, r := range runs {
		m := compare.Figure(r, name)
		if m == nil {
			c.Values[i], c.Codes[i] = math.NaN(), notes.code(note{Text: show.Absence(r, name)})
			continue
		}
		c.Values[i], c.Codes[i] = m.Value, notes.code(note{show.Join(", ", m.Case, show.Basis(m)), m.Taint})
	}
	c.Notes = notes.values
	return c
}
