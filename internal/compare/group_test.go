package compare

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/benchbook/benchbook/schema"
)

// An index keeps the keys of only so many settings, and a numbering grows several times on the way to 300.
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
			if d.KeyOf(r) != d.KeyOf(Pool(r.Runs)) || d.Known(r) != (d.Key(r.Run) != "") {
				t.Fatalf("%s of run %s has another key than its value, %q", d.Name, r.Run.Key, d.Key(r.Run))
			}
		}
	}
	batch := BySetting("batch")
	for want, dims := range map[int][]Dimension{
		1: {ByModel}, 2: {BySetting("rare99")}, 3: {ByModel, ByVersion}, 20: {batch}, 60: {batch, ByVersion}, 300: all,
	} {
		groups := GroupBy(results, dims...)
		same(t, "counts", []int{len(groups), Distinct(results, dims...)}, []int{want, want})
		for i, group := range lo.PartitionBy(results, func(r *Result) string { return strings.Join(Texts(dims, r), "|") }) {
			same(t, "group", keys(Representatives(groups[i])), keys(Representatives(group)))
		}
	}
}

func TestGroupsBelowTheLeastSizeAreLeftOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items, least := rapid.SliceOf(rapid.IntRange(0, 300)).Draw(t, "items"), rapid.IntRange(1, 3).Draw(t, "least")
		tens := func(n int) Key { return Key(n / 10) }
		want := lo.Filter(lo.PartitionBy(items, tens), func(group []int, _ int) bool { return len(group) >= least })
		if got := AppendGroups([][]int{{-1}}, items, least, tens); !slices.EqualFunc(got[1:], want, slices.Equal) || got[0][0] != -1 {
			t.Fatalf("got %v, want %v after [-1]", got, want)
		}
	})
}

// The order of two dimensions' values matters, and so does which of them is unknown.
func TestSwappedValuesHaveOtherKeys(t *testing.T) {
	results := NewIndex([]*schema.Run{
		run("1", 10, set("a", "1"), set("b", "2")), run("2", 10, set("a", "2"), set("b", "1")),
		run("3", 10, set("a", "1")), run("4", 10, set("b", "1")), run("5", 10),
	}).Results
	same(t, "groups", Distinct(results, BySetting("a"), BySetting("b")), 5)
}
