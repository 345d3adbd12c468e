package site_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// choose picks the option with a label from the menu that a selector finds.
func (b *tab) choose(selector, label string) {
	b.t.Helper()
	eval[bool](b, fmt.Sprintf(`{
		const menu = document.querySelector(%q);
		menu.value = [...menu.options].find((option) => option.text === %q).value;
		menu.dispatchEvent(new Event("change", {bubbles: true}));
	}`, selector, label))
}

// shownMenus lists the first picker's menus, as "Input 100* 200; Load 1 user*".
const shownMenus = `[...document.querySelector(".workloads .menus").querySelectorAll("label")].filter((l) => l.checkVisibility())
	.map((l) => l.firstChild.textContent + " " + [...l.lastChild.options].map((o) => o.text + (o.selected ? "*" : "")).join(" ")).join("; ")`

// unevenLoads has two machines. Only "rig" ran long prompts, and those at other loads.
func unevenLoads() *schema.Archive {
	a := &schema.Archive{}
	add := func(machine string, input int, loads ...int) {
		for _, users := range loads {
			r := newRun("loads", strconv.Itoa(len(a.Runs)), machine, "model", float64(input/users))
			r.Workload.InputTokens, r.Workload.Concurrency = &input, &users
			r.Metrics = r.Metrics[:1]
			a.Runs = append(a.Runs, r)
		}
	}
	add("rig", 100, 1, 2)
	add("rig", 2000, 2, 16, 4)
	add("box", 100, 1, 2)
	return a
}

func TestBrowserPicksAWorkloadByItsParts(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, unevenLoads())
	b.open(base + layout.ModelURL("model") + "?input=100&load=1")
	b.expect(shownMenus, "Input 100* 2,000; Load 1 user* 2 users")

	// A later part stays where it can, and its menu has only what exists.
	b.choose("[name=load]", "2 users")
	b.choose("[name=input]", "2,000")
	b.expect(shownMenus+"+location.search", "Input 100 2,000*; Load 2 users* 4 users 16 users?input=2000&load=2")
	const view = `document.querySelector(".workloads > [data-tab]:not([hidden])")`
	b.expect(view+`.textContent.includes("1,000")`, "true")
	eval[bool](b, "history.back(), true")
	b.expect(shownMenus, "Input 100* 2,000; Load 1 user 2 users*")

	// The choice follows the reader, through a page without a picker too.
	b.choose("[name=input]", "2,000")
	b.choose("[name=load]", "16 users")
	b.click(`//nav/a[text()="Hardware"]`)
	b.expect(`document.querySelector("h1").textContent + document.readyState`, "Hardwarecomplete")
	b.click(`//tbody//a[text()="rig"]`)
	b.expect(shownMenus, "Input 100 2,000*; Load 2 users 4 users 16 users*")
	b.click(`//nav/a[text()="Hardware"]`)
	b.expect(`document.querySelector("h1").textContent + document.readyState`, "Hardwarecomplete")
	b.click(`//tbody//a[text()="box"]`)
	b.expect(`document.querySelector(".workloads > [role=status]").textContent.split(".")[0]`, "Nothing here has the chosen workload")
	b.quiet(base, "the picker")
}

func TestBrowserKeepsRowNamesAndTheChosenChipInView(t *testing.T) {
	b := newTab(t)
	base, _ := publish(t, starter(t))
	b.do(chromedp.EmulateViewport(360, 800))
	for _, page := range []string{"index.html", "audit.html", "hardware/index.html", layout.ModelURL("Qwen3.8-27B"), layout.StudyURL(abStudy)} {
		b.open(base + page)
		swiped := eval[[]bool](b, `[...document.querySelectorAll(".scroll")].filter((box) => box.scrollWidth > box.clientWidth).map((box) => {
			box.scrollLeft = box.scrollWidth;
			const name = box.querySelector("tbody th").getBoundingClientRect();
			return name.left >= 0 && name.right < 0.6 * innerWidth;
		})`)
		if len(swiped) == 0 && page != "index.html" {
			t.Errorf("%s has no wide table", page)
		}
		for i, inView := range swiped {
			if !inView {
				t.Errorf("table %d of %s loses its row names, or they cover its figures", i+1, page)
			}
		}
	}

	b.open(base + "audit.html")
	last := eval[string](b, `document.querySelector("[data-param=missing-telemetry]").lastElementChild.dataset.tab`)
	b.open(base + "audit.html?missing-telemetry=" + last)
	b.expect(`[document.querySelector("[data-param=missing-telemetry] [aria-pressed=true]")].map((chip) => {
		const { left, right } = chip.getBoundingClientRect();
		return chip.parentElement.scrollLeft > 0 && left >= 0 && right <= innerWidth;
	})`, "true")
}
