package runner

import (
	"strings"
	"testing"
)

func FuzzRedactor(f *testing.F) {
	f.Add("--model", "/srv/models/a.gguf --host=", "http://gpu.example.org:80")
	f.Fuzz(func(t *testing.T, flag, value, address string) {
		const key = "Zq7Kq7Zq7K"
		for _, word := range NewRedactor(key, address).ServerCommand([]string{"serve", flag, value + key, flag + "=" + key + value}) {
			if strings.Contains(word, key) {
				t.Fatalf("%q holds the key", word)
			}
		}
	})
}
