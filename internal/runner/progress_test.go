package runner

import (
	"strings"
	"testing"
)

func TestProgressIsABarOnlyOnATerminal(t *testing.T) {
	for _, terminal := range []bool{true, false} {
		var out strings.Builder
		p := Progress{Out: &out, Terminal: terminal}
		p.Expect(4)
		p.ended()
		p.Stage("arm\x1b]0;title")
		p.Warn("careful")
		want := "[1/4] arm\\x1b]0;title\nbenchbook: careful\n"
		if terminal {
			want = "25% |"
		}
		if got := out.String(); !strings.Contains(got, want) || strings.Contains(got, "\r") != terminal || strings.Contains(got, "\x1b]") {
			t.Errorf("terminal %v: got %q", terminal, got)
		}
	}
}
