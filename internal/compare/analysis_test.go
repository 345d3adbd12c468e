package compare

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

func TestAnUnrecordedSettingIsNeverTheSame(t *testing.T) {
	states := map[string]string{}
	for _, f := range Factors(run("a", 1, set("batch", "1"), set("slots", "2"), set("threads", "8")), run("b", 1, set("batch", "2"), set("threads", "8"))) {
		states[f.Name] = strconv.FormatBool(f.Same()) + " " + strconv.FormatBool(f.Differs())
	}
	for name, want := range map[string]string{"batch": "false true", "threads": "true false", "slots": "false false", "context": "false false", schema.FieldBackend: "false false"} {
		same(t, name+": same, differs", states[name], want)
	}
}

func TestDiffs(t *testing.T) {
	engine := func(r *schema.Run) { r.Engine.Value, r.EngineVersion.Value = "other", "2" }
	for _, c := range []struct {
		name   string
		a, b   *schema.Run
		except []Dimension
		want   string
	}{
		{"one setting", run("a", 1, set("speculation", "MTP")), run("b", 2, set("speculation", "off")), nil, "speculation /"},
		{"an added setting", run("a", 1, set("repeat_penalty", "1.1")), run("b", 2), nil, "/ repeat_penalty"},
		{"an engine", run("a", 1, built("1")), run("b", 2, engine), nil, "engine version /"},
		{"an engine brings its version", run("a", 1, built("1")), run("b", 2, engine), []Dimension{ByEngine}, "/"},
		{"a second suspect", run("a", 1, built("1"), set("slots", "2")), run("b", 2, built("2")), nil, "version / slots"},
		{"no change", run("a", 1), run("b", 2), nil, "/"},
	} {
		diff := DiffOf(c.a, c.b, c.except...)
		var got []string
		for _, d := range slices.Concat(diff.Changed, []Dimension{BySetting("/")}, diff.OneSided) {
			got = append(got, d.Short)
		}
		same(t, c.name, strings.Join(got, " "), c.want)
		same(t, c.name+": equal keys", SetupKey(c.a, c.except...) == SetupKey(c.b, c.except...), c.want == "/")
	}
}

func TestFrontierIsWhatNothingDominates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.SampledFrom([]string{schema.DecodeTPS, schema.TPOT}).Draw(t, "metric")
		sign := float64(schema.Define(x).Better)
		points := rapid.SliceOf(rapid.Custom(func(t *rapid.T) Point {
			return Point{Value: &Value{Entry: Entry{Metric: &schema.Metric{Name: x, Value: float64(rapid.IntRange(1, 6).Draw(t, "x"))}}},
				Quality: &schema.Metric{Name: schema.Quality, Value: float64(rapid.IntRange(1, 6).Draw(t, "y"))}}
		})).Draw(t, "points")
		front := Frontier(points)
		for _, p := range points {
			beaten := slices.ContainsFunc(points, func(q Point) bool {
				dx, dy := sign*(q.Metric.Value-p.Metric.Value), q.Quality.Value-p.Quality.Value
				return dx >= 0 && dy >= 0 && dx+dy > 0
			})
			if beaten == slices.Contains(front, p) {
				t.Fatalf("(%v, %v): beaten and on the frontier are both %v", p.Metric.Value, p.Quality.Value, beaten)
			}
		}
	})
}

func TestQualityIsPlottedWithinOneSuite(t *testing.T) {
	took := func(suite string) func(*schema.Run) {
		return with(schema.Metric{Name: schema.Quality, Suite: suite, Value: 90})
	}
	runs := []*schema.Run{run("a", 1, took("x")), run("b", 2, took("y")), run("c", 3, took("x")), run("d", 4)}
	for _, r := range runs {
		r.Quant.Value = r.Key
	}
	var plotted []*schema.Run
	for _, p := range QualityPoints(Leaderboards(Results(runs), Measure{Metric: schema.DecodeTPS})[0]) {
		plotted = append(plotted, p.Run)
	}
	same(t, "runs", keys(plotted), "a c")
}

func TestTheFrontierLeavesOutWhatIsOnlyMatched(t *testing.T) {
	point := func(key string, decode float64) Point {
		r := run(key, decode, with(schema.Metric{Name: schema.Quality, Value: 100}))
		return Point{Alone(Entry{r, r.Metric(schema.DecodeTPS)}), r.Metric(schema.Quality)}
	}
	front := Frontier([]Point{point("b", 5), point("a", 10)})
	same(t, "of (10, 100) and (5, 100)", []any{len(front), front[0].Run.Key}, []any{1, "a"})
}

func TestCurvesHoldAllElseFixed(t *testing.T) {
	depth := func(d int) func(*schema.Run) { return func(r *schema.Run) { r.Workload.Depth = &d } }
	runs := []*schema.Run{
		run("deep", 5, depth(4096)), run("new", 9, dated("2026-02-01")), run("old", 10, dated("2026-01-01")),
		run("other-setup", 7, depth(1024), set("batch", "2")),
		run("partial", 7, depth(2048), func(r *schema.Run) { r.Status = schema.Partial }),
		run("other-length", 7, depth(512), func(r *schema.Run) { r.Workload.OutputTokens = new(64) }),
	}
	var curves []string
	for _, c := range Curves(Results(runs), WorkloadAxes[0]) {
		for _, r := range c.Results {
			curves = append(curves, strconv.Itoa(int(c.At(r)))+":"+r.Run.Key+" "+strconv.FormatBool(r.Ranked()))
		}
	}
	same(t, "points", curves, []string{"0:new true", "2048:partial false", "4096:deep true"})
}

func TestRegressions(t *testing.T) {
	before, after := dated("2026-01-01"), dated("2026-02-01T10:00:00Z")
	both := func(change func(*schema.Run)) []*schema.Run {
		return []*schema.Run{run("a", 100, before, change), run("b", 50, after, change)}
	}
	for _, c := range []struct {
		name string
		runs []*schema.Run
		want string
	}{
		{"by date", []*schema.Run{run("b", 80, after), run("a", 100, before)}, "b"},
		{"by build", []*schema.Run{run("b", 80, built("b1000")), run("a", 100, built("b999"))}, "b"},
		{"across zones", []*schema.Run{run("a", 100, dated("2026-01-01T12:00:00+09:00"), built("b1")), run("b", 80, dated("2026-01-01T04:00:00Z"), built("b2"))}, "b"},
		{"one sitting", []*schema.Run{run("a", 100, dated("2026-01-01T22:00:00Z")), run("b", 80, dated("2026-01-02T03:00:00Z"))}, ""},
		{"once, not ever after", []*schema.Run{run("a", 100, before), run("b", 80, after), run("c", 80, dated("2026-03-01"))}, "b"},
		{"faster", []*schema.Run{run("a", 80, before), run("b", 100, after)}, ""},
		{"under 5%", []*schema.Run{run("a", 100, before), run("b", 96, after)}, ""},
		{"noise", []*schema.Run{run("a", 100, before, repeats(70, 100, 130)), run("b", 90, after, repeats(60, 90, 120))}, ""},
		{"no order", []*schema.Run{run("a", 100), run("b", 50)}, ""},
		{"hashes have no order", []*schema.Run{run("a", 100, built("1a2b3c")), run("b", 50, built("9f8e7d"))}, ""},
		{"a changed setting", []*schema.Run{run("a", 100, before), run("b", 50, after, set("threads", "2"))}, ""},
		{"another arm", []*schema.Run{run("a", 100, before), run("b", 50, after, func(r *schema.Run) { r.Arm = "x" })}, ""},
		{"other free text", []*schema.Run{run("a", 100, before), run("b", 50, after, func(r *schema.Run) { r.Engine.Spelling = "engine, top_k 40" })}, ""},
		{"unknown hardware", both(func(r *schema.Run) { r.Hardware.Value = "" }), ""},
		{"unknown engine", both(func(r *schema.Run) { r.Engine.Value = "" }), ""},
		{"unknown workload", both(func(r *schema.Run) { r.Workload.InputTokens = nil }), ""},
		{"tainted", both(func(r *schema.Run) { r.Metrics[0].Taint = schema.RuleInconsistent }), ""},
	} {
		var slower []*schema.Run
		for _, r := range Regressions(c.runs) {
			slower = append(slower, r.Now.Run)
		}
		same(t, c.name, keys(slower), c.want)
	}
}

func TestSideBySideFindsTheLikeFigure(t *testing.T) {
	mean := schema.Metric{Name: schema.DecodeTPS, Stat: schema.StatMean, Clock: schema.ClockClient, Value: 30}
	onlyMean := func(r *schema.Run) { r.Metrics = []schema.Metric{mean} }
	runs := []*schema.Run{run("a", 0, onlyMean), run("b", 99, with(mean)), run("c", 99), run("d", 0, func(r *schema.Run) { r.Metrics = nil })}
	Rank(runs)
	row := SideBySide(runs)[0]
	same(t, "verdicts", []Verdict{row.Pair(0).Verdict, row.Pair(1).Verdict, row.Pair(2).Verdict, row.Pair(3).Verdict},
		[]Verdict{{}, {Outcome: Tied, Gain: 1, SpreadUnknown: true}, {Outcome: Incomparable, Reason: "other statistic"}, {}})
}

func TestNaturalOrder(t *testing.T) {
	want := []string{"", "2", "10", "A", "a", "a01", "a1", "b999", "B1000", "v1.9", "v1.10"}
	rapid.Check(t, func(t *rapid.T) {
		if got := slices.SortedFunc(slices.Values(rapid.Permutation(want).Draw(t, "order")), names.Compare); !slices.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestASettingCurveDoesNotMixArms(t *testing.T) {
	arm := func(name, batch string) *schema.Run {
		return run(name+batch, 10, set("batch", batch), func(r *schema.Run) { r.Arm = name + " batch=" + batch })
	}
	var curves []string
	for _, c := range Curves(Results([]*schema.Run{arm("a", "1"), arm("b", "2"), arm("b", "1"), arm("a", "2")}), SettingAxis(By("settings.batch")[0])) {
		curves = append(curves, keys(Representatives(c.Results)))
	}
	same(t, "curves", curves, []string{"a1 a2", "b1 b2"})
}
