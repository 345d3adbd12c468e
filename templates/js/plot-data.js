// What a plot shows for a reader's choices. chart.Plot is the data; nothing here
// touches the page. site/curves_test.go holds gain and frontier to Go's answers.

/**
 * @typedef {{slug: string, name: string, group: string, colour?: number, speculation?: string, xs: number[], links: string[]}} Curve
 * @typedef {Metric & {slug: string, label: string, basis: string, role?: string, targets?: number[], timed: boolean,
 *   speculative?: boolean, cells: (null|string|number|Cell)[][]}} PlotFigure its cells are by curve, then by point; a string says why one is absent
 * @typedef {{value: number, link?: string, note?: string}} Cell
 * @typedef {{axis: {name: string, noun: string, unit: string, log: boolean}, curves: Curve[], figures: PlotFigure[], baseline: number,
 *   groupLabel: string, byGroup: boolean, setting: boolean, load: boolean}} Plot
 * @typedef {Cell & {x: number, height: number}} PlotPoint height is the value as the chosen scale shows it
 */

/** The number of colours, and so of curves that are drawn unless the reader chooses more. */
const paletteSize = 8;

/** @param {number} better 1 or -1 @param {number} v @param {number} reference @returns {number} above 1 is better; 0 is no ratio */
const plotGain = (better, v, reference) => (v > 0 && reference > 0 ? (better < 0 ? reference / v : v / reference) : 0);

/**
 * @param {number[][]} points as [x, y, …] @param {number} betterX @param {number} betterY
 * @returns {number[][]} those that no other beats on one figure while matching on the other, best x first
 */
function plotFrontier(points, betterX, betterY) {
  const front = [];
  for (const point of points.toSorted((a, b) => betterX * (b[0] - a[0]) || betterY * (b[1] - a[1]))) {
    const last = front.at(-1);
    if (!last || betterY * point[1] > betterY * last[1] || (point[0] === last[0] && point[1] === last[1])) front.push(point);
  }
  return front;
}

/** @param {Plot} plot @param {PlotFigure} figure @param {number} curve an index @returns {PlotPoint[]} as measured */
function measuredPoints(plot, figure, curve) {
  const { xs, links } = plot.curves[curve];
  return (figure.cells[curve] ?? []).flatMap((cell, i) => {
    if (cell === null || typeof cell === "string") return [];
    const point = { x: xs[i], link: links[i], ...(typeof cell === "number" ? { value: cell } : cell) };
    return [{ ...point, height: point.value * figure.scale }];
  });
}

/** @param {Plot} plot @param {Object} choice of plotChoice @param {number} curve @returns {PlotPoint[]} on the chosen scale */
function scaledPoints(plot, { figure, scale, baseline }, curve) {
  const points = measuredPoints(plot, figure, curve);
  if (scale === "value") return points;
  const base = new Map(measuredPoints(plot, figure, baseline).map(({ x, value }) => [x, value]));
  const height = ({ x, value }) => (scale === "retained" ? 100 * plotGain(figure.better, value, points[0].value) : plotGain(figure.better, value, base.get(x)));
  return points.map((point) => ({ ...point, height: height(point) }));
}

/** @param {Plot} plot @returns {{slug: string, label: string}[]} the groups on offer, the default first */
function plotGroups(plot) {
  const groups = [...new Set(plot.curves.map(({ group }) => group))].map((group) => ({ slug: group, label: group }));
  if (!plot.groupLabel) return [];
  const all = { slug: "*", label: `All ${formatCount(plot.curves.length, "curve")}` };
  return plot.byGroup ? [...groups, all] : [all, ...groups];
}

/** @param {Plot} plot @param {PlotFigure} figure @param {number} curves how many are listed */
function plotScales(plot, figure, curves) {
  const ratios = !plot.setting && figure.timed;
  return [
    { slug: "value", label: "As measured" },
    ratios && { slug: "retained", label: "Speed retained" },
    ratios && curves > 1 && { slug: "gain", label: "Gain over a baseline" },
  ].filter(Boolean);
}

/**
 * Reads a reader's choices from the address. One that this plot does not offer gives the default.
 * @param {Plot} plot @param {URLSearchParams} query
 */
function plotChoice(plot, query) {
  const pick = (options, param) => options.find(({ slug }) => slug === query.get(param)) ?? options[0];
  const figure = pick(plot.figures, "curve-metric");
  const groups = plotGroups(plot);
  const group = pick(groups, "group")?.slug ?? "*";
  const listed = [...plot.curves.keys()].filter((i) => group === "*" || plot.curves[i].group === group);
  const having = listed.filter((i) => figure.cells[i]);
  const named = (param) => listed.filter((i) => query.get(param)?.split(",").includes(plot.curves[i].slug));
  const drawn = named("setups").length ? named("setups") : (having.length ? having : listed).slice(0, paletteSize);
  const scales = plotScales(plot, figure, having.length);
  const withRole = (role) => plot.figures.filter((f) => f.role === role);
  const latencies = withRole("latency").toSorted((a, b) => Number(!a.targets) - Number(!b.targets));
  return {
    figure, groups, group, listed, having, drawn, scales, latencies, scale: pick(scales, "scale").slug,
    baseline: [...named("baseline"), plot.baseline, ...having].find((i) => having.includes(i)),
    latency: plot.load ? pick(latencies, "latency") : undefined,
    throughput: figure.role === "throughput" ? figure : withRole("throughput")[0],
  };
}

/** @param {Plot} plot @param {Object} choice @param {number} curve @returns {string} */
function curveName(plot, choice, curve) {
  const { group, name } = plot.curves[curve];
  return choice.group === "*" ? joinParts(" · ", group, name) : name || group;
}

/**
 * Gives each drawn curve a name and a colour. Machines keep theirs where that leaves all apart.
 * Others get theirs in the order of their names, so that a backend has one colour in each group.
 * @param {Plot} plot @param {Object} choice
 * @returns {Map<number, {name: string, color: string, dotted: boolean}>}
 */
function curveStyles(plot, choice) {
  const name = (i) => curveName(plot, choice, i);
  const own = choice.drawn.map((i) => plot.curves[i].colour);
  const keep = !own.includes(undefined) && new Set(own).size === own.length;
  const order = (choice.listed.length > paletteSize ? choice.drawn : choice.listed).toSorted((a, b) => naturalOrder(name(a), name(b)));
  return new Map(choice.drawn.map((i, n) => {
    const place = keep ? own[n] : order.indexOf(i);
    return [i, { name: name(i), color: `c${place % paletteSize}`, dotted: Math.floor(place / paletteSize) % 2 === 1 }];
  }));
}
