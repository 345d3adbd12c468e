package grid

import "testing"

func TestAHeaderMayHoldDigitsAfterAPoint(t *testing.T) {
	shape := Shape{Accept: func(t *Table) bool { return t.Has("model") }}
	tables := Find([]byte("model,decode\nHeron,41.375\nmodel,decode.128\nHeron,40.250\n"), shape)
	if len(tables) != 2 {
		t.Errorf("found %d tables, want 2", len(tables))
	}
}
