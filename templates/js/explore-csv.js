// Saves the runs that Explore shows as CSV, with exact figures in catalogue units.
// site/vectors_test.go holds its cells to those of package export.

/** @param {string|number|null} value @returns {string} a cell that no spreadsheet takes for a formula */
function csvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = /^ *[=+\-@\t\r\n]/.test(value) ? `'${value}` : value;
  return /[",;\0-\x1f]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {number[]} runs @returns {string} */
function runsAsCSV(runs) {
  const facts = [...archive.facts.map(({ name }) => name), "workload", "status", "date", "detail"];
  const head = ["id", "url", ...facts, ...archive.metrics.flatMap(({ name }) => [name, `${name}_note`])];
  const row = (run) => [
    runID(run), runURL(run), ...facts.map((name) => wholeFact(name, run)),
    ...archive.metrics.flatMap(({ values, notes, codes }) => {
      const { text, taint } = notes[codes[run]];
      return [values[run], joinParts(", ", text, taint && `tainted: ${taint}`)];
    }),
  ];
  return [head, ...runs.map(row)].map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}

/** @param {number[]} runs */
function saveCSV(runs) {
  // The byte order mark makes Excel read UTF-8.
  const url = URL.createObjectURL(new Blob(["\ufeff", runsAsCSV(runs)], { type: "text/csv" }));
  el("a", { href: url, download: "runs.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}
