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
		ID: "bursts", Started: "2026-01-01T00:00:00Z", Workload: record.Workload{API: record.Chat, InputTokens: 100, OutputTokens: 32, Requests: 1, Repeats: 1},
		Rounds: []record.Round{{Started: "2026-01-01T00:00:00Z", Requests: []record.Request{request}}},
	}
	out, err := Summary([]*record.Run{run})
	if err != nil {
		t.Fatal(err)
	}
	// The columns are TTFT, decode, TPOT and total.
	row := regexp.MustCompile(`(?m)^bursts +1/1 +[\d.]+ +31(\.0)?\? +[\d.]+\? +[\d.]+$`)
	if !row.MatchString(out) || !strings.Contains(out, run.Doubts()[0].Reason) {
		t.Errorf("got:\n%s", out)
	}
}

func TestSummarySaysWhyAnUnsteadyRunIsNotRanked(t *testing.T) {
	round := record.Round{Started: "2026-01-01T00:00:00Z"}
	for _, times := range [][2]float64{{0, 9}, {0, 9}, {9, 2}, {9, 2}} {
		round.Requests = append(round.Requests, record.Request{StartS: times[0], FirstS: 1, LastS: times[1], EndS: times[1], OutputTokens: new(2)})
	}
	w := record.Workload{API: record.Chat, InputTokens: 100, OutputTokens: 2, Concurrency: 2, Requests: 4, Repeats: 1}
	// The archive takes the address out of this id.
	out, err := Summary([]*record.Run{{ID: "box.lan/cold", Started: round.Started, Workload: w, Rounds: []record.Round{round}}})
	if err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?s)cold +4/4( +[\d.,]+\?){4}\n.*not ranked: .*requests 1 to 2 of 4 had 9`).MatchString(out) {
		t.Errorf("got:\n%s", out)
	}
}
