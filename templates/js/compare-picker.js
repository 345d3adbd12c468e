// The field that adds runs to a comparison.

/** @returns {HTMLElement} a search field that adds runs */
function runPicker() {
  const matches = el("ul", { class: "matches" });
  const input = el("input", { type: "search", id: "add-run", autocomplete: "off", placeholder: "Machine, model, engine, run id…" });
  input.addEventListener("input", () => {
    const { found } = chosenRuns(currentQuery());
    const test = searchFor(input.value);
    const hits = input.value.trim() ? [...archive.keys.keys()].filter((run) => test(run) && !found.includes(run)) : [];
    const add = (run) => {
      input.value = "";
      matches.replaceChildren();
      input.focus();
      choose([...found, run]);
    };
    const offers = [...hits.filter((run) => !standing(run)).slice(0, 8), ...hits.filter(standing).slice(0, 8)].slice(0, 8).map((run) =>
      el("li", {}, el("button", { type: "button", onclick: () => add(run) }, el("b", {}, runHandle(run)), ` ${runTitle(run)} · ${shorten(fact("workload", run))} `, tag("off", standing(run)))));
    matches.replaceChildren(...offers, input.value.trim() && el("li", { class: "note" }, `${formatCount(hits.length, "run")} found.`));
  });
  return el("div", {}, el("div", { class: "fields" }, el("label", { class: "wide" }, "Add a run", input)), matches);
}
