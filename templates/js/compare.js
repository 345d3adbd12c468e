// The Compare page. The address lists its runs.

const maxRuns = 6;

/** @param {URLSearchParams} query @returns {{found: number[], missing: string[]}} */
function chosenRuns(query) {
  const names = [...new Set((query.get("runs") ?? "").split(",").filter(Boolean))].slice(0, maxRuns);
  const indexes = names.map((name) => archive.keys.findIndex((key, run) => name.endsWith(archive.keySlugs[run] || key) && runName(run) === name));
  return { found: indexes.filter((run) => run >= 0), missing: names.filter((_, i) => indexes[i] < 0) };
}

/** @param {number[]} runs */
const choose = (runs) => setQuery({ runs: runs.map(runName).join(",") });

/** @param {SheetRow} row */
function sheetRow({ name, basis, cells }) {
  const cell = ({ text, absent, basis: own, outcome, verdict }) =>
    absent ? absentCell(text) : el("td", {}, text, small(own), verdict && el("small", {}, el("span", { class: outcome }, verdict)));
  return el("tr", {}, el("th", {}, shorten(name), small(basis && shorten(basis))), ...cells.map(cell));
}

/** @param {Sheet} sheet @param {[string, SheetRow[]][]} parts @param {boolean} removable */
function sheetTable(sheet, parts, removable) {
  const chosen = sheet.runs.map(({ index }) => index);
  const heading = (run, i) => el("th", {}, el("a", { href: runURL(run) }, sheet.names[i]), " ", tag("off", standing(run)), small(runTitle(run)),
    removable && el("button", { type: "button", "aria-label": `Remove ${sheet.names[i]}`, onclick: () => choose(chosen.filter((other) => other !== run)) }, "Remove"));
  const bodies = parts.filter(([, rows]) => rows.length).map(([title, rows]) =>
    el("tbody", {}, el("tr", { class: "part" }, el("th", { colspan: String(chosen.length + 1), scope: "rowgroup" }, title)), ...rows.map(sheetRow)));
  return scrollBox(el("table", { class: "sheet" }, el("thead", {}, el("tr", {}, el("th", { class: "t" }, "Run"), ...chosen.map(heading))), ...bodies));
}

/** @param {Sheet} sheet @returns {string} */
function sheetAnswer({ runs, names, differing, unknown, figures }) {
  if (runs.length < 2) return "Add another run to compare with this one.";
  const list = (rows) => new Intl.ListFormat("en-GB").format(rows.map((row) => shorten(row.name)));
  const lead = figures.find(({ cells }) => cells.some(({ verdict }) => verdict?.includes("×")));
  const verdicts = lead?.cells.map(({ verdict }, i) => verdict?.includes("×") && `${names[i]} is at ${verdict.replace(/, (.*)/, " ($1)")}`);
  return joinParts(" ",
    lead && `In ${lead.name.split(",")[0].toLowerCase()} against ${names[0]}, ${joinParts("; ", ...verdicts)}.`,
    differing.length ? `These runs differ in ${list(differing)}.` : "These runs differ in nothing that all of them recorded.",
    unknown.length > 0 && `Only some recorded ${list(unknown)}.`,
    differing[0]?.name === "workload" && "Figures from different workloads get no ratio.");
}

/** @param {Sheet} sheet */
function sheetView(sheet) {
  const markdown = el("code", { class: "cmd", id: "markdown" }, sheetAsMarkdown(sheet));
  const source = el("details", {}, el("summary", {}, "As Markdown"), markdown);
  const showSource = () => {
    source.open = true;
    getSelection().selectAllChildren(markdown);
  };
  const cases = sheet.figures.filter((row) => row.isCase);
  const parts = [["What differs", sheet.differing], ["Unknown for some", sheet.unknown], ["Figures", sheet.figures.filter((row) => !row.isCase)]];
  const noisy = sheet.runs.every((run) => run.figures.some((figure) => figure.n));
  return el("div", {}, el("p", { class: "answer" }, sheetAnswer(sheet)), sheetTable(sheet, parts, true),
    el("p", { class: "note" }, joinParts(" ", ...sheetNotes(sheet), !noisy && "Where the spread between repeats is unknown, figures tie only within 2%.")),
    cases.length > 0 && el("details", {}, el("summary", {}, "Each case"), sheetTable(sheet, [["Cases", cases]], false)),
    source, el("div", { class: "actions" }, copyButton("Copy as Markdown", () => markdown.textContent, showSource)));
}

function mountCompare() {
  const picker = runPicker();
  const view = el("div", {});
  document.getElementById("compare").append(picker, view);
  watchQuery(async (query) => {
    const { found, missing } = chosenRuns(query);
    const problems = missing.map((name) => `No run is called ${shorten(name)}. It may have left the archive.`);
    picker.hidden = found.length >= maxRuns;
    const runs = await Promise.all(found.map(loadRun)).catch((error) => {
      problems.push(`${error.message}.`);
      return [];
    });
    // The address may have moved on while the data was loading.
    if (currentQuery().get("runs") !== query.get("runs")) return;
    view.replaceChildren(...problems.map((text) => el("p", { role: "alert" }, text)), runs.length ? sheetView(sheetOf(runs)) : "");
  });
}

mountCompare();
