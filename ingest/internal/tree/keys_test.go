package tree

import (
	"fmt"
	"strings"
	"testing"
)

func TestDuplicateKeys(t *testing.T) {
	for text, pointer := range map[string]string{
		`{"a": 1, "b": {"a": 2}, "a": 3}`:            "/a",
		`{"a": 1, "\u0061": 2}`:                      "/a",
		`{"a\\b": 1, "a\\b": 2}`:                     `/a\b`,
		`[{"a": 1, "b": 2}, {"b": 1, "a": 2, "b": 3`: "/1/b",
		`{"a": {"a": {"a": 1}}, "b": {"a": 1}}`:      "",
		`[{"a\\n": 1}, {"a\n": 1, "a\\n": 2}]`:       "",
		"{\"a\": 1}\n{\"a\": 2}":                     "",
	} {
		got := ""
		for _, e := range ParseJSON([]byte(text)).Errors {
			if got = e.Pointer; !strings.HasPrefix(e.Cause, "duplicate key") {
				t.Errorf("%s: %v", text, e)
			}
		}
		if got != pointer {
			t.Errorf("%s has a duplicate at %q, want %q", text, got, pointer)
		}
	}
}

func TestDuplicateAmongManyKeys(t *testing.T) {
	var members strings.Builder
	for i := range 2 * mostKeys {
		fmt.Fprintf(&members, `"k%d": {"k0": 1}, `, i)
	}
	errors := ParseJSON(fmt.Appendf(nil, `[{%s"end": 1}, {%[1]s"k0": 1}]`, &members)).Errors
	if len(errors) != 1 || errors[0].Pointer != "/1/k0" {
		t.Errorf("got %v, want a duplicate at /1/k0", errors)
	}
}

func TestErrorIsAtTheFirstFault(t *testing.T) {
	errors := ParseJSON([]byte("{\"a\": 1,\n [1,\n 2 3]}")).Errors
	if len(errors) != 1 || errors[0].Line != 2 || !strings.Contains(errors[0].Cause, "name must be a string") {
		t.Errorf("got %v, want the array in a key's place on line 2", errors)
	}
}
