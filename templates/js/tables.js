// Sorting a table by a column, and scrolling a wide one by keyboard.

/**
 * @param {HTMLTableCellElement} cell
 * @returns {number|string|null} what the cell sorts by, or null if it has no value
 */
function sortValue(cell) {
  if (cell.matches(".nr, .na, .no, .failed, .tried") || !cell.textContent) return null;
  const text = [...cell.childNodes].filter((node) => !["SMALL", "EM"].includes(node.nodeName)).map((node) => node.textContent).join("");
  if (cell.matches("th, .t, .n, .date")) return text;
  if (cell.querySelector(".tag.best")) return Infinity;
  const number = parseFloat(text.replaceAll(",", "").replace("−", "-"));
  return Number.isNaN(number) ? null : number;
}

/** @param {HTMLTableCellElement} heading sorts its table; cells without a value go last */
function sortBy(heading) {
  const firstWay = heading.matches(".t, .low") ? "ascending" : "descending";
  const otherWay = firstWay === "ascending" ? "descending" : "ascending";
  const way = heading.getAttribute("aria-sort") === firstWay ? otherWay : firstWay;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", way);

  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => ({ row, value: sortValue(row.cells[heading.cellIndex]) }));
  rows.sort(({ value: a }, { value: b }) => {
    if (a === null || b === null || a === b) return Number(a === null) - Number(b === null);
    return (typeof a === "number" ? a - b : naturalOrder(a, b)) * (way === "ascending" ? 1 : -1);
  });
  body.append(...rows.map(({ row }) => row));
}

enhance("table.sort thead tr:last-child th", (heading) => {
  heading.append(el("button", { type: "button", onclick: () => sortBy(heading) }, ...heading.childNodes));
});

const overflowWatcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const fits = target.classList.toggle("fits", target.firstElementChild.offsetWidth <= target.clientWidth + 1);
    if (fits) target.removeAttribute("tabindex");
    else target.tabIndex = 0;
  }
});
enhance(".scroll", (box) => overflowWatcher.observe(box));

/** @param {HTMLElement} table @returns {HTMLElement} the table in a box that scrolls sideways */
function scrollBox(table) {
  const box = el("div", { class: "scroll" }, table);
  overflowWatcher.observe(box);
  return box;
}
