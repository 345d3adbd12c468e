package compare

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/internal/compare/comparetest"
	"github.com/benchbook/benchbook/schema"
)

var run, set, with, built, repeats = comparetest.Run, comparetest.Set, comparetest.With, comparetest.Built, comparetest.Repeats

func dated(date string) func(*schema.Run) { return func(r *schema.Run) { r.Date.Value = date } }

func lead(r *schema.Run) Entry { return Entry{r, &r.Metrics[0]} }

func keys(runs []*schema.Run) string {
	var list []string
	for _, r := range runs {
		list = append(list, r.Key)
	}
	return strings.Join(list, " ")
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
