package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// A facet is a text of every run, of which there are few different ones.
type facet struct {
	// Name is the facet's parameter in an address.
	Name  string `json:"name"`
	Label string `json:"label"`
	Noun  string `json:"noun"`
	// Codes has an index of Names for each run. An empty name is the unrecorded one.
	Codes []int    `json:"codes"`
	Names []string `json:"names"`
	// Shown replaces, by index, the names that are too long or unsafe to show.
	Shown map[int]string `json:"shown"`
	// Slugs stand for the names in an address. Only a facet with a Label has them.
	Slugs []string `json:"slugs"`

	// The rest is for a facet that can be the rows or columns of a table, under the name Field.
	// Its Names are in order, and Heads words them so that they can stand alone.
	Field string   `json:"field"`
	Kind  string   `json:"kind"`
	Heads []string `json:"heads"`
	// Follows has the fields that it changes with. Parallel marks a degree of parallelism, as those are named together.
	Follows  []string `json:"follows"`
	Parallel bool     `json:"parallel"`
}

func (f *facet) add(name, slug string) {
	if shown := display(name); shown != name {
		f.Shown[len(f.Names)] = shown
	}
	if f.Names = append(f.Names, name); f.Label != "" {
		f.Slugs = append(f.Slugs, slug)
	}
}

func (d *Data) facets() []facet {
	dims := slices.Concat([]compare.Dimension{compare.ByWorkload}, compare.SetupDimensions(d.Runs))
	for _, f := range schema.WorkloadFields() {
		dims = append(dims, compare.ByField(f.Name))
	}
	var all []facet
	for _, dim := range dims {
		all = append(all, d.dimension(dim, dims))
	}
	file := d.facet("file", "File", func(r *schema.Run) string { return strings.TrimSuffix(r.ID, "/"+r.Key) })
	for i, name := range file.Names {
		file.Slugs[i] = layout.FileURL(name)
	}
	return append(all,
		d.facet("speculation", "Speculation", func(r *schema.Run) string { return speculationWords[r.Speculation()] }),
		d.facet("status", "Status", d.listing),
		file,
		d.facet("date", "Date", (*schema.Run).Day),
		d.facet("gate", "Gate", gate),
		d.facet("failure", "Failure", func(r *schema.Run) string { return r.Failure.String() }),
		d.facet("lacks", "", d.Lacks),
		d.facet("rest", "", d.rest),
		d.facet("scope", "", func(r *schema.Run) string { return d.Index.Of(r).Workload.Scope }),
		d.facet("modelKey", "", compare.ModelKey),
		d.facet("parallelism", "", func(r *schema.Run) string { return show.NameBy(compare.Parallelism, d.Index.Of(r)).String() }),
		d.facet("standing", "", compare.Exclusion),
		d.facet("title", "", show.Title),
		d.facet("detail", "", d.Detail),
	)
}

func (d *Data) facet(name, label string, text func(*schema.Run) string) facet {
	f := facet{Name: name, Label: label, Noun: name, Shown: map[int]string{}, Codes: make([]int, len(d.Runs))}
	var texts compare.Numbering
	for i, r := range d.Runs {
		own := text(r)
		code, isNew := texts.Of(compare.KeyFor(own))
		if f.Codes[i] = code; isNew {
			f.add(own, layout.Slug(own))
		}
	}
	return f
}

func (d *Data) dimension(dim compare.Dimension, all []compare.Dimension) facet {
	f := facet{
		Name: dim.Name, Label: display(dim.Label), Noun: display(show.DimensionNoun(dim)), Shown: map[int]string{}, Field: dim.Name,
		Parallel: dim.In(compare.Parallelism),
	}
	for i, other := range all {
		if other != dim && dim.Among(all[i:i+1]) {
			f.Follows = append(f.Follows, other.Name)
		}
	}
	switch {
	case dim.Kind == schema.KindSetting:
		f.Kind = "setting"
	case dim == compare.ByWorkload || dim == compare.ByArm:
		f.Kind = dim.Name
	case dim.Kind == schema.KindWorkload:
		f.Kind, f.Name = "part", "workload."+dim.Name // The lengths share their names with metrics.
	default:
		f.Kind, f.Name = "fact", dim.Short
	}
	codes := map[compare.Key]int{}
	for i, r := range dim.Values(d.Index.Results) {
		text := dim.Text(r)
		slug, head := layout.Slug(text), show.DimensionValue(dim, text)
		if w := d.Index.Of(r).Workload; dim == compare.ByWorkload {
			slug, head = WorkloadSlug(w), cmp.Or(show.Workload(w, r), text)
		}
		f.add(text, slug)
		codes[dim.KeyOf(d.Index.Of(r))], f.Heads = i, append(f.Heads, display(head))
	}
	f.Codes = lo.Map(d.results, func(r *compare.Result, _ int) int { return codes[dim.KeyOf(r)] })
	return f
}

// rest is what no dimension has of a run's workload.
func (d *Data) rest(r *schema.Run) string {
	w := d.Index.Of(r).Workload
	return compare.Workload{Ramp: w.Ramp, Requests: w.Requests, Cache: w.Cache, Scope: w.Scope}.String()
}

var speculationWords = map[schema.Speculation]string{schema.SpeculationOn: "on", schema.SpeculationOff: "off"}

func gate(r *schema.Run) string {
	switch {
	case len(r.Gates) == 0:
		return ""
	case r.FailedGates() > 0:
		return "failed"
	}
	return "met"
}

// listing is the status under which Explore lists a run. Of the runs that count, only
// the one that stands for its result is "complete".
func (d *Data) listing(r *schema.Run) string {
	switch result := d.Index.Of(r); {
	case !r.Counts() || result.Run == r:
		return cmp.Or(compare.Exclusion(r), string(schema.Complete))
	case result.Outdated(r):
		return "before a change"
	}
	return "repeat"
}
