package site_test

import (
	"bytes"
	"encoding/csv"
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
)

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
