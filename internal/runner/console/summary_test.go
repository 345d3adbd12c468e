package console

import (
	"regexp"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/record"
)

func TestSummaryMarksFiguresInDoubt(t *testing.T) {
	request := record.Request{FirstS: 0.5, LastS: 1.5, EndS: 1.5, InputTokens: new(100), OutputTokens: new(32), GapsUS: make([]int64, 7)}
	run := &record.Run{
		ID: "bursts", Workload: record.Workload{InputTokens: 100, OutputTokens: 32, Requests: 1, Repeats: 1},
		Rounds: []record.Round{{Requests: []record.Request{request}}},
	}
	var out strings.Builder
	if err := Summary(&out, []*record.Run{run}); err != nil {
		t.Fatal(err)
	}
	// The columns are TTFT, decode, TPOT and total.
	row := regexp.MustCompile(`(?m)^bursts +1/1 +[\d.]+ +31(\.0)?\? +[\d.]+\? +[\d.]+$`)
	if !row.MatchString(out.String()) || !strings.Contains(out.String(), run.Doubts()[0].Reason) {
		t.Errorf("got:\n%s", &out)
	}
}
