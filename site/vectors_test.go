package site_test

// Some logic must exist in both Go and JavaScript, as a reader may compare any two
// runs. Here Go computes the answers, and the scripts must give the same.

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/export"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
)

// agree checks that a JavaScript function answers each input as the Go one does.
func agree[T any](b *tab, function string, inputs []T, answer func(T) string) {
	b.t.Helper()
	list, err := json.Marshal(inputs)
	if err != nil {
		b.t.Fatal(err)
	}
	got := eval[[]string](b, "Promise.all("+string(list)+".map((input) => ("+function+")(input)))")
	faults := 0
	for i, input := range inputs {
		if want := answer(input); got[i] != want {
			if faults++; faults <= 5 {
				b.t.Errorf("%.40s differs from Go for %v:\n%s", function, input, cmp.Diff(strings.Split(want, "\n"), strings.Split(got[i], "\n")))
			}
		}
	}
}

// scriptData returns the files that Explore and Compare read.
func scriptData(t testing.TB, runs []*schema.Run) built {
	t.Helper()
	compare.Rank(runs)
	files := built{}
	source := script.Data{Runs: runs, Index: compare.NewIndex(runs), Detail: show.Engine, Lacks: func(*schema.Run) string { return "" }}
	if err := source.Write(func(path string, data []byte) error { files[path] = string(data); return nil }); err != nil {
		t.Fatal(err)
	}
	return files
}

// openScripts opens a page with its scripts, but without building a whole site.
func openScripts(t *testing.T, b *tab, page string, runs []*schema.Run) {
	t.Helper()
	b.open(newHost(t, lo.Assign(build(t, &schema.Archive{}), scriptData(t, runs))).url + page)
}

// useRuns gives the scripts of an open page other runs, which is quicker than opening it again.
func (b *tab) useRuns(runs []*schema.Run) {
	b.t.Helper()
	eval[bool](b, scriptData(b.t, runs)["data/explore.js"]+"; archive = loadedArchive(); orders.clear(); true")
}

func TestBrowserWritesNumbersAsGoDoes(t *testing.T) {
	// Halves, and the limits at which the number of digits changes.
	values := []float64{42.25, 42.75, 42.35, 42.45, 1.125, 0.125, 0.03125, 100.5, 101.5, 1234567.5, 0.05, 0.25, 1e15, 1e21, 1e-6, 1e-5}
	for _, limit := range []float64{0.095, 0.09995, 0.9995, 9.995, 99.95, 999.5} {
		values = append(values, math.Nextafter(limit, 0), limit, math.Nextafter(limit, 1e4))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		v := math.Pow(10, 26*random.Float64()-9)
		values = append(values, v, show.Round(min(v, 1e12), 4))
	}
	signed := slices.Concat(values, []float64{0}, lo.Map(values, func(v float64, _ int) float64 { return -v }))
	b := newTab(t)
	openScripts(t, b, "explore.html", nil)
	agree(b, "formatNumber", signed, show.Number)
	type figure struct {
		Metric  string
		Display schema.Display
		Value   float64
	}
	var figures []figure
	for _, d := range slices.Concat(schema.Catalogue(), schema.Computed()) {
		for _, v := range slices.Concat(values[:40], []float64{0, 7, 99, 100, 6.2345, 6.2312}) {
			figures = append(figures, figure{d.Name, d.Display(), v})
		}
	}
	agree(b, "({Display, Value}) => formatValue(Display, Value)", figures, func(f figure) string { return show.Value(f.Metric, f.Value) })
	agree(b, "formatRatio", values, show.Ratio)
	agree(b, "formatSigned", lo.Filter(signed, func(v float64, _ int) bool { return math.Abs(v) < 1e15 }), show.Signed)
}

// verdictRuns returns runs of one figure each. Within a metric, their pairs cover
// gaps on both sides of the tie margin, at each level of noise, and every obstacle.
func verdictRuns(name string) []*schema.Run {
	var runs []*schema.Run
	add := func(value float64, change func(*schema.Run, *schema.Metric)) {
		r := newRun(name+".json", strconv.Itoa(len(runs)+1), name+strconv.Itoa(len(runs)), "model", 1)
		r.Metrics = []schema.Metric{{Name: name, Stat: schema.StatMean, Clock: schema.ClockClient, Value: value}}
		change(r, &r.Metrics[0])
		runs = append(runs, r)
	}
	for _, value := range []float64{50, 49.5, 49, 48.9, 48, 47, 45, 6.2345, 6.2312, 0} {
		add(value, func(*schema.Run, *schema.Metric) {})
		for _, noise := range []float64{0, 0.01, 0.04, 0.3} {
			add(value, func(_ *schema.Run, m *schema.Metric) {
				m.Repeats, m.N, m.Samples = true, 3, []float64{value * (1 - noise), value, value * (1 + noise)}
			})
		}
		add(value, func(_ *schema.Run, m *schema.Metric) {
			m.Repeats, m.N, m.Spread = true, 20, []schema.Figure{{Stat: schema.StatStdev, Value: value / 12}}
		})
	}
	for _, change := range []func(*schema.Run, *schema.Metric){
		func(r *schema.Run, _ *schema.Metric) { r.Workload.Concurrency = new(4) },
		func(r *schema.Run, _ *schema.Metric) { r.Status = schema.Partial },
		func(r *schema.Run, _ *schema.Metric) { r.DuplicateOf = name + ".json/1" },
		func(r *schema.Run, _ *schema.Metric) { r.Source.File = "results/other.json" },
		func(_ *schema.Run, m *schema.Metric) { m.Clock = schema.ClockServer },
		func(_ *schema.Run, m *schema.Metric) { m.Stat = "p99" },
		func(_ *schema.Run, m *schema.Metric) { m.Suite = "other" },
		func(_ *schema.Run, m *schema.Metric) { m.Taint = schema.RuleCachedPrefill },
	} {
		add(40, change)
	}
	return runs
}

func TestBrowserJudgesAsGoDoes(t *testing.T) {
	b := newTab(t)
	// Every metric meets every run. The first of each kind of display has every pair.
	seen := map[schema.Display]bool{}
	var runs []*schema.Run
	var pairs [][2]int
	for _, d := range schema.Catalogue() {
		if d.Better == schema.Neutral {
			continue
		}
		first, display := len(runs), d.Display()
		runs = append(runs, verdictRuns(d.Name)...)
		if display.Unit != "%" {
			display.Unit = ""
		}
		for i := first; i < len(runs); i++ {
			for j := first; j < len(runs) && (j == first || !seen[display]); j++ {
				pairs = append(pairs, [2]int{i, j})
			}
		}
		seen[display] = true
	}
	openScripts(t, b, "compare.html", runs)
	eval[bool](b, `(async () => { for (const shard of archive.stamps.keys()) await loadShard(shard); return true; })()`)
	agree(b, `async (pair) => {
			const [figure, reference] = (await Promise.all(pair.map((run) => loadRun(run, false)))).map((run) => run.figures[0]);
			const { outcome, text } = judge(figure, reference);
			return [formatValue(figure, figure.value), outcome, text].join(" / ");
		}`, pairs, func(pair [2]int) string {
		m, reference := &runs[pair[0]].Metrics[0], &runs[pair[1]].Metrics[0]
		v := compare.Judge(compare.Entry{Run: runs[pair[0]], Metric: m}, compare.Entry{Run: runs[pair[1]], Metric: reference})
		return show.Value(m.Name, m.Value) + " / " + string(v.Outcome) + " / " + show.Verdict(v)
	})
}

func TestBrowserJudgesRepeatsAsGoDoes(t *testing.T) {
	var runs []*schema.Run
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 60 {
		r := newRun("repeats.json", strconv.Itoa(i), "rig"+strconv.Itoa(random.IntN(24)), "model", 50+10*random.Float64())
		if m := &r.Metrics[0]; i%2 == 0 {
			m.Repeats, m.N, m.Samples = true, 3, []float64{m.Value - 3, m.Value, m.Value + 3}
		}
		runs = append(runs, r)
	}
	b := newTab(t)
	openScripts(t, b, "compare.html", runs)
	resultOf := compare.NewIndex(runs)
	pairs := lo.Reject(lo.CrossJoinBy2(lo.Range(len(runs)), lo.Range(len(runs)), func(i, j int) [2]int { return [2]int{i, j} }),
		func(pair [2]int, _ int) bool { return pair[0] == pair[1] })
	agree(b, `async (pair) => {
		const [reference, figure] = (await loadNamed(pair.map(runName))).runs.map((run) => run.figures[0]);
		return [formatValue(figure, figure.value), figure.repeats, judge(figure, reference).text].join(" / ");
	}`, pairs, func(pair [2]int) string {
		row := compare.Pooled([]*schema.Run{runs[pair[0]], runs[pair[1]]}, resultOf)[0]
		return show.Value(row.Name, row.Values[1].Metric.Value) + " / " + show.Repeats(row.Values[1]) + " / " + show.Verdict(row.Pair(1))
	})
}

func TestBrowserEscapesCSVAsTheExportDoes(t *testing.T) {
	cells := slices.Clone(awkward)
	for c := range rune(128) {
		cells = append(cells, string(c)+"a", " "+string(c), "a"+string(c)+"b")
	}
	exported := func(id string) string {
		var out strings.Builder
		if err := export.CSV(&out, &schema.Archive{Runs: []*schema.Run{{ID: id}}}); err != nil {
			t.Fatal(err)
		}
		_, row, _ := strings.Cut(out.String(), "\n")
		return row
	}
	otherCells := strings.TrimPrefix(exported("id"), "id")
	b := newTab(t)
	openScripts(t, b, "explore.html", nil)
	agree(b, "csvCell", cells, func(cell string) string { return strings.TrimSuffix(exported(cell), otherCells) })
}

// The page names its columns and facts in its own way; every other cell is the command's.
func TestBrowserComparesAsTheCommandDoes(t *testing.T) {
	marks := &schema.Archive{Runs: []*schema.Run{newRun("a.json", "1", "rig", "model", 5), newRun("a.json", "2", "rig", "model", 6)}}
	for c := range rune(128) {
		marks.Runs[0].Set("s"+strconv.Itoa(int(c)), strings.ReplaceAll("#a#b ## c\u202e#", "#", string(c)), schema.FromFile)
	}
	b := newTab(t)
	for archive, selections := range map[*schema.Archive][][]string{
		starter(t): {
			{"run-81", "run-6", "run-45"}, {"run-13", "run-14", "run-66"}, {"run-79", "run-45"}, {"run-49", "run-45"}, {"run-45", "run-49", "run-70"},
			{"stock/p512-o256-c1", "original_runtime_recheck/p512-o256-c1", "paiton/p512-o256-c1"},
		},
		depthArchive(): {{"1", "7", "2"}, {"3", "9"}, {"5", "11"}, {"6", "12"}},
		marks:          {{"1", "2"}},
	} {
		for _, tails := range selections {
			runs := find(t, archive, tails...)
			openScripts(t, b, comparePage(runs...), archive.Runs)
			b.expect(`document.getElementById("markdown") !== null`, "true")
			shown := eval[string](b, `document.getElementById("markdown").textContent`)
			var printed bytes.Buffer
			if err := report.Compare(&printed, runs, compare.Pooled(runs, compare.NewIndex(archive.Runs)), false, "markdown"); err != nil {
				t.Fatal(err)
			}
			for _, line := range slices.Collect(strings.Lines(printed.String()))[1:] {
				for _, f := range schema.SetupFields() {
					if cells, ok := strings.CutPrefix(line, "| "+f.Short+" |"); ok {
						line = "| " + strings.ToLower(f.Label) + " |" + cells
					}
				}
				if strings.HasPrefix(line, "|") && !strings.Contains(shown, line) {
					t.Errorf("the command prints\n%sand the page\n%s", line, shown)
				}
			}
		}
	}
}
