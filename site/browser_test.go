package site_test

import (
	"bytes"
	"encoding/csv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
)

func comparePage(runs ...*schema.Run) string {
	var names []string
	for _, r := range runs {
		names = append(names, script.RunName(layout.RunURL(r.ID, r.Key)))
	}
	return "compare.html?runs=" + strings.Join(names, ",")
}

func find(t *testing.T, archive *schema.Archive, tails ...string) []*schema.Run {
	t.Helper()
	var runs []*schema.Run
	for _, tail := range tails {
		r, err := archive.Find(tail)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, r)
	}
	return runs
}

// A tour is an archive and a page of each kind, with whether it has charts.
type tour struct {
	archive *schema.Archive
	pages   map[string]bool
}

func tours(t *testing.T) []tour {
	a, odd, depths := starter(t), awkwardArchive(), depthArchive()
	return []tour{
		{a, map[string]bool{
			"index.html": true, layout.ModelURL("Qwen3.8-27B"): true, layout.HardwareURL("Core i5 · Arc Pro B70"): true, layout.StudyURL(abStudy): true,
			layout.StudyURL(sweepStudy): true, runPage(t, a, gb10Run): true, runPage(t, a, "run-14"): true, "hardware/index.html": false,
			"studies/index.html": false, "explore.html": false, comparePage(find(t, a, "run-6", "run-81", "run-79")...): false,
			"audit.html": false, "gaps.html": false, "gaps_1_2.html": false, "method.html": false,
		}},
		{depths, map[string]bool{layout.HardwareURL("rig"): true, runPage(t, depths, "1"): true}},
		{odd, map[string]bool{
			"index.html": true, layout.ModelURL(awkward[0]): true, layout.HardwareURL(awkward[15]): false, layout.StudyURL(awkward[0]): true,
			layout.RunURL(odd.Runs[30].ID, odd.Runs[30].Key): true, "explore.html": false, comparePage(odd.Runs[0], odd.Runs[24], odd.Runs[30]): false,
		}},
		{&schema.Archive{}, map[string]bool{"index.html": false, "explore.html": false, "compare.html": false}},
	}
}

func (b *tab) visit(base, page string) {
	b.t.Helper()
	b.open(base + page)
	if strings.Contains(page, "?runs=") {
		b.expect(`document.querySelector(".sheet") !== null`, "true")
	}
}

// unfold shows every tab and fold at once.
const unfold = `for (const n of document.querySelectorAll("[data-tab]")) n.hidden = false;
	for (const n of document.querySelectorAll("details")) n.open = true;` + settled

func TestBrowserDrawsEveryKindOfPage(t *testing.T) {
	b := newTab(t)
	for _, tour := range tours(t) {
		onDisk, served := publish(t, tour.archive)
		for _, page := range slices.Sorted(maps.Keys(tour.pages)) {
			for width, base := range map[int64]string{1280: onDisk, 360: served} {
				b.do(chromedp.EmulateViewport(width, 900))
				b.visit(base, page)
				if width == 360 {
					eval[float64](b, unfold)
				}
				// A chart that has drawn its series has a mark in one of the palette's colours.
				drawn := eval[[]bool](b, `[...document.querySelectorAll("figure")].filter((f) => f.checkVisibility()).map((f) =>
					["grey", ...[..."01234567"].map((n) => "c" + n)].some((name) => f.querySelector('.chart svg path[fill="' + themeColour(name) + '"]')))`)
				if len(drawn) > 0 != tour.pages[page] || slices.Contains(drawn, false) {
					t.Errorf("%s%s has drawn %v", base, page, drawn)
				}
				if over := eval[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
					t.Errorf("%s overflows %d px by %d", page, width, over)
				}
				b.quiet(base, page)
			}
		}
	}
}

func TestBrowserAccessibility(t *testing.T) {
	axe, err := os.ReadFile("../templates/npm/node_modules/axe-core/axe.min.js")
	if err != nil {
		missing(t, "axe-core is not installed; run `make browser-deps`")
	}
	b := newTab(t)
	for _, tour := range tours(t)[:2] {
		base, _ := publish(t, tour.archive)
		for _, page := range append(slices.Sorted(maps.Keys(tour.pages)), "404.html") {
			for width, scheme := range map[int64]string{1280: "light", 360: "dark"} {
				b.do(chromedp.EmulateViewport(width, 900))
				b.scheme(scheme)
				b.visit(base, page)
				for _, fault := range eval[[]string](b, string(axe)+`;axe.run({preload: false, resultTypes: ["violations"]}).then((r) => r.violations
					.filter((v) => ["serious", "critical"].includes(v.impact)).map((v) => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`) {
					t.Errorf("%s, %s: %s", page, scheme, fault)
				}
			}
		}
	}
}

const listedRuns = `[...document.querySelectorAll("#results tbody th a")].map((a) => a.textContent).join(" ")`

func TestBrowserExplore(t *testing.T) {
	b := newTab(t)
	onDisk, served := publish(t, starter(t))
	const passing = "run-62 run-60 run-61 run-59 run-46 run-45 run-32 run-34 run-48 run-70"
	for _, base := range []string{onDisk, served} {
		b.open(base + "explore.html")
		b.do(chromedp.SendKeys("select[name=workload]", "frozen24"), chromedp.SendKeys("input[name=decode_tps]", "30"))
		b.click(`//button[text()="At least 90% quality"]`)
		b.expect(listedRuns, passing)
		b.expect("location.search", "?workload=frozen24&decode_tps=30&quality_pct=90")
		b.open(eval[string](b, "location.href"))
		b.expect(listedRuns+`+document.querySelector("[name=quality_pct]").value`, passing+"90")

		b.click("#sort-decode_tps")
		b.expect(listedRuns+".slice(0, 13)", "run-70 run-48")
		b.do(chromedp.SendKeys("input[name=q]", "5090 VULKAN"))
		b.expect(listedRuns, "run-61")
		eval[bool](b, "history.go(-2), true")
		b.expect(listedRuns+`+document.querySelector("[name=q]").value`, passing)
		eval[bool](b, "history.forward(), true")
		b.expect(listedRuns+".slice(0, 6)", "run-70")

		b.click(`input[aria-label="Compare run-70"]`)
		b.click(`input[aria-label="Compare run-62"]`)
		b.click("#to-compare")
		b.expect(`document.querySelector(".sheet .better").textContent`, "5.13×, better")

		// A tainted prefill meets no target, and what does not count is a click away.
		b.open(base + "explore.html?prefill_tps=1&q=/run-14")
		b.expect(listedRuns, "")
		b.open(base + "explore.html?q=/run-79")
		b.click(`//button[starts-with(text(), "Show 1 more")]`)
		b.expect(listedRuns, "run-79")
		b.open(base + "explore.html?status=all&page=4&sort=nonsense")
		b.expect(`document.querySelectorAll("#results tbody tr").length`, "2")
		b.quiet(base, "explore.html")
	}
}

func TestBrowserSavesCSV(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, awkwardArchive())
	dir := t.TempDir()
	if _, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}); err != nil {
		t.Fatal(err)
	}
	b.open(base + "explore.html?sort=decode_tps&hardware=" + layout.Slug("=SUM(A1)"))
	b.click("#csv")
	var data []byte
	for len(data) == 0 && b.ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
		data, _ = os.ReadFile(filepath.Join(dir, "runs.csv"))
	}
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))).ReadAll()
	if err != nil || len(rows) != 2 {
		t.Fatalf("got %q: %v", rows, err)
	}
	for column, want := range map[string]string{"hardware": "'=SUM(A1)", "model": awkward[0], "decode_tps": "22", "quality_pct": "84.375", "date": ""} {
		if got := rows[1][slices.Index(rows[0], column)]; got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}
}

// The Compare page has its own copy of the rules, in JavaScript.
func TestBrowserComparesAsTheCommandDoes(t *testing.T) {
	b := newTab(t)
	a, depths := starter(t), depthArchive()
	for archive, selections := range map[*schema.Archive][][]string{
		a:      {{"run-81", "run-6", "run-45"}, {"run-13", "run-14", "run-66"}, {"run-79", "run-45"}, {"stock/p512-o256-c1", "original_runtime_recheck/p512-o256-c1", "paiton/p512-o256-c1"}},
		depths: {{"1", "7", "2"}, {"3", "9"}, {"5", "11"}, {"6", "12"}},
	} {
		base, _ := publish(t, archive)
		for _, tails := range selections {
			runs := find(t, archive, tails...)
			var printed bytes.Buffer
			if err := report.Compare(runs, false).Markdown(&printed); err != nil {
				t.Fatal(err)
			}
			b.visit(base, comparePage(runs...))
			shown := eval[string](b, `document.getElementById("markdown").textContent`)
			for line := range strings.Lines(printed.String()) {
				if strings.HasPrefix(line, "|") && !strings.Contains(shown, line) {
					t.Errorf("the command prints\n%sand the page\n%s", line, shown)
				}
			}
		}
	}
}

func TestBrowserControls(t *testing.T) {
	b := newTab(t)
	archive := starter(t)
	onDisk, served := publish(t, archive)
	const answer = `[...document.querySelectorAll(".answer")].find((p) => p.checkVisibility()).textContent.split(",")[0]`
	b.open(onDisk + layout.ModelURL("Qwen3.8-27B"))
	b.click(`//button[text()="public123"]`)
	b.expect(answer+"+location.search", "On the public123 suite?workload=public123")
	eval[bool](b, "history.back(), true")
	b.expect(answer+"+location.search", "On the frozen24 suite")

	b.open(onDisk + "hardware/index.html")
	for _, want := range []string{"Xeon · dual RTX 4060 Ti", "NVIDIA GB10"} {
		b.click(`//th/button[text()="Runs"]`)
		b.expect(`document.querySelector("tbody th").textContent`, want)
	}

	const compared = `[...document.querySelector(".sheet thead").querySelectorAll("a")].map((a) => a.textContent)`
	b.visit(onDisk, comparePage(find(t, archive, "run-69")...)+",gone/1")
	b.expect(`document.querySelector("[role=alert]").textContent.slice(0, 23)`, "No run is called gone/1")
	b.do(chromedp.SendKeys("#add-run", "json/run-70"))
	b.click(".matches button")
	b.expect(compared, "run-69,run-70")
	b.click(`button[aria-label="Remove run-69"]`)
	b.expect(compared, "run-70")
	b.quiet(onDisk, "controls")

	b.open(served + "runs/gone/deeper/still.html")
	b.expect(`document.getElementById("home").href + getComputedStyle(document.querySelector("main")).maxWidth`, served+"index.html576px")
}

func TestBrowserKeepsNamesInChartsAsText(t *testing.T) {
	b := newTab(t)
	archive := awkwardArchive()
	base, _ := publish(t, archive)
	b.open(base + layout.RunURL(archive.Runs[0].ID, archive.Runs[0].Key))
	eval[bool](b, `echarts.init(document.querySelector(".chart")).dispatchAction({type: "showTip", seriesIndex: 1, dataIndex: 0}), true`)
	b.expect(`document.querySelector(".tip").textContent.split(":")[0]`, awkward[0])
	b.expect(`[...document.querySelectorAll(".chart text")].some((n) => n.textContent.includes("{a|b}{c}")) + " " + document.images.length`, "true 0")
	b.quiet(base, "a run")
}
