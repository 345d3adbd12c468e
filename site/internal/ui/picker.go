package ui

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
)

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
}

// A Pick is a view with its choice for each control.
type Pick struct {
	Tab
	Choices []Choice
}

type picker struct {
	Name string
	// Controls is JSON.
	Controls string
	Views    []pickerView
}

type pickerView struct {
	Tab
	// Slugs has the view's choices, with commas between.
	Slugs string
}

func (picker) Template() string { return "blocks/picker" }

// Picker offers a choice of views through one menu for each control that varies.
// A menu lists what exists under the menus before it. The first view is the
// default, and no two may have the same choices. A name goes before each query
// parameter, for a picker that is not the page's first.
func Picker(name string, controls []Control, views []Pick) Block {
	if len(views) == 0 {
		return nil
	}
	type menu struct {
		Control
		Choices []Choice `json:"choices"`
	}
	menus := make([]menu, len(controls))
	for i, c := range controls {
		choices := lo.Map(views, func(v Pick, _ int) Choice {
			return Choice{v.Choices[i].Slug, Label(v.Choices[i].Label), v.Choices[i].Order}
		})
		choices = lo.UniqBy(choices, func(c Choice) string { return c.Slug })
		slices.SortFunc(choices, func(a, b Choice) int { return cmp.Or(cmp.Compare(a.Order, b.Order), names.Compare(a.Label, b.Label)) })
		menus[i] = menu{c, choices}
	}
	text, _ := json.Marshal(menus) // Strings alone cannot fail.
	return picker{name, string(text), lo.Map(views, func(v Pick, _ int) pickerView {
		v.Label = Plain(v.Label)
		return pickerView{v.Tab, ChoiceSlugs(v.Choices)}
	})}
}

// ChoiceSlugs joins the slugs of a view's choices.
func ChoiceSlugs(choices []Choice) string {
	return strings.Join(lo.Map(choices, func(c Choice, _ int) string { return c.Slug }), ",")
}
