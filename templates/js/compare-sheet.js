// Lays runs side by side as rows of plain text, for the page and for Markdown.

/**
 * @typedef {{index: number, settings: Map<string, string>, figures: Figure[], inapplicable: string[]}} Loaded
 * @typedef {{text: string, absent?: boolean, basis?: string, outcome?: string, verdict?: string}} SheetCell
 * @typedef {{name: string, basis?: string, isCase?: boolean, cells: SheetCell[]}} SheetRow
 * @typedef {{runs: Loaded[], names: string[], differing: SheetRow[], unknown: SheetRow[], same: string[], blank: string[],
 *   figures: SheetRow[]}} Sheet
 */

/** @param {Loaded[]} runs @returns {[string, string[]][]} each factor, with a value or "" for each run */
function factorsOf(runs) {
  const settings = [...new Set(["context", "KV type", ...runs.flatMap((run) => [...run.settings.keys()])])].sort(naturalOrder);
  return [
    ...["workload", ...factNames].map((name) => [name, runs.map((run) => fact(name, run.index))]),
    ...settings.map((name) => [name, runs.map((run) => run.settings.get(name) ?? "")]),
  ];
}

/** @param {Loaded} run @param {Figure|undefined} figure @param {Figure|undefined} reference @param {string} metric */
function figureCell(run, figure, reference, metric) {
  if (!figure) {
    const why = standing(run.index) === "failed" ? "failed" : "not recorded";
    return { text: run.inapplicable.includes(metric) ? "not applicable" : why, absent: true };
  }
  const { outcome, text } = reference && figure !== reference ? judge(figure, reference) : { outcome: "tied", text: standing(run.index) ? "" : figure.barred };
  return { text: formatNumber(figure.value * figure.scale), basis: figure.basis, outcome, verdict: text };
}

/** @param {Loaded[]} runs @returns {SheetRow[]} a row for each metric, case and suite */
function figureRows(runs) {
  const keyOf = (figure) => JSON.stringify([figure.name, figure.case, figure.suite]);
  const all = runs.flatMap((run) => run.figures).sort((a, b) => a.order - b.order || Number(a.case !== "") - Number(b.case !== ""));
  return [...new Map(all.map((figure) => [keyOf(figure), figure]))].map(([key, like]) => {
    const own = runs.map((run) => run.figures.filter((figure) => keyOf(figure) === key));
    const reference = own[0][0];
    const cells = own.map((figures, i) => figureCell(runs[i], figures.find(({ cohort }) => cohort === reference?.cohort) ?? figures[0], reference, like.name));
    const bases = new Set(cells.filter((cell) => !cell.absent).map((cell) => cell.basis));
    const shared = bases.size === 1 ? [...bases][0] : "";
    for (const cell of cells) if (shared) cell.basis = "";
    const isCase = like.case !== "" && all.some((figure) => figure.name === like.name && figure.case === "");
    return { name: `${like.title}, ${like.unit}`, basis: joinParts(", ", like.case, shared), isCase, cells };
  });
}

/** @param {Loaded[]} runs @returns {Sheet} an unrecorded value is unknown, and never the same */
function sheetOf(runs) {
  const handles = runs.map(({ index }) => runHandle(index));
  const names = new Set(handles).size < runs.length ? runs.map(({ index }) => shorten(runID(index))) : handles;
  const sheet = { runs, names, differing: [], unknown: [], same: [], blank: [], figures: figureRows(runs) };
  for (const [name, values] of factorsOf(runs)) {
    const recorded = new Set(values.filter(Boolean));
    const row = { name, cells: values.map((text) => ({ text: shorten(text) || "not recorded", absent: !text })) };
    if (recorded.size > 1) sheet.differing.push(row);
    else if (recorded.size === 0) sheet.blank.push(name);
    else if (values.includes("")) sheet.unknown.push(row);
    else sheet.same.push(`${name} ${shorten(values[0])}`);
  }
  return sheet;
}

/** @param {Sheet} sheet @returns {string[]} sentences on the factors that have no row */
const sheetNotes = ({ same, blank }) =>
  [same.length && `The same in all: ${same.join("; ")}.`, blank.length && `Recorded for none: ${blank.join(", ")}.`].filter(Boolean);
