package runner

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

// These tests bound times from below only, or by a margin that a busy machine
// cannot use up. Accuracy is measured in the benchmarks.

type (
	config   = servertest.Config
	exchange = servertest.Exchange
)

var stages = regexp.MustCompile(`(?m)^\[\d+/\d+\] .*\n`)

type outcome struct {
	*record.Run
	runs     []*record.Run
	warnings string
	err      error
}

// remote is a target for which this machine is not inspected.
func remote(url string) Target {
	return Target{URL: url, Remote: true, Stated: record.Setup{Hardware: "test rig"}, Timeout: time.Minute}
}

// small is a load of two short requests.
func small() Load { return Load{InputTokens: []int{200}, OutputTokens: []int{8}, Requests: 2} }

func attempt(ctx context.Context, tb testing.TB, target Target, load Load) outcome {
	tb.Helper()
	job, err := load.Job(1)
	if err != nil {
		tb.Fatal(err)
	}
	job.Seed = 7
	var log strings.Builder
	var o outcome
	session, err := Connect(ctx, target, job, &Progress{Out: &log})
	if err == nil {
		o.runs, err = session.Measure(ctx)
	}
	if len(o.runs) > 0 {
		o.Run = o.runs[0]
	}
	o.err, o.warnings = err, stages.ReplaceAllString(log.String(), "")
	return o
}

func measure(tb testing.TB, c config, load Load) (outcome, *servertest.Server) {
	tb.Helper()
	server := servertest.Start(tb, c)
	o := attempt(tb.Context(), tb, remote(server.URL), load)
	if o.err != nil {
		tb.Fatal(o.err)
	}
	return o, server
}

func (o outcome) metric(name string, clock schema.Clock) *schema.Metric {
	for _, m := range o.Metrics() {
		if m.Name == name && (clock == "" || m.Clock == clock) {
			return &m
		}
	}
	return nil
}

func (o outcome) value(tb testing.TB, name string) float64 {
	tb.Helper()
	if m := o.metric(name, ""); m != nil {
		return m.Value
	}
	tb.Fatalf("the run has no %s; warnings: %s", name, o.warnings)
	return 0
}

func (o outcome) want(tb testing.TB, name string, want float64) {
	tb.Helper()
	if got := o.value(tb, name); got != want {
		tb.Errorf("%s is %v, want %v", name, got, want)
	}
}

func (o outcome) first() *record.Request { return &o.Rounds[0].Requests[0] }

func (o outcome) wantCaveat(tb testing.TB, part string) {
	tb.Helper()
	wantText(tb, fmt.Sprint(o.Caveats(), o.Doubts()), part)
}

func wantText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func encoded(tb testing.TB, runs []*record.Run) string {
	tb.Helper()
	data, err := (&record.Record{Runs: runs}).Encode()
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}
