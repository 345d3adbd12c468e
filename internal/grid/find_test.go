package grid

import (
	"slices"
	"testing"
)

func TestAHeaderMayHoldDigitsAfterAPoint(t *testing.T) {
	shape := Shape{Header: func(keys []string) bool { return slices.Contains(keys, "model") }}
	tables := Find([]byte("model,decode\nHeron,41.375\nmodel,decode.128\nHeron,40.250\n"), shape)
	if len(tables) != 2 {
		t.Errorf("found %d tables, want 2", len(tables))
	}
}
