package ui

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
)

// A Tab is one of several views of the same place on a page.
type Tab struct {
	// Slug stands for the tab in the page's address.
	Slug, Label string
	Body        Block
	// Script replaces Body in a view that loads on demand, and is its address.
	Script string
}

// panel is a view with further attributes. tabs.js makes a chip of its label.
func (t Tab) panel(attributes, label HTML) Block {
	open := F(`<div data-tab="%s"%s%s><b class="tab">%s</b>`, escape(t.Slug), attributes, If(` data-src="%s"`, escape(t.Script)), label)
	return Stack(Markup(open), t.Body, Markup("</div>"))
}

// Tabs offers a choice of views, which the query parameter param keeps. A view without content gets no
// chip, and a single view stands alone. Each view but the first is passed through later.
func Tabs(param, label string, list []Tab, later func(Tab) Tab) Block {
	if list = lo.Filter(list, func(t Tab, _ int) bool { return t.Body != nil }); len(list) == 1 {
		return list[0].Body
	}
	var panels []Block
	seen := map[string]int{}
	for i, t := range list {
		if seen[t.Slug]++; seen[t.Slug] > 1 {
			t.Slug += "." + strconv.Itoa(seen[t.Slug])
		}
		if i > 0 {
			t = later(t)
		}
		panels = append(panels, t.panel("", Name(t.Label)))
	}
	return enclose(F(`<div class="tabs" data-param="%s" data-label="%s">`, escape(param), Name(label)), Stack(panels...), "</div>")
}

// A Choice is one value of a picker's control.
type Choice struct {
	// Slug stands for it in the page's address. It is empty for a view that the
	// control does not apply to.
	Slug  string `json:"slug"`
	Label string `json:"label"`
	// Order sorts a control's choices, and then Label does.
	Order float64 `json:"-"`
}

// A Control is one menu of a picker. Param is its query parameter.
type Control struct {
	Param string `json:"param"`
	Label string `json:"label"`
	// Choices is filled in by Picker.
	Choices []Choice `json:"choices,omitempty"`
}

// A Pick is a view with its choice for each control.
type Pick struct {
	Tab
	Choices []Choice
}

// Picker offers a choice of views through one menu for each control that varies.
// A menu lists what exists under the menus before it. The first view is the
// default, and no two may have the same choices. A name goes before each query
// parameter, for a picker that is not the page's first.
func Picker(name string, controls []Control, views []Pick) Block {
	menus := slices.Clone(controls)
	for i := range menus {
		choices := lo.Map(views, func(v Pick, _ int) Choice {
			return Choice{v.Choices[i].Slug, Label(v.Choices[i].Label), v.Choices[i].Order}
		})
		choices = lo.UniqBy(choices, func(c Choice) string { return c.Slug })
		slices.SortFunc(choices, func(a, b Choice) int { return cmp.Or(cmp.Compare(a.Order, b.Order), names.Compare(a.Label, b.Label)) })
		menus[i].Choices = choices
	}
	text, _ := json.Marshal(menus) // Strings alone cannot fail.
	open := F(`<div class="tabs workloads" data-param="workload" data-name="%s" data-controls="%s">`, escape(name), escape(string(text)))
	panels := lo.Map(views, func(v Pick, _ int) Block {
		return v.panel(F(` data-choices="%s"`, escape(ChoiceSlugs(v.Choices))), Text(v.Label))
	})
	return enclose(open, Stack(panels...), "</div>")
}

// ChoiceSlugs joins the slugs of a view's choices.
func ChoiceSlugs(choices []Choice) string {
	return strings.Join(lo.Map(choices, func(c Choice, _ int) string { return c.Slug }), ",")
}
