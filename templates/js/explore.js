// Explore's form. The address is the only state: fields write to it, and the
// results and the fields are drawn from it.

const pageSize = 50;
const maxCompared = 6;

/** @param {number[]} runs @param {number} hidden @param {URLSearchParams} query */
function summary(runs, hidden, query) {
  const kind = query.get("status") ? "run" : "complete, unique run";
  const { codes } = archive.facets.workload;
  const workloads = new Set(runs.map((run) => codes[run])).size;
  const showAll = el("button", { type: "button", onclick: () => setQuery({ status: "all", page: "" }) }, `Show ${grouped.format(hidden)} more of another status`);
  return [
    el("p", { class: "answer" }, el("b", {}, formatCount(runs.length, kind)), runs.length === 1 ? " matches." : " match.",
      workloads > 1 && ` They span ${formatCount(workloads, "workload")}, so they are not like for like: choose one to compare fairly.`),
    hidden > 0 && showAll,
  ];
}

/** @param {number} page from 1 @param {number} total runs */
function pager(page, total) {
  const pages = Math.ceil(total / pageSize);
  if (pages < 2) return undefined;
  const step = (to, label) => el("button", {
    type: "button",
    disabled: to < 1 || to > pages,
    onclick: () => {
      setQuery({ page: to > 1 ? String(to) : "" });
      document.getElementById("results").focus();
    },
  }, label);
  return el("div", { class: "actions" }, step(page - 1, "← Previous"), `Page ${page} of ${grouped.format(pages)}`, step(page + 1, "Next →"));
}

function mountExplore() {
  const form = exploreForm();
  const status = el("div", { role: "status" });
  const results = el("div", { id: "results", tabindex: "-1" });
  const extra = el("span", {});
  let shown = [];

  const compare = el("button", { type: "button", id: "to-compare", onclick: () => { location.href = `compare.html?runs=${[...ticked].map(runName).join(",")}`; } });
  const showTicks = () => {
    compare.disabled = ticked.size < 2 || ticked.size > maxCompared;
    compare.textContent = compare.disabled ? `Tick 2 to ${maxCompared} runs to compare` : `Compare ${ticked.size} runs`;
  };
  const checkbox = (run) => el("input", {
    type: "checkbox", "aria-label": `Compare ${runHandle(run)}`, checked: ticked.has(run),
    onchange: ({ target }) => {
      ticked[target.checked ? "add" : "delete"](run);
      showTicks();
    },
  });
  const reset = () => setQuery(Object.fromEntries([...currentQuery().keys()].map((name) => [name, ""])));
  const actions = el("div", { class: "actions" }, compare, el("button", { type: "button", id: "csv", onclick: () => saveCSV(shown) }, "Download CSV"),
    el("button", { type: "button", onclick: reset }, "Clear filters"), extra);
  document.getElementById("explore").replaceChildren(form, status, actions, results);
  showTicks();

  watchQuery((query) => {
    for (const control of form.querySelectorAll("[name]")) {
      const value = query.get(control.name) ?? "";
      if (control.value !== value) control.value = value;
      control.classList.toggle("set", value !== "");
    }
    const { runs, hidden } = selectRuns(query);
    const page = Math.max(1, Math.min(Math.trunc(Number(query.get("page"))) || 1, Math.ceil(runs.length / pageSize)));
    const [sentence, showAll] = summary(runs, hidden, query);
    shown = runs;
    status.replaceChildren(sentence);
    extra.replaceChildren(showAll || "");
    results.replaceChildren(el("div", {}, runs.length > 0 && resultTable(runs.slice((page - 1) * pageSize, page * pageSize), query, checkbox), pager(page, runs.length)));
  });
}

mountExplore();
