package plain

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestQuoteSurvivesAShell(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("no bash")
	}
	for _, word := range []string{"", "a/b.json", "it's", `$HOME "x" \ ! * ~`, "Xeon · dual", "a\nb\x1b[1m'7", "$(echo x)"} {
		quoted := ShellQuote(word)
		out, err := exec.CommandContext(t.Context(), "bash", "-c", "printf '[%s]' "+quoted).Output()
		if err != nil || string(out) != "["+word+"]" || strings.ContainsAny(quoted, "\n\x1b") {
			t.Errorf("%q, quoted as %q, came back as %q (%v)", word, quoted, out, err)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`a "b \" \c" '' d\ e`, "it's")
	f.Fuzz(func(t *testing.T, line, word string) {
		_, _ = ShellSplit(line)
		if quoted := ShellQuote(word); !strings.HasPrefix(quoted, "$") {
			if got, err := ShellSplit(quoted + " " + quoted); err != nil || !slices.Equal(got, []string{word, word}) {
				t.Fatalf("%s came back as %q, %v", quoted, got, err)
			}
		}
	})
}
