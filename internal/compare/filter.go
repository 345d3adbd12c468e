package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// Unset stands in a filter for a value that was not recorded.
const Unset = "unset"

// A Filter keeps the results that have one of its values.
type Filter struct {
	Dimension
	// Values match a whole text in either letter case, or an equal number.
	Values []string
}

// fold returns the spelling in which a filter compares a text.
func fold(text string) string {
	return strings.ToLower(strings.ReplaceAll(cmp.Or(text, Unset), "≈", ""))
}

// matcher returns whether a run passes the filter, in a time that does not grow with the filter's values.
func (f Filter) matcher() func(*schema.Run) bool {
	texts, numbers := make(map[string]bool, len(f.Values)), map[float64]bool{}
	for _, v := range f.Values {
		v = fold(v)
		texts[v] = true
		if x, err := strconv.ParseFloat(v, 64); err == nil {
			numbers[x] = true
		} else if v == "true" {
			texts["on"] = true
		} else if v == "false" {
			texts["off"] = true
		}
	}
	accepts := func(text string, numeric bool) bool {
		if text = fold(text); texts[text] || !numeric {
			return texts[text]
		}
		x, err := strconv.ParseFloat(text, 64)
		return err == nil && numbers[x]
	}
	return func(r *schema.Run) bool {
		fact := f.Fact(r)
		return accepts(f.Text(r), fact == nil) || fact != nil && f.Kind == schema.KindSetup && fact.Scope != "" && accepts(fact.Value, false)
	}
}

// Select returns the results that pass every filter. A filter on the date selects
// from each result's days.
func Select(results []*Result, where []Filter) []*Result {
	if slices.ContainsFunc(where, func(f Filter) bool { return f.Kind == schema.KindDate }) {
		results = byDay(results)
	}
	results = append([]*Result{}, results...)
	for _, f := range where {
		keeps := f.matcher()
		results = slices.DeleteFunc(results, func(r *Result) bool { return !keeps(r.Run) })
	}
	return results
}

func byDay(results []*Result) []*Result {
	return lo.FlatMap(results, func(r *Result, _ int) []*Result { return r.Days() })
}
