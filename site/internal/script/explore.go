package script

import (
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// A facet is a column of text with few different values.
type facet struct {
	Names []string `json:"names"`
	// Shown replaces, by index, the names that are too long or unsafe to show.
	Shown map[int]string `json:"shown"`
	// Slugs stand for the names in an address. Only a filter's facet has them.
	Slugs []string `json:"slugs"`
	Codes []int    `json:"codes"`
}

// A fact is one entry of the schema's table. Its facet has the same name.
type fact struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Noun  string `json:"noun"`
}

// index is the content of data/explore.js. Each list of runs is in one order.
type index struct {
	Keys []string `json:"keys"`
	// KeySlugs and Handles are empty where they equal the key.
	KeySlugs []string         `json:"keySlugs"`
	Handles  []string         `json:"handles"`
	Labels   []string         `json:"labels"`
	Facts    []fact           `json:"facts"`
	Facets   map[string]facet `json:"facets"`
	Metrics  []column         `json:"metrics"`
	// Results gives each run the one that stands for its result.
	Results []int `json:"results"`
	// Gated lists the runs that failed a gate.
	Gated []int     `json:"gated"`
	Pivot pivotData `json:"pivot"`
	// Catalogue names every metric, also those that have no column.
	Catalogue []string `json:"catalogue"`
	// Expected are the settings that a comparison names even if no run has them.
	Expected []string `json:"expected"`
	PerShard int      `json:"perShard"`
	Stamps   []string `json:"stamps"`
}

// Explore writes every ranked run as columns, which a browser scans quickly.
func (d *Data) Explore(w io.Writer) error {
	runs := d.runs
	unlessKey := func(text func(*schema.Run) string) []string {
		return lo.Map(runs, func(r *schema.Run, _ int) string {
			own := text(r)
			return lo.Ternary(own == r.Key, "", own)
		})
	}
	return assign(w, "globalThis.benchbookRuns", index{
		Keys:     lo.Map(runs, func(r *schema.Run, _ int) string { return r.Key }),
		KeySlugs: unlessKey(func(r *schema.Run) string { return layout.Slug(r.Key) }),
		Handles:  unlessKey(func(r *schema.Run) string { return display(show.Handle(r), maxName) }),
		Labels:   lo.Map(runs, func(r *schema.Run, _ int) string { return display(r.Label, maxLine) }),
		Facts: lo.Map(schema.SetupFields(), func(f schema.Field, _ int) fact {
			return fact{f.Short, f.Label, strings.ToLower(f.Label)}
		}),
		Facets:  d.facets(),
		Metrics: d.columns(),
		Results: lo.Map(runs, func(r *schema.Run, _ int) int { return d.index[d.resultOf[r].Run] }),
		Gated: lo.FilterMap(runs, func(r *schema.Run, i int) (int, bool) {
			return i, slices.ContainsFunc(r.Gates, func(g schema.Gate) bool { return !g.Met })
		}),
		Pivot:     d.pivot(),
		Catalogue: lo.Map(slices.Concat(schema.Catalogue(), schema.Computed()), func(d schema.Definition, _ int) string { return d.Name }),
		Expected: lo.FilterMap(compare.Factors(), func(f compare.Factor, _ int) (string, bool) {
			return settingNoun(f.Name), f.Setting
		}),
		PerShard: PerShard,
		Stamps:   lo.Map(slices.Collect(slices.Chunk(runs, PerShard)), func(shard []*schema.Run, _ int) string { return d.stamp(shard) }),
	})
}

func (d *Data) facets() map[string]facet {
	runs := d.runs
	same := func(s string) string { return s }
	filter := func(value func(*schema.Run) string) facet { return facetOf(runs, value, same, layout.Slug) }
	line := func(value func(*schema.Run) string) facet {
		return facetOf(runs, value, func(s string) string { return display(s, maxLine) }, nil)
	}
	variants, byWorkload := variantsOf(runs), lo.GroupBy(runs, compare.WorkloadOf)
	all := map[string]facet{
		"workload": facetOf(runs, compare.WorkloadOf, func(w compare.Workload) string { return w.Describe(byWorkload[w]...) }, WorkloadSlug),
		"file":     facetOf(runs, func(r *schema.Run) string { return strings.TrimSuffix(r.ID, "/"+r.Key) }, same, layout.FileURL),
		"status":   filter(d.listing),
		"standing": line(compare.Standing),
		"date":     line((*schema.Run).Day),
		"arm":      line(func(r *schema.Run) string { return r.Arm }),
		"title":    line(show.Title),
		"detail":   line(func(r *schema.Run) string { return show.Join(" · ", show.Engine(r), variants[r]) }),
	}
	for _, f := range schema.SetupFields() {
		all[f.Short] = filter(f.Text)
	}
	return all
}

// variantsOf names what sets each run apart from the others that have its title,
// engine and workload: their other facts and settings, or else their arms.
func variantsOf(runs []*schema.Run) map[*schema.Run]string {
	type key struct {
		title, engine string
		workload      compare.Workload
	}
	variants := map[*schema.Run]string{}
	for _, group := range lo.GroupBy(runs, func(r *schema.Run) key { return key{show.Title(r), show.Engine(r), compare.WorkloadOf(r)} }) {
		if len(group) < 2 {
			continue
		}
		names := show.Distinguish(group, "")
		firstArm, mixed := map[string]string{}, map[string]bool{}
		for i, r := range group {
			if arm, seen := firstArm[names[i]]; !seen {
				firstArm[names[i]] = r.Arm
			} else if arm != r.Arm {
				mixed[names[i]] = true
			}
		}
		for i, r := range group {
			variants[r] = show.Join(" · ", names[i], lo.Ternary(mixed[names[i]], r.Arm, ""))
		}
	}
	return variants
}

// facetOf makes a filter's facet, or without slug one whose names are fit to show.
func facetOf[T comparable](runs []*schema.Run, value func(*schema.Run) T, name, slug func(T) string) facet {
	var d dictionary[T]
	f := facet{Names: []string{}, Slugs: []string{}, Shown: map[int]string{}, Codes: make([]int, len(runs))}
	for i, r := range runs {
		f.Codes[i] = d.code(value(r))
	}
	for i, v := range d.values {
		f.Names = append(f.Names, name(v))
		if slug == nil {
			continue
		}
		f.Slugs = append(f.Slugs, slug(v))
		if shown := display(f.Names[i], maxName); shown != f.Names[i] {
			f.Shown[i] = shown
		}
	}
	return f
}
