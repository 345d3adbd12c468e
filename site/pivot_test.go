package site_test

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// mixedRuns has repeats, noise, near ties, other clocks, and runs that are tainted, partial,
// failed, or crashed before they stated a workload.
func mixedRuns(seed uint64) []*schema.Run {
	random := rand.New(rand.NewPCG(seed, 1))
	pick := func(prefix string, n int) string { return prefix + strconv.Itoa(random.IntN(n)) }
	return lo.Times(160, func(i int) *schema.Run {
		r := newRun("mixed", strconv.Itoa(i), pick("rig", 3), pick("model", 4), 50+10*random.Float64())
		r.Backend.Value, r.Workload.Depth, r.Workload.Concurrency = pick("backend", 2), new(512*random.IntN(2)), new(1+random.IntN(3)/2)
		r.Metrics[1] = schema.Metric{Name: schema.TTFT, Stat: schema.StatMean, Value: 1 + random.Float64(), Spread: []schema.Figure{{Stat: "p99", Value: 2 + random.Float64()}}}
		if m := &r.Metrics[0]; i%3 > 0 {
			m.Repeats, m.N, m.Samples = true, 3, []float64{m.Value - 2, m.Value, m.Value + 2}
		}
		switch random.IntN(16) {
		case 0, 1:
			r.Metrics[0].Clock = schema.ClockServer
		case 2:
			r.Metrics[0].Taint = schema.RuleInconsistent
		case 3:
			r.Status = schema.Partial
		case 4:
			r.Metrics = r.Metrics[1:]
		case 5:
			r.Status, r.Metrics = schema.Failed, nil
		case 6:
			r.Status, r.Metrics, r.Workload.InputTokens, r.Workload.OutputTokens = schema.Failed, nil, nil, nil
		}
		return r
	})
}

// rivalRuns has backends whose speed depends on the quant and the depth, with some gaps. By
// its seed they lie close together or far apart, are noisy, speculate, lack a model, or beat each other in a circle.
func rivalRuns(seed uint64) (runs []*schema.Run) {
	random := rand.New(rand.NewPCG(seed, 2))
	spread, filled := []float64{0.03, 0.3, 3}[seed%3], []float64{1, 0.7, 0.15}[seed/3%3]
	for backend := range 2 + int(seed%4) {
		speed, ofQuant, ofDepth := 1+spread*random.Float64(), 1+spread*random.Float64(), 1-0.3*random.Float64()
		for i := range 36 {
			value := 50 * speed * math.Pow(ofQuant, float64(i%2)) * math.Pow(ofDepth, float64(i/6)) * (1 + 0.03*random.Float64())
			r := newRun("rivals", strconv.Itoa(len(runs)), "rig1", "model"+strconv.Itoa(i%3), value)
			r.Backend.Value, r.Quant.Value, r.Workload.Depth = "backend"+strconv.Itoa(backend), "Q"+strconv.Itoa(4+i%2), new(512*(i/6))
			r.Metrics[1] = schema.Metric{Name: schema.TTFT, Stat: "p99", Value: 100 / value}
			r.Set(schema.SettingTensorParallel, strconv.Itoa(1<<backend), schema.FromFile)
			switch m := &r.Metrics[0]; seed % 5 {
			case 1:
				m.Repeats, m.N, m.Samples = true, 3, []float64{value * 0.8, value, value * 1.2}
			case 2:
				r.Set(schema.SettingSpeculation, []string{"MTP", "off"}[backend%2], schema.FromFile)
			case 3:
				r.Model.Value = strings.TrimPrefix(r.Model.Value, "model0")
			case 4:
				m.Value = float64(50 + 10*((i+backend)%3))
			}
			if random.Float64() < filled {
				runs = append(runs, r)
			}
		}
	}
	return runs
}

// describePivot is describeAnswer in the page.
const describePivot = `({Rows, Columns, Figure, Machine}) => {
	const { table, card } = askedPivot(new URLSearchParams({rows: Rows, cols: Columns, figure: Figure, hardware: Machine}));
	if (!table) return "";
	const { axes, column } = table;
	const cells = table.rows.flatMap((row) => table.columns.flatMap((other) => {
		const cell = table.cellAt(row, other);
		if (!cell) return [];
		const spread = column.spreads[cell.run];
		const figure = [runID(spread?.run ?? cell.run), formatValue(column, column.values[cell.run]), spread?.repeats, cell.star ?? false, cell.noisy ?? false];
		const place = [...axes.rows.map((d) => textIn(d, row)), ...axes.columns.map((d) => textIn(d, other))];
		return [[...place, cell.state, cell.state === "measured" ? figure.join(" ") : ""].join("|")];
	}));
	const rivals = card.rivals.map((r) => [card.name(r), r === card.reference, bestIn(r), r.ratios.length, formatNumber(r.ratio)].join("|"));
	return [plainText(verdictOf(card)), ...caveatsOf(card, axes).sort(), ...rivals, ...cells.sort()].join("\n");
}`

func TestBrowserAnswersAsGoDoes(t *testing.T) {
	type ask struct {
		Rows, Columns   []string
		Figure, Machine string
	}
	asksOf := func(machine string, shapes ...string) (asks []ask) {
		for _, shape := range shapes {
			rows, columns, _ := strings.Cut(shape, "/")
			for _, figure := range []string{schema.DecodeTPS, "ttft_s.p99"} {
				asks = append(asks, ask{strings.Fields(rows), strings.Fields(columns), figure, machine})
			}
		}
		return asks
	}
	b, seen := newTab(t), map[string]bool{}
	openScripts(t, b, "explore.html", nil)
	check := func(runs []*schema.Run, asks []ask) {
		b.useRuns(runs)
		results := compare.Results(runs)
		agree(b, describePivot, asks, func(a ask) string {
			measure := lo.Must(compare.ParseMeasure(a.Figure))
			q := compare.Query{Rows: compare.By(a.Rows...), Columns: compare.By(a.Columns...), Measures: []compare.Measure{measure}}
			if a.Machine != "" {
				q.Where = []compare.Filter{{Dimension: compare.ByMachine, Values: []string{a.Machine}}}
			}
			return describeAnswer(show.AnswerOf(compare.Tabulate(results, q)), seen)
		})
	}
	shapes := []string{
		"model/hardware", "hardware/model backend", "model hardware/backend", "hardware model backend/", "model backend/depth",
		"workload/backend", "model concurrency/hardware",
	}
	for seed := range uint64(4) {
		check(mixedRuns(seed), slices.Concat(asksOf("", shapes...), asksOf("rig1", shapes...)))
	}
	for seed := range uint64(45) {
		check(rivalRuns(seed), asksOf("", "model quant depth/backend", "model quant/settings.tensor_parallel", "backend/", "model quant/", "quant/backend"))
	}
	for _, want := range []string{
		"|not-run", "|failed", "|unranked", "false true", "is fastest: best in", "% ahead of", "as fast as", " tie, typically", " tie, and ", " tie at about", "never met",
		"each loses to another", "too noisy to tell", "no rival", "Except at", "Except from", "Except up to", "its own", "uses MTP",
	} {
		if !slices.ContainsFunc(lo.Keys(seen), func(line string) bool { return strings.Contains(line, want) }) {
			t.Errorf("no answer had %q", want)
		}
	}
}

// notInExplore matches the caveats about other figures and workloads, and the footnotes on the workload.
var notInExplore = regexp.MustCompile(`^But | was compared only|^The lead changes|; (from|at) |^All that also| keeps to |measured averages|its whole workload`)

// describeAnswer writes a card, and a line for each cell that was run. It notes the lines that it sees.
// Explore has one figure at a time and no line on other workloads, so it names no cost in another figure.
func describeAnswer(a *show.Answer, seen map[string]bool) string {
	card, table := a.Lead(), a.Table
	lines := []string{card.Verdict.String()}
	caveats := slices.DeleteFunc(slices.Concat(card.Lines, card.Footnotes), notInExplore.MatchString)
	lines = append(lines, slices.Sorted(slices.Values(caveats))...)
	for _, r := range card.Standings.Rivals {
		lines = append(lines, fmt.Sprint(card.Name(r), "|", r == card.Standings.Reference, "|", show.BestIn(r), "|", len(r.Ratios), "|", show.Number(r.Ratio)))
	}
	var cells []string
	for i, row := range table.Rows {
		for j, column := range table.Columns {
			c, figure := card.Cell(i, j), ""
			if v := c.Value; c.State == compare.Measured {
				figure = fmt.Sprint(v.Run.ID, " ", show.Value(v.Metric.Name, v.Metric.Value), " ", show.Repeats(v), " ", c.Star, c.Against.Outcome == compare.Noisy)
			}
			line := strings.Join(slices.Concat(compare.Texts(table.Query.Rows, row.Result), compare.Texts(table.Query.Columns, column.Result), []string{string(c.State), figure}), "|")
			if seen[line] = true; c.State != compare.NotRun {
				cells = append(cells, line)
			}
		}
	}
	for _, line := range lines {
		seen[line] = true
	}
	slices.Sort(cells)
	return strings.Join(append(lines, cells...), "\n")
}

// repeatedRuns has a test that "rig" ran three times, once with luck, and "box" once.
func repeatedRuns() *schema.Archive {
	a := &schema.Archive{}
	for i, decode := range []float64{40, 55, 41, 60} {
		r := newRun("a", "r"+strconv.Itoa(i), []string{"rig", "box"}[i/3], "model", decode)
		r.Metrics = r.Metrics[:1]
		a.Runs = append(a.Runs, r)
	}
	return a
}

func TestBrowserShowsOneFigureForOneTest(t *testing.T) {
	b := newTab(t)
	a := repeatedRuns()
	base, _ := publish(t, a)
	const figure = "41.0"
	const repeats = "3 runs, 40.0 to 55.0"

	b.open(base + "explore.html")
	b.expect(texts(`#results td[data-label^="Decode"]`), "60.0 | "+figure+repeats)
	b.click("#more-runs button")
	b.expect(texts("#results .tag"), "repeat | repeat")

	b.open(base + "explore.html")
	b.click("#as-table")
	b.choose("#cols-0", "(remove)")
	b.choose("#rows-0", "Machine")
	b.expect(texts("#results .grid tbody tr"), "box60.0best | rig"+figure+repeats)
	b.expect(texts("#results .verdict"), "box is fastest: 60.0 tok/s, against "+figure+" for rig.")
	b.open(base + "explore.html?rows=nonsense")
	b.click(".problem button")
	b.expect(texts("#results .grid tbody td"), "60.0best | "+figure+repeats)

	b.open(base + comparePage(a.Runs[3], a.Runs[1]))
	b.expect(rowOf("Decode, "), "60.0 | "+figure+" "+repeats+" 0.68×, worse")
	b.open(base + comparePage(a.Runs[0], a.Runs[1]))
	b.expect(rowOf("Decode, ")+".slice(0, 11)", "40.0 | 55.0")

	b.open(base + "index.html")
	b.expect(texts(".grid tbody td:not(.winner)"), "60.0best | "+figure+repeats)
	b.quiet(base, "one figure")
}

func TestBrowserSharesAnAnswer(t *testing.T) {
	b := newTab(t)
	a := &schema.Archive{Runs: rivalRuns(1), Config: schema.Config{Title: "Our | tests", BaseURL: "https://example.org/bench"}}
	base, _ := publish(t, a)
	for _, page := range []string{"index.html", "explore.html?rows=model,quant&cols=backend"} {
		b.open(base + page)
		markdown := eval[string](b, `cardAsMarkdown(document.querySelector(".card"))`)
		verdict := eval[string](b, `document.querySelector(".card .verdict").textContent`)
		for _, want := range []string{
			verdict, "512 in · 128 out", "| typical | best in |", "| model0 Q4 | ", " ★", `Source: Our \| tests, <https://example.org/bench/` + page + ">",
		} {
			if !strings.Contains(strings.ReplaceAll(markdown, "**", ""), want) {
				t.Errorf("the Markdown of %s lacks %q:\n%s", page, want, markdown)
			}
		}

		// What is painted is the card's words, with its workload and source.
		eval[bool](b, `{
			const prototype = CanvasRenderingContext2D.prototype, paint = prototype.fillText;
			globalThis.painted = "";
			prototype.fillText = function (...args) { painted += args[0]; paint.apply(this, args); };
			true
		}`)
		image, err := png.Decode(bytes.NewReader(b.download(".card .share button")))
		if err != nil || image.Bounds().Dx() < 1200 || image.Bounds().Dy() < 300 {
			t.Fatalf("the image of %s is broken or small: %v", page, err)
		}
		painted := eval[string](b, "painted")
		for _, want := range []string{verdict, "512 in · 128 out", "best in", "https://example.org/bench/" + page} {
			if !strings.Contains(painted, strings.ReplaceAll(want, " ", "")) || strings.Contains(painted, "Markdown") {
				t.Errorf("the image of %s lacks %q, or has the buttons: %s", page, want, painted)
			}
		}
	}
}

func TestBrowserSavesAChart(t *testing.T) {
	b := newTab(t)
	a := depthArchive()
	base, _ := publish(t, a)
	b.open(base + runPage(t, a, "1"))
	image, err := png.Decode(bytes.NewReader(b.download("figure .save")))
	if err != nil {
		t.Fatal(err)
	}
	// Text and axes are grey, so what is clearly blue is the curve.
	blue := 0
	for i := range image.Bounds().Dx() * image.Bounds().Dy() {
		if r, _, b, _ := image.At(i%image.Bounds().Dx(), i/image.Bounds().Dx()).RGBA(); b > r+0x8000 {
			blue++
		}
	}
	if size := image.Bounds().Size(); blue < 2000 || size.Y > size.X {
		t.Errorf("the image of %v has %d pixels of the curve", size, blue)
	}
	b.quiet(base, "a chart")
}
