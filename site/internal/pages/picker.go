package pages

import (
	"cmp"
	"path"
	"strconv"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A workloadView is what a section shows for one workload.
type workloadView struct {
	// Workload may leave out a part that the view spans, such as a sweep's load:
	// set it to compare.Unknown, or to zero for a depth or a rate.
	Workload compare.Workload
	// Runs, if set, are those shown. A length is marked where theirs were rounded.
	Runs []*schema.Run
	// Test replaces the name of the test, for a view of several, such as
	// "pp512 + tg128".
	Test string
	// Variant tells apart views of one workload, such as those of two clocks.
	Variant string
	Body    ui.Block
}

// workloadControls are in the order of choices. picker.js carries the same
// parameters from page to page.
var workloadControls = []ui.Control{
	{Param: "depth", Label: "Depth"}, {Param: "test", Label: "Test"}, {Param: "input", Label: "Input"},
	{Param: "output", Label: "Output"}, {Param: "load", Label: "Load"}, {Param: "variant", Label: "Variant"},
}

// workloadPicker shows the first view, under a menu for each part of the workload
// that varies. The other views load on demand. A page's
// first picker has no name. Any other needs one that is a slug, and follows the
// first until the reader uses its menus.
func (p *page) workloadPicker(name string, views []workloadView) ui.Block {
	var picks []ui.Pick
	taken := map[string]int{}
	for _, v := range views {
		if v.Body == nil {
			continue
		}
		if v.Workload == (compare.Workload{}) {
			v.Workload = compare.Workload{Input: compare.Unknown, Output: compare.Unknown}
		}
		slugs := ui.ChoiceSlugs(v.choices())
		if taken[slugs]++; taken[slugs] > 1 {
			v.Variant = show.Join(" ", cmp.Or(v.Variant, v.Workload.String()), "("+strconv.Itoa(taken[slugs])+")")
		}
		tab := ui.Tab{Slug: script.WorkloadSlug(v.Workload), Label: v.label(), Body: v.Body}
		if len(picks) > 0 {
			tab = p.onDemand(show.Join("-", name, "workload", tab.Slug, v.Test, v.Variant), tab)
		}
		picks = append(picks, ui.Pick{Tab: tab, Choices: v.choices()})
	}
	return ui.Picker(name, workloadControls, picks)
}

func (v workloadView) label() string {
	w := v.Workload
	if v.Test != "" {
		w.Input, w.Output = compare.Unknown, compare.Unknown
	}
	return cmp.Or(show.Join(" · ", v.Test, show.Workload(w, v.Runs...), w.Scope, v.Variant), "Any workload")
}

// choices returns the view's choice for each of workloadControls.
func (v workloadView) choices() []ui.Choice {
	w := v.Workload
	inMark, outMark := compare.Rounded(v.Runs...)
	input, output := lengthChoice(w.Input, inMark), lengthChoice(w.Output, outMark)
	// The test is what remains without the parts that have menus of their own.
	test := w
	test.Depth, test.Concurrency, test.Rate, test.Ramp = 0, compare.Unknown, 0, schema.Ramp{}
	if w.SinglePhase() || v.Test != "" {
		input, output = anyLength, anyLength
	}
	if !w.SinglePhase() || v.Test != "" {
		test.Input, test.Output = compare.Unknown, compare.Unknown
	}
	depth := ui.Choice{Label: "0"}
	if w.Depth > 0 {
		depth = lengthChoice(w.Depth, "")
	}
	// An unstated workload is known by its file, and the table's footnote says the rest.
	named := namedChoice(show.Join(" · ", v.Test, test.String()), "Fixed lengths")
	if w.Scope != "" {
		named.Label = show.Join(" · ", v.Test, show.Workload(test), path.Base(w.Scope))
	}
	return []ui.Choice{
		depth, named, input, output, loadChoice(w), namedChoice(v.Variant, "Usual"),
	}
}

func namedChoice(name, otherwise string) ui.Choice {
	if name == "" {
		return ui.Choice{Label: otherwise, Order: -1}
	}
	return ui.Choice{Slug: layout.Slug(name), Label: name}
}

var anyLength = namedChoice("", "any")

func lengthChoice(tokens int, mark string) ui.Choice {
	if tokens < 0 {
		return anyLength
	}
	return ui.Choice{Slug: strconv.Itoa(tokens), Label: mark + plain.Int(tokens), Order: float64(tokens)}
}

// loadChoice orders loads by users, then by rate, with ramps last.
func loadChoice(w compare.Workload) ui.Choice {
	const afterUsers, afterRates = 1e6, 1e12
	if w.SinglePhase() && w.Concurrency == 1 {
		w.Concurrency = compare.Unknown
	}
	load := compare.Workload{Input: compare.Unknown, Output: compare.Unknown, Concurrency: w.Concurrency, Rate: w.Rate, Ramp: w.Ramp}
	choice := namedChoice(load.String(), "any")
	var slugs []string
	if w.Concurrency > 0 {
		slugs, choice.Order = append(slugs, strconv.Itoa(w.Concurrency)), float64(w.Concurrency)
	}
	if w.Rate > 0 {
		slugs, choice.Order = append(slugs, strconv.FormatFloat(w.Rate, 'f', -1, 64)+"rps"), afterUsers*(1+w.Rate)+max(0, choice.Order)
	}
	if w.Ramp != (schema.Ramp{}) {
		choice.Order = afterRates
		return choice
	}
	choice.Slug = show.Join("-", slugs...)
	return choice
}
