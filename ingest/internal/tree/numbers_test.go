package tree

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestListedNumbersKeepTheirPlaces(t *testing.T) {
	root := ParseJSON([]byte("{\"itls\": [[1, 2,\n3,\n\n4], [5,\nnull, 6, [7]], []]}")).Root()
	if first := root.At("/itls/0"); !slices.Equal(first.Floats(), []float64{1, 2, 3, 4}) || first.kids != nil {
		t.Errorf("the list holds %v in %d nodes", first.Floats(), len(first.kids))
	}
	for pointer, want := range map[string]string{
		"/itls/0/0": "1@1", "/itls/0/1": "2@1", "/itls/0/2": "3@2", "/itls/0/3": "4@4",
		"/itls/1/0": "5@4", "/itls/1/1": "@5", "/itls/1/2": "6@5", "/itls/1/3/0": "7@5",
	} {
		if n := root.At(pointer); fmt.Sprintf("%s@%d", n.Text(), n.Line()) != want || n.Pointer() != pointer {
			t.Errorf("%s is %s@%d at %s, want %s", pointer, n.Text(), n.Line(), n.Pointer(), want)
		}
	}
	if got := fmt.Sprint(ParseJSON([]byte(`{"a": [[1, 2], []]}`)).Root().Plain(nil)); got != "map[a:[[1 2] []]]" {
		t.Errorf("the validator sees %s", got)
	}
}

func TestListedNumbersAreChecked(t *testing.T) {
	errs := ParseJSON([]byte("{\"itls\": [[1,\n1e999]]}")).Errors
	if len(errs) != 1 || errs[0].Line != 2 || errs[0].Pointer != "/itls/0/1" || !strings.Contains(errs[0].Cause, "out of range") {
		t.Errorf("the errors are %v", errs)
	}
	cut := ParseJSON([]byte(`{"itls": [[1, 2, `)).Root().At("/itls/0")
	if !cut.Cut() || !slices.Equal(cut.Floats(), []float64{1, 2}) {
		t.Errorf("a list that is cut off holds %v, and cut is %t", cut.Floats(), cut.Cut())
	}
}
