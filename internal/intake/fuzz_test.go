package intake

import (
	"bytes"
	"testing"

	"github.com/benchbook/benchbook/internal/yamltext"
)

func FuzzRedact(f *testing.F) {
	f.Add([]byte(`{"api_key": "hunter2secret"}`))
	f.Add([]byte("\xff\xfea\x00p\x00i\x00k\x00e\x00y\x00=\x00z\x009\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if clean, count := redact(data); bytes.Equal(clean, data) != (count == 0) {
			t.Fatalf("%d were blanked in %q, which gave %q", count, data, clean)
		}
	})
}

func FuzzSidecar(f *testing.F) {
	f.Add([]byte("# mine\ncredit: Someone\nsettings: &s {context: 8}\nruns: {'1': {settings: *s}}\n"), []byte("model: Heron"), "my rig")
	f.Fuzz(func(t *testing.T, archived, brought []byte, hardware string) {
		var flags Facts
		flags.Set(yamltext.Scalar(hardware), "hardware")
		flags.Set(yamltext.Scalar("MIT"), "credit", "licence")
		for _, old := range [][]byte{archived, nil} {
			text, err := compose(old, brought, &flags, true)
			if err != nil {
				continue
			}
			if doc, err := parse(text); err == nil && yamltext.Member(doc.Content[0], "hardware").Kind == 0 {
				t.Fatalf("%q lacks the flag", text)
			}
		}
	})
}
