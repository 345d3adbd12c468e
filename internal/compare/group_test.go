package compare

import (
	"strconv"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// An index keeps the keys of only so many settings, and a numbering scans only so many values.
func TestGroupsFollowTheRunsKeys(t *testing.T) {
	var runs []*schema.Run
	for i := range 300 {
		name := strconv.Itoa(i)
		runs = append(runs, run(name, 10, set("batch", strconv.Itoa(i%20)), set("rare"+name, "on"), built(strconv.Itoa(i%3))))
	}
	results := NewIndex(runs).Results
	all := append(SetupDimensions(runs), ByWorkload)
	for _, d := range all {
		for _, r := range results {
			if got, want := d.Of(r), d.Key(r.Run); got != want {
				t.Fatalf("%s of run %s is %q, want %q", d.Name, r.Run.Key, got, want)
			}
		}
	}
	batch := BySetting("batch")
	for want, dims := range map[int][]Dimension{
		1: {ByModel}, 2: {BySetting("rare99")}, 3: {ByModel, ByVersion}, 20: {batch}, 60: {batch, ByVersion}, 300: all,
	} {
		groups := GroupBy(results, dims...)
		same(t, "counts", []int{len(groups), Distinct(results, dims...)}, []int{want, want})
		for i, group := range lo.PartitionBy(results, func(r *Result) string { return KeyOf(dims, r) }) {
			same(t, "group", keys(Representatives(groups[i])), keys(Representatives(group)))
		}
	}
}
