// Explore's form. The address is the only state: fields write to it, and the
// results and the fields are drawn from it.

const pageSize = 50;
const maxCompared = 6;

/** @type {Set<number>} the runs that are ticked for comparing */
const ticked = new Set();

/** @param {string} label @param {HTMLElement} control @param {string} [classes] */
const field = (label, control, classes) => el("label", { class: classes }, label, control);

/** Typing makes one entry in the history for each visit to a field. */
function typedInput(attributes) {
  let typing = false;
  const oninput = ({ target }) => {
    setQuery({ [target.name]: target.value, page: "" }, typing);
    typing = true;
  };
  return el("input", { ...attributes, autocomplete: "off", oninput, onblur: () => { typing = false; } });
}

/** @param {string} name @param {[string, string][]} choices value and text */
const choiceInput = (name, choices) =>
  el("select", { name, onchange: ({ target }) => setQuery({ [name]: target.value, page: "" }) },
    ...choices.map(([value, text]) => el("option", { value }, text)));

/** @param {string} name @returns {[string, string][]} */
function facetChoices(name) {
  const { names, slugs } = archive.facets[name];
  return slugs.map((slug, i) => [slug, shorten(names[i]) || "not recorded"]).sort((a, b) => naturalOrder(a[1], b[1]));
}

/** Targets that many readers have, each a click away. */
const commonTargets = [["decode_tps", "30", "At least 30 tok/s"], ["ttft_s", "2", "First token within 2 s"], ["quality_pct", "90", "At least 90% quality"]];

function targetChips() {
  const chips = commonTargets.filter(([name]) => archive.metrics.some((column) => column.name === name)).map(([name, value, label]) => {
    const chip = el("button", { type: "button", onclick: () => setQuery({ [name]: currentQuery().get(name) === value ? "" : value, page: "" }) }, label);
    watchQuery((query) => chip.setAttribute("aria-pressed", String(query.get(name) === value)));
    return chip;
  });
  return el("div", { class: "chips wide" }, ...chips);
}

function exploreForm() {
  const statuses = [["", "complete, unique"], ["all", "any"], ...facetChoices("status").filter(([slug]) => slug !== "complete")];
  const title = (name) => name[0].toUpperCase() + name.slice(1);
  return el("form", { onsubmit: (event) => event.preventDefault() },
    el("div", { class: "fields" },
      field("Search", typedInput({ type: "search", name: "q", placeholder: "Machine, model, engine, run id…" }), "wide"),
      ...filterNames.map((name) => field(title(name), choiceInput(name, [["", "any"], ...facetChoices(name)]))),
      field("Status", choiceInput("status", statuses))),
    el("fieldset", { class: "fields" }, el("legend", {}, "Targets"), targetChips(),
      ...archive.metrics.map(({ name, label, unit, better }) =>
        field(`${label}, ${unit}`, typedInput({ type: "number", name, min: "0", step: "any", placeholder: better > 0 ? "at least" : "at most" })))));
}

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
