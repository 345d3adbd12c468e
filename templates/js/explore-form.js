// Explore's fields.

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
