// Turns a table of curves into charts with their controls, and keeps the table in
// step with them. Its rows are where a reader chooses the setups to draw.

/** The most rows that a plot's table shows without being opened. */
const openRows = 12;

/**
 * @param {string} label @param {string} param @param {{slug: string, label: string}[]} options the default first
 * @param {string} chosen a slug @param {Object<string, string>} [reset] what a new choice clears
 * @returns {HTMLElement|false} a menu, unless there is no choice
 */
function plotMenu(label, param, options, chosen, reset = {}) {
  const onchange = () => setQuery({ [param]: menu.selectedIndex ? menu.value : "", ...reset });
  const menu = el("select", { "data-control": param, onchange }, ...options.map((o) => el("option", { value: o.slug, selected: o.slug === chosen }, o.label)));
  return options.length > 1 && labelled(label, menu);
}

/** @param {Plot} plot @param {Object} choice @returns {HTMLElement[]} */
function plotControls(plot, choice) {
  const bases = choice.having.toSorted((a, b) => Number(b === plot.baseline) - Number(a === plot.baseline));
  return [
    plotMenu(plot.groupLabel, "group", choice.groups, choice.group, { setups: "", baseline: "" }),
    plotMenu("Figure", "curve-metric", plot.figures, choice.figure.slug),
    plotMenu("Show", "scale", choice.scales, choice.scale),
    choice.scale === "gain" && plotMenu("Baseline", "baseline", bases.map((i) => ({ slug: plot.curves[i].slug, label: curveName(plot, choice, i) })), plot.curves[choice.baseline].slug),
    choice.latency && plotMenu("Latency", "latency", choice.latencies, choice.latency.slug),
  ].filter(Boolean);
}

/** @param {Plot} plot @param {Object} choice @param {number} curve @param {Object} [style] if it is drawn @returns {HTMLElement} */
function curveHeading(plot, choice, curve, style) {
  const { slug, speculation } = plot.curves[curve];
  const onchange = () => setQuery({ setups: choice.listed.filter((i) => choice.drawn.includes(i) !== (i === curve)).map((i) => plot.curves[i].slug).join(",") });
  const name = curveName(plot, choice, curve);
  const box = choice.listed.length > 1 && el("input", { type: "checkbox", "data-control": slug, checked: Boolean(style), disabled: Boolean(style) && choice.drawn.length === 1, onchange });
  return el("th", {}, el(box ? "label" : "span", {}, box, style && legendMark(style), name), " ",
    choice.figure.speculative && !name.includes(speculation) && tag("off", speculation));
}

/** @param {Plot} plot @param {Object} choice @returns {HTMLElement} every listed curve's figures */
function plotTable(plot, choice) {
  const { figure, latency, scale } = choice;
  const xs = [...new Set(choice.listed.flatMap((i) => plot.curves[i].xs))].sort((a, b) => a - b);
  const styles = curveStyles(plot, choice);
  const beside = latency !== figure && latency;
  const row = (i) => {
    const byPlace = (points) => new Map(points.map((point) => [point.x, point]));
    const [points, latencies] = [byPlace(scaledPoints(plot, choice, i)), byPlace(beside ? measuredPoints(plot, beside, i) : [])];
    const cell = (x) => {
      const point = points.get(x);
      const place = plot.curves[i].xs.indexOf(x);
      const reason = figure.cells[i]?.[place];
      if (place < 0) return absentCell("not run");
      if (!point) return reason ? el("td", { class: "why" }, el("a", { href: plot.curves[i].links[place] }, reason)) : absentCell("not recorded");
      return el("td", {}, el("a", { href: point.link }, scale === "value" || point.height ? heightText(choice, point) : "no baseline"),
        small(joinParts(" · ", scale !== "value" && formatValue(figure, point.value), point.note, latencies.has(x) && amountText(beside, latencies.get(x).value))));
    };
    return el("tr", {}, curveHeading(plot, choice, i, styles.get(i)), ...xs.map(cell));
  };
  const corner = el("th", { class: "t" }, `${figure.heading} by ${plot.axis.noun}`, small(beside && `under it: ${beside.label}`));
  return el("table", { class: "curves" }, el("thead", {}, el("tr", {}, corner, ...xs.map((x) => el("th", {}, placeText(x))))), el("tbody", {}, ...choice.listed.map(row)));
}

/** @param {HTMLElement} node */
function mountPlot(node) {
  /** @type {Plot} */
  const plot = JSON.parse(node.querySelector("script").textContent);
  const first = plotChoice(plot, currentQuery());
  const charts = [alongAxis, first.latency && first.throughput && againstThroughput].filter(Boolean).map((make) => {
    const figure = el("figure", {}, el("figcaption", {}));
    return { make, figure, show: mountChart(figure) };
  });
  const [controls, summary, table] = [el("div", { class: "chips menus" }), el("summary", {}), scrollBox("")];
  node.replaceChildren(controls, el("div", { class: charts.length > 1 && "pair" }, ...charts.map(({ figure }) => el("div", {}, figure))),
    el("details", { open: first.listed.length <= openRows }, summary, table));

  watchQuery((query) => {
    const choice = plotChoice(plot, query);
    const focused = node.contains(document.activeElement) && document.activeElement.dataset.control;
    controls.replaceChildren(...plotControls(plot, choice));
    summary.textContent = choice.listed.length > 1 ? `Figures, and the setups to draw: ${choice.drawn.length} of ${choice.listed.length}` : "Figures";
    table.replaceChildren(plotTable(plot, choice));
    for (const { make, figure, show } of charts) {
      const { caption, options } = make(plot, choice);
      figure.firstElementChild.textContent = caption;
      show(options);
    }
    if (focused) node.querySelector(`[data-control="${focused}"]`)?.focus();
  });
}

enhance(".plot", mountPlot);
