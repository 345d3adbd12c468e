package compare

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbook/benchbook/schema"
)

func ranks(runs ...*schema.Run) []int {
	Rank(runs)
	list := make([]int, len(runs))
	for i, r := range runs {
		list[i] = r.Metrics[0].Rank
	}
	return list
}

func TestTiesGroupDownwardFromEachLeader(t *testing.T) {
	// 97 is within 2% of 98.5, but not of the leader.
	same(t, "ranks", ranks(run("a", 97), run("b", 100), run("c", 98.5), run("d", 96), run("e", 50)), []int{3, 1, 1, 3, 5})
	latency := func(r *schema.Run) { r.Metrics[0].Name = schema.TTFT }
	same(t, "lower is better", ranks(run("a", 2, latency), run("b", 1, latency)), []int{2, 1})
}

func TestOnlyLikeSharesACohort(t *testing.T) {
	for name, change := range map[string]func(*schema.Run){
		"task":        func(r *schema.Run) { r.Workload.Task = schema.Speech },
		"suite":       func(r *schema.Run) { r.Workload.Suite = "s" },
		"dataset":     func(r *schema.Run) { r.Workload.Dataset = "chat" },
		"input":       func(r *schema.Run) { r.Workload.InputTokens = new(513) },
		"output":      func(r *schema.Run) { r.Workload.OutputTokens = nil },
		"depth":       func(r *schema.Run) { r.Workload.Depth = new(4096) },
		"concurrency": func(r *schema.Run) { r.Workload.Concurrency = nil },
		"rate":        func(r *schema.Run) { r.Workload.Rate = new(2.0) },
		"metric":      func(r *schema.Run) { r.Metrics[0].Name = schema.PrefillTPS },
		"statistic":   func(r *schema.Run) { r.Metrics[0].Stat = schema.StatMean },
		"case":        func(r *schema.Run) { r.Metrics[0].Case = "code" },
		"clock":       func(r *schema.Run) { r.Metrics[0].Clock = schema.ClockEngine },
		"its suite":   func(r *schema.Run) { r.Metrics[0].Suite = "s" },
	} {
		a, b := run("a", 10), run("b", 20, change)
		same(t, name, ranks(a, b), []int{1, 1})
		same(t, name+" shares the key", a.Metrics[0].Cohort == b.Metrics[0].Cohort, false)
	}
	elsewhere := func(r *schema.Run) {
		r.Source.File, r.Hardware.Value, r.Workload.Depth = "results/b.json", "other", new(0)
	}
	same(t, "another file and machine", ranks(run("a", 10), run("b", 20, elsewhere)), []int{2, 1})
}

func TestAnUnknownWorkloadStaysInItsFileOrStudy(t *testing.T) {
	in := func(file, study string) func(*schema.Run) {
		return func(r *schema.Run) { r.Workload.InputTokens, r.Source.File, r.Study = nil, file, study }
	}
	same(t, "ranks", ranks(run("a", 10, in("x", "")), run("b", 20, in("x", "")), run("c", 30, in("y", "")),
		run("d", 40, in("v", "s")), run("e", 50, in("w", "s"))), []int{2, 1, 1, 2, 1})
}

func TestWhatMayNotWin(t *testing.T) {
	for name, change := range map[string]func(*schema.Run){
		"partial":    func(r *schema.Run) { r.Status = schema.Partial },
		"probe":      func(r *schema.Run) { r.Status = schema.Probe },
		"duplicate":  func(r *schema.Run) { r.DuplicateOf = "x" },
		"superseded": func(r *schema.Run) { r.SupersededBy = "x" },
		"tainted":    func(r *schema.Run) { r.Metrics[0].Taint = schema.RuleInconsistent },
		"zero":       func(r *schema.Run) { r.Metrics[0].Value = 0 },
		"infinite":   func(r *schema.Run) { r.Metrics[0].Value = math.Inf(1) },
		"neutral":    func(r *schema.Run) { r.Metrics[0].Name = schema.Power },
	} {
		same(t, name, ranks(run("a", 10), run("b", 99, change)), []int{1, 0})
	}
}

func TestTiesAndNoise(t *testing.T) {
	deviation := func(n int, sd float64) func(*schema.Run) {
		return func(r *schema.Run) {
			m := &r.Metrics[0]
			m.N, m.Repeats, m.Spread = n, true, []schema.Figure{{Stat: schema.StatStdev, Value: sd}}
		}
	}
	prompts := func(r *schema.Run) { r.Metrics[0].Repeats = false }
	for _, c := range []struct {
		name string
		a, b *schema.Run
		want Outcome
	}{
		{"exactly 2%", run("a", 100), run("b", 98), Tied},
		{"no spread", run("a", 100), run("b", 97.9), Worse},
		{"noisy samples", run("a", 100, repeats(85, 100, 115)), run("b", 90, repeats(75, 90, 105)), Noisy},
		{"tight samples", run("a", 100, repeats(99, 100, 101)), run("b", 90, repeats(89, 90, 91)), Worse},
		// With 8 degrees of freedom t must pass 2.306; these give 2.29 and 2.33.
		{"just not significant", run("a", 100, deviation(5, 6.9)), run("b", 90, deviation(5, 6.9)), Noisy},
		{"just significant", run("a", 100, deviation(5, 6.8)), run("b", 90, deviation(5, 6.8)), Worse},
		{"different prompts", run("a", 100, deviation(5, 30), prompts), run("b", 90, deviation(5, 30), prompts), Worse},
		{"one spread unknown", run("a", 100, deviation(5, 30)), run("b", 90), Worse},
		{"no variance", run("a", 100, repeats(100, 100)), run("b", 90, repeats(90, 90)), Worse},
	} {
		same(t, c.name, Judge(lead(c.b), lead(c.a)).Outcome, c.want)
	}
}

func anyRuns(t *rapid.T) []*schema.Run {
	runs := make([]*schema.Run, rapid.IntRange(1, 25).Draw(t, "runs"))
	for i := range runs {
		r := run(strconv.Itoa(i), float64(rapid.IntRange(90, 110).Draw(t, "decode")))
		r.Status = rapid.SampledFrom([]schema.Status{schema.Complete, schema.Complete, schema.Partial}).Draw(t, "status")
		r.Workload.Concurrency = new(rapid.IntRange(1, 2).Draw(t, "users"))
		r.Metrics[0].Clock = rapid.SampledFrom([]schema.Clock{schema.ClockClient, schema.ClockServer}).Draw(t, "clock")
		if spread := float64(rapid.IntRange(0, 6).Draw(t, "spread")); spread > 0 {
			v := r.Metrics[0].Value
			repeats(v-spread, v, v+spread)(r)
		}
		runs[i] = r
	}
	return runs
}

func TestRanksFollowValuesInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runs := anyRuns(t)
		before := ranks(runs...)
		Rank(rapid.Permutation(runs).Draw(t, "order"))
		for i, r := range runs {
			m, ahead := &r.Metrics[0], 0
			if m.Rank != before[i] || (m.Rank > 0) != r.Counts() {
				t.Fatalf("run %d (%s) had rank %d, and now %d", i, r.Status, before[i], m.Rank)
			}
			for _, other := range runs {
				o := &other.Metrics[0]
				if o.Cohort != m.Cohort || o.Rank == 0 || m.Rank == 0 {
					continue
				}
				if o.Value >= m.Value && o.Rank > m.Rank {
					t.Fatalf("%v has rank %d, behind %v at %d", o.Value, o.Rank, m.Value, m.Rank)
				}
				if o.Rank < m.Rank {
					ahead++
				}
			}
			if m.Rank > 0 && m.Rank != ahead+1 {
				t.Fatalf("rank %d has %d ahead of it", m.Rank, ahead)
			}
		}
	})
}

func TestRatiosExistOnlyInsideACohort(t *testing.T) {
	opposite := map[Outcome]Outcome{Better: Worse, Worse: Better, Tied: Tied, Noisy: Noisy, Incomparable: Incomparable}
	rapid.Check(t, func(t *rapid.T) {
		runs := anyRuns(t)
		Rank(runs)
		a, b := lead(runs[0]), lead(runs[len(runs)-1])
		there, back := Judge(a, b), Judge(b, a)
		alike := a.Metric.Cohort == b.Metric.Cohort && a.Metric.Rank > 0 && b.Metric.Rank > 0
		if alike != (there.Reason == "") || back.Outcome != opposite[there.Outcome] || alike != (math.Abs(there.Gain*back.Gain-1) < 1e-9) {
			t.Fatalf("alike is %v, and the verdicts are %+v and %+v", alike, there, back)
		}
	})
}

func BenchmarkRank(b *testing.B) {
	runs := make([]*schema.Run, 100_000)
	for i := range runs {
		runs[i] = run(strconv.Itoa(i), float64(1+i*7919%10007))
	}
	for b.Loop() {
		Rank(runs)
	}
}
