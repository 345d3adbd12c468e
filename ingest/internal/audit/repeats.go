package audit

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// disagreeingRepeats reports repeats of one recorded setup that lie far apart. Usually
// a setting went unrecorded, so it names what differs in their paths.
func disagreeingRepeats(rep *report, results []*compare.Result) {
	reported := map[string]bool{}
	for _, f := range *rep {
		if f.Rule == schema.RuleOutlier {
			reported[f.Run] = true
		}
	}
	for _, r := range results {
		odd, other, ok := r.Disagreement()
		if !ok {
			continue
		}
		if middle := r.Headline.Metric.Value; math.Abs(odd.Metric.Value-middle) < math.Abs(other.Metric.Value-middle) {
			odd, other = other, odd
		}
		message := fmt.Sprintf("%s is %s, but %s in %s, one of %d runs of the same recorded setup and workload", show.Noun(odd.Metric.Name),
			show.Amount(odd.Metric), show.Amount(other.Metric), other.Run.ID, r.Headline.Repeats)
		mine, theirs := lo.Difference(pathWords(odd.Run), pathWords(other.Run))
		if len(mine)+len(theirs) > 0 {
			message += fmt.Sprintf("; their paths differ in %s against %s", quoteWords(mine), quoteWords(theirs))
		} else if reported[odd.Run.ID] {
			continue
		}
		f := rep.add(odd.Run, schema.RuleOutlier, schema.Note, message,
			"Their median is shown. If the setups differ, state how under paths in benchbook.yaml, or in a sidecar.")
		f.Cause, f.Related, f.Fields = schema.CauseRepeatsDisagree, []string{other.Run.ID}, []string{odd.Metric.Name}
	}
}

func pathWords(r *schema.Run) []string {
	return lo.Uniq(strings.FieldsFunc(r.FileID(), func(c rune) bool { return strings.ContainsRune("/_-. ", c) }))
}

func quoteWords(words []string) string {
	quoted := lo.Map(words, func(word string, _ int) string { return strconv.Quote(word) })
	return cmp.Or(strings.Join(quoted, ", "), "nothing")
}
