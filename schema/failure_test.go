package schema

import "testing"

func TestParseFailure(t *testing.T) {
	for _, c := range []struct {
		text  string
		cause FailureCause
		shown string
	}{
		{"", "", ""},
		{"OOM", OutOfMemory, "out of memory"},
		{"out-of-memory", OutOfMemory, "out of memory"},
		{"failed to load model: ErrorOutOfDeviceMemory", OutOfMemory, "out of memory"},
		{"vk::Queue::submit: ErrorDeviceLost", DeviceLost, "device lost"},
		{"failed to load", LoadFailed, "failed to load"},
		{"the room was too warm", OtherFailure, "the room was too warm"},
	} {
		if f := ParseFailure(c.text); f.Cause != c.cause || f.String() != c.shown || f.Text != c.text {
			t.Errorf("ParseFailure(%q) = %+v, shown as %q", c.text, f, f)
		}
	}
}
