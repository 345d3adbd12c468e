// Draws one page of Explore's results.

/**
 * @param {string} label @param {string} sub a second line @param {string} best the sort of a first click
 * @param {string} sort the current one @param {string} [classes]
 */
function sortHeading(label, sub, best, sort, classes) {
  const key = best.replace(/^-/, "");
  const active = sort.replace(/^-/, "") === key;
  const reversed = sort.startsWith("-") ? key : `-${key}`;
  const next = active ? reversed : best;
  const onclick = () => {
    setQuery({ sort: next === defaultSort ? "" : next, page: "" });
    document.getElementById(`sort-${key}`)?.focus();
  };
  const way = sort.startsWith("-") ? "descending" : "ascending";
  return el("th", { class: classes, "aria-sort": active && way }, el("button", { type: "button", id: `sort-${key}`, onclick }, label, small(sub)));
}

/** @param {Column} column @param {number[]} runs @returns {string} the basis that most of the runs' figures have */
function commonBasis(column, runs) {
  const votes = new Map();
  for (const run of runs.filter((each) => column.values[each] !== null)) {
    const { text } = column.notes[column.codes[run]];
    votes.set(text, (votes.get(text) ?? 0) + 1);
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "";
}

/** @param {Column} column @param {string} basis named in its heading @param {number} run */
function metricCell(column, basis, run) {
  const { text, taint } = column.notes[column.codes[run]];
  if (column.values[run] === null) return absentCell(text);
  return el("td", { "data-label": `${column.label}, ${column.unit}` }, formatNumber(column.values[run] * column.scale), taint && " ", tag("warn", taint), text !== basis && small(shorten(text, 40)));
}

/** @param {string} name @param {string} folder of its pages @param {number} run @param {string} detail */
const subjectCell = (name, folder, run, detail) =>
  el("td", { class: name === "hardware" ? "n" : "t" }, el("a", { href: `${folder}/${factSlug(name, run)}.html` }, shorten(fact(name, run) || "unknown")), small(shorten(detail)));

/**
 * @param {number[]} runs the page's @param {URLSearchParams} query
 * @param {(run: number) => HTMLElement} checkbox
 */
function resultTable(runs, query, checkbox) {
  const sort = query.get("sort") ?? defaultSort;
  const asked = (column) => query.has(column.name) || sort.endsWith(column.name);
  const columns = archive.metrics.filter((column) => runs.some((run) => column.values[run] !== null)).filter((column, i) => i < 5 || asked(column));
  const bases = columns.map((column) => commonBasis(column, runs));
  const dated = runs.some((run) => fact("date", run));
  const head = el("tr", {}, el("th", { class: "t" }, "Run"),
    sortHeading("Model", "", "model", sort, "t"), sortHeading("Machine", "", "hardware", sort, "t"), sortHeading("Workload", "", "workload", sort, "t"),
    ...columns.map((column, i) => sortHeading(`${column.label}, ${column.unit}`, shorten(bases[i], 40), bestFirst(column), sort)),
    dated && sortHeading("Date", "", "-date", sort, "t"));
  const row = (run) => el("tr", {},
    el("th", {}, checkbox(run), el("a", { href: runURL(run) }, runHandle(run)), " ", tag("off", standing(run))),
    subjectCell("model", "models", run, fact("quant", run)),
    subjectCell("hardware", "hardware", run, joinParts(" ", fact("engine", run), fact("backend", run), fact("version", run))),
    el("td", { class: "t", "data-label": "Workload" }, shorten(fact("workload", run))),
    ...columns.map((column, i) => metricCell(column, bases[i], run)),
    dated && (fact("date", run) ? el("td", { class: "date" }, fact("date", run)) : absentCell("not recorded", "t")));
  return scrollBox(el("table", {}, el("thead", {}, head), el("tbody", {}, ...runs.map(row))));
}
