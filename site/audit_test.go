package site_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestBrowserListsEveryRunThatLacksAField(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, starter(t))
	b.open(base + "audit.html")
	b.click(`//*[@data-param="missing-telemetry"]//button[text()="First token (104)"]`)
	const view = `document.querySelector("[data-param=missing-telemetry] > [data-tab]:not([hidden])")`
	b.expect(view+`.querySelector("p b").textContent`, "104 findings")
	b.expect(`new Set([...`+view+`.querySelectorAll("tbody tr")].filter((row) => /line \d+$/.test(row.textContent)).map((row) => row.querySelector("a").href)).size`, "104")

	// A cell of the coverage map leads to its file's first run without the field.
	const cell = `[...document.querySelectorAll(".coverage tbody tr")].slice(1).map((row) => row.cells[4]).findLast((cell) => cell.querySelector("a"))`
	file := eval[string](b, cell+`.parentElement.cells[0].firstChild.textContent`)
	eval[bool](b, cell+`.querySelector("a").click(), true`)
	b.expect(`document.querySelector("h1").textContent + "/" + document.querySelector(":target").textContent.split(", line")[0]`, "Not recorded: First token/"+file)
	b.quiet(base, "the audit")
}

func TestThousandsOfFindingsAreAllListed(t *testing.T) {
	const runs = 1200
	archive := &schema.Archive{}
	for i := range runs {
		r := newRun("part-"+strconv.Itoa(i/100), "run-"+strconv.Itoa(i), "rig", "model", 20)
		r.Metrics = nil
		archive.Runs = append(archive.Runs, r)
		archive.Findings = append(archive.Findings, schema.Finding{Rule: schema.RuleMissingTelemetry, Level: schema.Warning, Cause: schema.CauseNotRecorded,
			Run: r.ID, File: r.Source.File, Line: 10_000 + i, Message: "absent", Fields: []string{schema.TTFT, schema.DecodeTPS}[:1+i%2]})
	}
	files := build(t, archive)
	wantAll(t, files, "audit.html", "Decode (600)", "600 findings about 600 runs, in 12 files.")
	if rows := strings.Count(files["audit.html"], "<tr>"); rows > 60 {
		t.Errorf("the page opens with %d rows", rows)
	}
	var all strings.Builder
	for name, content := range files {
		if strings.HasPrefix(name, "audit") {
			all.WriteString(content)
		}
	}
	for i := range runs {
		if !strings.Contains(all.String(), "line "+strconv.Itoa(10_000+i)) {
			t.Fatalf("no page has finding %d", i)
		}
	}
}
