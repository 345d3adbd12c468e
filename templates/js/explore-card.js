// Draws the card of Explore's table, with the markup of sections/answer.html and ui.RatioScale.

/** How many rivals a card shows at once, and how many colours the palette has. */
const [firstRivals, paletteSize] = [6, 8];

/** @type {[number, string][]} the ratios at which the axis may end */
const ratioTicks = [[0.0625, "1⁄16×"], [0.125, "⅛×"], [0.25, "¼×"], [0.5, "½×"], [0.8, "0.8×"], [1, "1×"], [1.25, "1.25×"], [2, "2×"],
  [4, "4×"], [8, "8×"], [16, "16×"]];

/** @param {number[]} ratios @returns {{x: (ratio: number) => string, axis: SVGElement}} the shortest logarithmic scale that holds them */
function ratioScale(ratios) {
  const [least, most] = [ratios.reduce((a, b) => Math.min(a, b), 0.8), ratios.reduce((a, b) => Math.max(a, b), 1.25)];
  const ticks = ratioTicks.filter((_, i) => !(ratioTicks[i + 1]?.[0] <= least) && !(ratioTicks[i - 1]?.[0] >= most));
  const [low, high] = [ticks[0][0], ticks.at(-1)[0]];
  const x = (ratio) => `${(100 * Math.log(Math.min(Math.max(ratio, low), high) / low) / Math.log(high / low)).toFixed(1)}%`;
  const hasRoom = ([ratio]) => high / low < 2 || Math.log2(ratio) % (high / low <= 16 ? 1 : 2) === 0;
  const labels = ticks.filter(hasRoom).map(([ratio, label]) => svg("text", { x: x(ratio), y: "14" }, label));
  return { x, axis: svg("svg", { "aria-hidden": "true" }, ...labels) };
}

/** @param {Card} card @param {Rival} rival @param {string} colour a class @param {SVGElement[]} shapes @param {...(Node|string)} figures */
const rivalRow = ({ leaders, name }, rival, colour, shapes, ...figures) =>
  el("tr", { class: leaders.includes(rival) && "leader" }, el("th", {}, name(rival)),
    el("td", {}, svg("svg", { class: colour, "aria-hidden": "true" }, ...shapes)), ...figures.map((figure) => el("td", {}, figure)));

/** @param {Card} card of one contest @param {(run: number) => number} colourOf */
function rivalBars(card, colourOf) {
  const cells = card.rivals.filter(({ contests }) => contests > 0).slice(0, firstRivals).map((rival) => cellOf(card.contests[0], rival));
  const largest = Math.max(...cells.map(({ sample }) => sample.value));
  const bar = ({ sample }) =>
    svg("rect", { width: `${Math.max(1, Math.round(100 * sample.value / largest) || 0)}%`, y: "6", height: "12", rx: "2" });
  return el("table", { class: "standings bars" },
    el("tbody", {}, ...cells.map((cell) =>
      rivalRow(card, cell.rival, `k${colourOf(cell.run)}`, [bar(cell)], amountOf(card.column, cell)))));
}

/** @param {Card} card of several contests @param {(run: number) => number} colourOf */
function rivalDots(card, colourOf) {
  const { rivals, reference, name } = card;
  const { x, axis } = ratioScale(rivals.flatMap(({ ratios }) => ratios));
  const row = (rival) => {
    const { ratio, ratios, run } = rival;
    const unmet = el("span", { title: `never met ${name(reference)}` }, "–");
    if (ratios.length === 0) return rivalRow(card, rival, "", [], unmet, bestIn(rival));
    const dots = [...new Set(ratios.map(x))].map((cx) => svg("circle", { cx, cy: "50%", r: "4" }));
    const shapes = [svg("line", { x1: x(1), x2: x(1), y2: "100%" }), ...dots,
      svg("rect", { x: x(ratio), y: "3", width: "4", height: "18", rx: "2" })];
    return rivalRow(card, rival, `k${colourOf(run)}`, shapes, { 0: "worse", Infinity: "better" }[ratio] ?? formatRatio(ratio),
      bestIn(rival));
  };
  const shown = rivals.length > firstRivals + 1 ? firstRivals : rivals.length;
  const more = rivals.slice(shown, maxRows);
  const extent = rivals.length > maxRows ? `the first ${maxRows} of` : "all";
  const showMore = el("label", {}, el("input", { type: "checkbox" }), `Show ${extent} ${grouped.format(rivals.length)}`);
  return el("table", { class: "standings" },
    el("tbody", {}, ...rivals.slice(0, shown).map(row)),
    more.length > 0 && el("tbody", { class: "more" }, ...more.map(row)),
    el("tfoot", {}, el("tr", {}, el("td", {}, more.length > 0 && showMore), el("td", {}, axis),
      el("td", { title: `The median ratio to ${name(reference)}. Above 1× is better, for times too.` }, "typical"),
      el("td", {}, "best in"))));
}

/** @param {Card} card @param {Axes} axes @param {string} workload @param {(run: number) => number} colourOf @returns {HTMLElement} */
function cardView(card, axes, workload, colourOf) {
  const referenceHidden = card.contests.length > 1 && card.rivals.length > firstRivals + 1 && card.rivals.indexOf(card.reference) >= firstRivals;
  const view = el("article", { class: "card f0" },
    el("h2", {}, el("span", {}, card.column.noun), " ", small(workload)),
    el("p", { class: "verdict" }, ...verdictOf(card).map((span) => (span.strong ? el("b", {}, span.strong) : span))),
    ...caveatsOf(card, axes).map((line) => el("p", { class: "caveat" }, line)),
    card.contests.length > 0 && (card.contests.length === 1 ? rivalBars : rivalDots)(card, colourOf),
    referenceHidden && el("p", { class: "reference" }, `1× is ${card.name(card.reference)}.`));
  addSharing(view);
  return view;
}
