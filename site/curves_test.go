package site_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// Expressions for the plot that is shown.
const (
	shownPlot = `[...document.querySelectorAll(".plot")].find((p) => p.checkVisibility())`
	plotRows  = `[...` + shownPlot + `.querySelectorAll("tbody tr")].map((r) => [...r.cells].map((c) => c.firstChild.textContent).join(" ")).join("; ")`
	// drawnSeries lists the series of each of its charts, as "name: x,y x,y".
	drawnSeries = `[...` + shownPlot + `.querySelectorAll(".chart")].map((c) => echarts.init(c).getOption().series
		.map((s) => s.name + ": " + s.data.map((p) => p.value.slice(0, 2)).join(" ")).join("; "))`
)

func TestBrowserSwitchesACurvesScaleAndSetups(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, depthArchive())
	b.open(base + layout.ModelURL("model"))
	b.expect(plotRows, "Vulkan 60.0 30.0 20.0; ROCm 54.0 27.0 failed")
	b.expect(drawnSeries, "Vulkan: 0,60 4096,30 16384,20; ROCm: 0,54 4096,27")

	b.choose("[data-control=scale]", "Speed retained")
	b.expect(plotRows, "Vulkan 100% 50.0% 33.3%; ROCm 100% 50.0% failed")
	b.choose("[data-control=scale]", "Gain over a baseline")
	b.expect(drawnSeries, "Vulkan: 0,1 4096,1 16384,1; ROCm: 0,0.9 4096,0.9")
	b.choose("[data-control=baseline]", "ROCm")
	b.expect(plotRows, "Vulkan 1.11× 1.11× no baseline; ROCm 1.00× 1.00× failed")

	// The choice of setups keeps the focus, and survives a reload.
	b.choose("[data-control=scale]", "As measured")
	b.click(".plot tbody input")
	b.expect(`document.activeElement.type`, "checkbox")
	b.open(eval[string](b, "location.href"))
	b.expect(drawnSeries, "ROCm: 0,54 4096,27")
	b.expect(shownPlot+`.querySelector("figcaption").textContent.endsWith("It draws 1 of 2 curves.")`, "true")
	b.quiet(base, "a curve")
}

func TestBrowserDrawsLatencyAgainstThroughput(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, rateSweeps())
	b.open(base + layout.HardwareURL("rig"))
	b.expect(drawnSeries+"[1]", "quick: 100,0.4 200,0.8 400,1.6 800,3.2; slow: 80,0.8 160,1.6 320,3.2; "+
		"Frontier: 800,3.2 400,1.6 200,0.8 100,0.4; Target: 2.00 s: 0,2 800,2")
	b.choose("[data-control=curve-metric]", "Output per GPU")
	b.choose("[data-control=latency]", "First token p99")
	b.expect(drawnSeries+`[1].split("; ")[1]`, "slow: 20,2 40,2 80,2")

	// The image is a PNG with the workload and the source written on it.
	eval[bool](b, `window.written = [];
		const fill = CanvasRenderingContext2D.prototype.fillText;
		CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) { written.push(text); fill.call(this, text, ...rest); };
		URL.createObjectURL = (blob) => { window.saved = blob; return "#"; };
		HTMLAnchorElement.prototype.click = function () { window.savedName = this.download; };
		true`)
	b.click(".plot .save")
	b.expect(`window.saved?.type + " " + (window.saved?.size > 10000) + " " + /^rig-output-per-gpu.*png$/.test(window.savedName)`, "image/png true true")
	written := eval[string](b, `written.join("").replaceAll(" ", "")`)
	for _, want := range []string{"rig", "Workload: 512 in · 128 out, model", "Source: LLM benchmarks", "quick", "Output per GPU, tok/s"} {
		if !strings.Contains(written, strings.ReplaceAll(want, " ", "")) {
			t.Errorf("the image has %q, and not %q", written, want)
		}
	}
	b.quiet(base, "a sweep")
}

// depthSweeps has a depth sweep for each of some workloads, models and backends.
func depthSweeps(workloads, models, backends int) *schema.Archive {
	a := &schema.Archive{}
	for i := range workloads * models * backends {
		for d := range 2 {
			r := newRun("depths", strconv.Itoa(len(a.Runs)), "rig", "m"+strconv.Itoa(i/workloads%models), float64(100+10*i)/float64(d+1))
			r.Backend.Value, r.Workload.Suite, r.Workload.Depth = "b"+strconv.Itoa(i/workloads/models), "suite"+strconv.Itoa(i%workloads), new(1000*d)
			a.Runs = append(a.Runs, r)
		}
	}
	return a
}

func TestBrowserReachesEveryCurve(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, depthSweeps(7, 1, 1))
	b.open(base + layout.ModelURL("m0"))
	for i := range 7 {
		b.choose("#curves [name=test]", "suite"+strconv.Itoa(i))
		b.expect(drawnSeries, fmt.Sprintf("m0 on rig: 0,%d 1000,%d", 100+10*i, 50+5*i))
	}

	base, _ = publish(t, depthSweeps(1, 4, 3))
	b.open(base + layout.HardwareURL("rig"))
	const state = shownPlot + `.querySelectorAll(".legend li").length + " " + ` + shownPlot + `.querySelectorAll("tbody tr").length`
	b.expect(state, "3 3")
	b.choose("[data-control=group]", "m0")
	b.expect(plotRows, "b2 180 90.0; b1 140 70.0; b0 100 50.0")
	b.choose("[data-control=group]", "All 12 curves")
	b.expect(state, "8 12")
	b.click(".plot tbody tr:last-child input")
	b.expect(state, "9 12")
}

func TestBrowserShowsAllOfALongRanking(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, backendArchive())
	b.open(base + layout.HardwareURL("desk"))
	const hidden = `[...document.querySelector("table.grid").tBodies[0].rows].some((r) => !r.checkVisibility())`
	b.expect(hidden, "true")
	b.click(`(//div[@class="grids"]/label)[1]`)
	b.expect(hidden, "false")
}

func TestPlotScriptsAgreeWithTheEngine(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, depthArchive())
	b.open(base + layout.ModelURL("model"))
	random := rand.New(rand.NewPCG(1, 2))
	for _, metric := range []string{schema.TTFT, schema.DecodeTPS} {
		better := schema.Define(metric).Better
		var points []compare.Point
		for range 30 {
			points = append(points, compare.Point{Quality: &schema.Metric{Name: schema.Quality, Value: float64(random.IntN(12))},
				Value: &compare.Value{Entry: compare.Entry{Metric: &schema.Metric{Name: metric, Value: float64(random.IntN(12))}}}})
		}
		encode := func(points []compare.Point, row func(compare.Point) []float64) string {
			rows := make([][]float64, len(points))
			for i, p := range points {
				rows[i] = row(p)
			}
			text, _ := json.Marshal(rows)
			return string(text)
		}
		xy := func(p compare.Point) []float64 { return []float64{p.Quality.Value, p.Metric.Value} }
		front := compare.Frontier(points)
		slices.Reverse(front)
		b.expect(fmt.Sprintf("JSON.stringify(plotFrontier(%s, 1, %d))", encode(points, xy), better), encode(front, xy))
		b.expect(fmt.Sprintf("JSON.stringify(%s.map(([x, y]) => [plotGain(%d, y, x)]))", encode(points, xy), better),
			encode(points, func(p compare.Point) []float64 { return []float64{compare.Gain(p.Metric, p.Quality)} }))
	}
}
