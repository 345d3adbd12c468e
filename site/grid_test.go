package site_test

import (
	"bytes"
	"compress/gzip"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/benchbook/benchbook/schema"
)

// backendArchive has prompt and generation tests of 30 models on three backends at two
// depths. Vulkan decodes fastest, and CUDA and ROCm tie in prefill.
func backendArchive() *schema.Archive {
	a := &schema.Archive{}
	for model := 1; model <= 30; model++ {
		for i, backend := range []string{"CUDA", "ROCm", "Vulkan"} {
			for _, depth := range []int{0, 4096} {
				for _, m := range []schema.Metric{{Name: schema.PrefillTPS, Value: []float64{100, 99, 50}[i]}, {Name: schema.DecodeTPS, Value: []float64{10, 12, 15}[i]}} {
					r := newRun("bench.json", strconv.Itoa(len(a.Runs)), "desk", "Heron "+strconv.Itoa(model), 1)
					r.Backend.Value, r.Quant.Value, r.Workload.Depth = backend, []string{"Q4", "Q8"}[model%2], &depth
					if m.Name == schema.PrefillTPS {
						r.Workload.OutputTokens = new(0)
					} else {
						r.Workload.InputTokens = new(0)
					}
					m.Value *= float64(model) / float64(1+depth/4096)
					r.Metrics = []schema.Metric{m}
					a.Runs = append(a.Runs, r)
				}
			}
		}
	}
	return a
}

func TestTheHomePageShowsAWholeGridWithoutScripts(t *testing.T) {
	archive := backendArchive()
	decode := func(model, backend int) *schema.Run { return archive.Runs[(model-1)*12+backend*4+1] }
	fail := func(r *schema.Run, text string) {
		r.Status, r.Failure, r.Metrics = schema.Failed, schema.ParseFailure(text), nil
	}
	fail(decode(2, 0), "CUDA error: out of memory")
	fail(decode(2, 1), "exit status 139")
	decode(3, 0).Status = schema.Partial
	decode(4, 2).Set(schema.SettingSpeculation, "MTP", schema.FromFile)
	decode(5, 2).Gates = []schema.Gate{{Name: "facts"}}
	decode(6, 0).Hardware.Value = "elsewhere"
	for i, value := range []float64{104, 106} {
		repeat := new(*decode(7, 2))
		repeat.Key = "again" + strconv.Itoa(i)
		repeat.ID, repeat.Metrics = "bench.json/"+repeat.Key, []schema.Metric{{Name: schema.DecodeTPS, Value: value}}
		archive.Runs = append(archive.Runs, repeat)
	}
	copied := new(*decode(8, 0))
	copied.ID, copied.Key, copied.DuplicateOf = "bench.json/copy", "copy", copied.ID
	archive.Runs = append(archive.Runs, copied)

	files := build(t, archive)
	wantAll(t, files, "index.html", "362 runs", "2 runs failed (1 out of memory)", "1 duplicate",
		"leader | Vulkan |…| 29 of 29\n | ROCm |…| 0.80× | 0 of 29", "leader | CUDA…\nleader | ROCm…\n | Vulkan |…| 0.50×",
		"| Vulkan | ROCm | CUDA | Vulkan | ROCm | CUDA\n", "Heron 1 Q8 | 15.0best | 12.0 | 10.0 | 50.0 | 99.0best | 100best\n",
		"Heron 2 Q4 | 30.0 | failed | out of memory |", "Heron 3 Q8 | 45.0best | 36.0 | 30.0 not ranked: partial |",
		"Heron 4 Q4 | 60.0best MTP |", "Heron 5 Q8 | 75.0best gate failed |", "Heron 6 Q4 | 90.0best | 72.0 | not run |",
		"Heron 7 Q8 | 105best 3 runs, 104 to 106 |", "Heron 30 Q4 |…| 3,000best", "Heron 30 Q4 |…| 1,500best")
	if link := `<a href="` + runPage(t, archive, decode(7, 2).Key) + `">105</a>`; !strings.Contains(files["index.html"], link) {
		t.Errorf("the page lacks %s", link)
	}
}

func TestTheHomePageShowsTheOwnersViewsInOrder(t *testing.T) {
	archive := backendArchive()
	archive.Views = []schema.View{
		{Name: "none", Title: "Elsewhere", Rows: []string{"model"}, Where: map[string][]string{"hardware": {"loft"}}},
		{Name: "depths", Title: "By depth", Rows: []string{"backend"}, Columns: []string{"depth"}, Metrics: []string{schema.DecodeTPS}, Where: map[string][]string{"model": {"Heron 2"}}},
	}
	files := build(t, archive)
	sound(t, files)
	wantAll(t, files, "index.html", "Elsewhere\nNo result has", "| Backend | depth 0 | depth 4096\n | Vulkan | 30.0best | 15.0best\n | ROCm | 24.0 | 12.0\n", "leave out 354 results")
}

func TestAViewOfOneDayLeavesOutNoneOfThatDay(t *testing.T) {
	a := &schema.Archive{Runs: []*schema.Run{newRun("a", "1", "rig", "x", 10), newRun("a", "2", "rig", "y", 20)}}
	a.Runs[0].Date.Value, a.Runs[1].Date.Value = "2026-01-01", "2026-01-01"
	a.Views = []schema.View{{Name: "days", Rows: []string{"model", "date"}}}
	mustNotSay(t, build(t, a), "index.html", "leave out")
}

func TestVagueMachinesAreNoRivalsAndCountOnce(t *testing.T) {
	a := &schema.Archive{}
	for i := range 4 {
		r := newRun(strconv.Itoa(i), "1", "Radeon Graphics", "model", float64(10+i))
		r.Hardware.Generic, r.Hardware.Scope = true, r.Source.File
		a.Runs = append(a.Runs, r)
	}
	files := build(t, a)
	wantAll(t, files, "index.html", "4 runs · 1 machine")
	mustNotSay(t, files, "index.html", "Which machine")
}

func TestTheHomePageMarksAFailedGate(t *testing.T) {
	wantAll(t, build(t, starter(t)), "index.html", "on NVIDIA GB10 (2 of 3)")
}

func TestTheBusiestFirstViewIsSmall(t *testing.T) {
	files := build(t, wide(4747))
	var packed bytes.Buffer
	zw := gzip.NewWriter(&packed)
	for _, name := range []string{"index.html", "assets/site.css", "assets/site.js", "assets/charts.js"} {
		_, _ = zw.Write([]byte(files[name]))
	}
	if err := zw.Close(); err != nil || packed.Len() > 300_000 {
		t.Errorf("the home page takes %d bytes: %v", packed.Len(), err)
	}
}

func TestBrowserSearchesSortsAndFiltersAGrid(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, backendArchive())
	const view = `document.querySelector(".workloads > [data-tab]:not([hidden])")`
	const rows = `[...` + view + `.querySelectorAll(".grid tbody tr:not([hidden])")].map((row) => row.cells[0].textContent + " " + row.cells[1].firstChild.textContent).join(", ")`
	b.do(chromedp.EmulateViewport(1400, 900))
	b.open(base + "index.html")
	b.expect(`document.querySelectorAll(".scroll:not(.fits)").length`, "0")
	b.do(chromedp.SendKeys(".grids input", "heron 3"))
	b.choose(".grids [name=quant]", "Q8")
	b.expect(rows, "Heron 3 Q8 45.0, Heron 13 Q8 195, Heron 23 Q8 345")
	b.click(`(//thead//button[text()="Vulkan"])[1]`)
	b.expect(rows+`+": "+`+view+`.querySelector(".grids [role=status]").textContent`, "Heron 23 Q8 345, Heron 13 Q8 195, Heron 3 Q8 45.0: 3 of 30 rows")

	// The search holds for another workload, and for a reader who is sent the address.
	b.choose("[name=depth]", "4,096")
	const deep = "Heron 3 Q8 22.5, Heron 13 Q8 97.5, Heron 23 Q8 173"
	b.expect(rows, deep)
	b.open(eval[string](b, "location.href"))
	b.expect(rows, deep)

	// Explore starts from the same table.
	b.open(eval[string](b, view+`.querySelector(".qa > .note a").href`))
	b.expect(texts("#results .grid tbody tr:first-child > *"), "Heron 1 Q8 | 5.00 | 6.00 | 7.50best")
	b.quiet(base, "the grid")
}
