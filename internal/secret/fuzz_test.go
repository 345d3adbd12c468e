package secret

import (
	"bytes"
	"testing"
)

func FuzzScan(f *testing.F) {
	for _, seed := range []string{`{"api_key": "abc123"}`, "--api-key abc\nAuthorization: Bearer abcdef1", "http://a:b@c", `["--api-key", "x1"]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		hits, end := Scan(text), 0
		for _, h := range hits {
			if h.Start < end || h.End <= h.Start || h.End > len(text) {
				t.Fatalf("the hits %v overlap, or leave the text", hits)
			}
			end = h.End
		}
		if newline := []byte("\n"); bytes.Count(Redact(text, hits), newline) != bytes.Count(text, newline) {
			t.Fatal("blanking moved lines")
		}
	})
}
