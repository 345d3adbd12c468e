// The captions and options of a plot's two charts: a figure along the axis and,
// for a load sweep, latency against throughput.

/** @param {number} x @returns {string} a place on an axis, as it was stated */
const placeText = (x) => (x >= 1000 ? grouped.format(x) : String(x));

/** @param {PlotFigure} figure @param {number} value @returns {string} such as "42.0 tok/s" */
const amountText = (figure, value) => joinParts(" ", formatValue(figure, value), figure.unit);

/** @param {Object} choice @param {PlotPoint} point @returns {string} its height on the chosen scale */
function heightText({ figure, scale }, { value, height }) {
  if (scale === "value") return formatValue(figure, value);
  return scale === "gain" ? formatRatio(height) : `${formatNumber(height)}%`;
}

/** @param {PlotFigure} figure @returns {string} such as "Decode (mean, engine clock)" */
const figureText = ({ label, basis }) => (basis ? `${label} (${basis})` : label);

/** @param {PlotFigure} figure @param {number[]} heights @returns {Object} an axis, logarithmic where a latency spans two decades */
function figureAxis(figure, heights) {
  const log = figure.better < 0 && Math.min(...heights) > 0 && Math.max(...heights) >= 100 * Math.min(...heights);
  const notes = joinParts(", ", figure.better < 0 && "lower is better", log && "log scale");
  return { name: notes ? `${figure.heading} (${notes})` : figure.heading, type: log ? "log" : "value", logBase: 10 };
}

/** @param {Object[]} series @param {number} dimension 0 for x, 1 for y @returns {number[]} */
const coordinates = (series, dimension) => series.flatMap(({ data }) => data.map(({ value }) => value[dimension]));

/** @param {string} name @param {string} color @param {number[][]} points @returns {Object} a dashed line */
const guideSeries = (name, color, points) => ({ type: "line", name, color, showSymbol: false, data: points.map(([x, y]) => ({ value: [x, y] })) });

/** @param {PlotFigure} figure @param {number[]} xs @returns {Object[]} each of its targets as a level line across xs */
function targetSeries(figure, xs) {
  const ends = (target) => [Math.min(...xs), Math.max(...xs)].map((x) => [x, target * figure.scale]);
  return xs.length ? (figure.targets ?? []).map((target) => guideSeries(`Target: ${amountText(figure, target)}`, "bad", ends(target))) : [];
}

/** @param {Plot} plot @param {Object} choice @param {Object[]} series those drawn @returns {string} says which curves are not */
function omissions(plot, choice, series) {
  const lacking = choice.drawn.length - series.length;
  return joinParts(" ",
    choice.drawn.length < plot.curves.length && `It draws ${series.length} of ${formatCount(plot.curves.length, "curve")}.`,
    lacking > 0 && `${formatCount(lacking, "chosen curve")} ${lacking > 1 ? "lack" : "lacks"} this figure.`);
}

/** @param {Plot} plot @param {Object} choice @param {PlotFigure} figure @param {(curve: number) => Object[]} data @returns {Object[]} */
function curveSeries(plot, choice, figure, data) {
  return [...curveStyles(plot, choice)].map(([i, style]) => {
    const speculation = figure.speculative && plot.curves[i].speculation;
    const name = speculation && !style.name.includes(speculation) ? `${style.name} (${speculation})` : style.name;
    return { type: "line", ...style, name, data: data(i) };
  }).filter((series) => series.data.length);
}

/** @param {Plot} plot @param {Object} choice @param {number} curve @param {number} x @returns {string} starts a tooltip */
const pointName = (plot, choice, curve, x) => `${curveName(plot, choice, curve)}, ${placeText(x)} ${plot.axis.unit || plot.axis.noun}`;

/** @param {Plot} plot @param {Object} choice @returns {string} the group that a chart keeps to */
const groupText = (plot, choice) => (choice.group === "*" ? "" : `${choice.group}.`);

/** @param {Plot} plot @param {Object} choice @returns {{caption: string, options: Object}} */
function alongAxis(plot, choice) {
  const { figure, scale } = choice;
  const series = curveSeries(plot, choice, figure, (i) => scaledPoints(plot, choice, i).filter(({ height }) => scale === "value" || height).map((point) => ({
    value: [point.x, point.height, `${pointName(plot, choice, i, point.x)}: ${joinParts(", ", scale !== "value" && heightText(choice, point), amountText(figure, point.value), point.note)}`, point.link],
  })));
  const all = scale === "value" ? [...series, ...targetSeries(figure, coordinates(series, 0))] : series;
  const [yAxis, meaning] = {
    value: () => [figureAxis(figure, coordinates(all, 1)), ""],
    retained: () => [{ name: "Speed retained, %", type: "value" }, "Each curve is a share of its own first point."],
    gain: () => [{ name: "Gain, ×", type: "value", scale: true }, `Gain over ${curveName(plot, choice, choice.baseline)}, where both were measured; above 1 is faster.`],
  }[scale]();
  return {
    caption: joinParts(" ", groupText(plot, choice), `${figureText(figure)} by ${plot.axis.noun}.`, meaning, omissions(plot, choice, series)),
    options: { series: all, xAxis: [{ name: plot.axis.name, type: plot.axis.log ? "log" : "value", scale: true }], yAxis: [yAxis] },
  };
}

/** @param {Plot} plot @param {Object} choice with a latency and a throughput @returns {{caption: string, options: Object}} */
function againstThroughput(plot, choice) {
  const { latency, throughput } = choice;
  const series = curveSeries(plot, choice, latency, (i) => {
    const totals = new Map(measuredPoints(plot, throughput, i).map((point) => [point.x, point]));
    return measuredPoints(plot, latency, i).filter(({ x }) => totals.has(x)).map(({ x, value, height, link }) => ({
      name: choice.drawn.length <= 2 ? placeText(x) : undefined,
      value: [totals.get(x).height, height, `${pointName(plot, choice, i, x)}: ${amountText(latency, value)} at ${amountText(throughput, totals.get(x).value)}`, link],
    }));
  });
  const front = plotFrontier(series.flatMap(({ data }) => data.map(({ value }) => value)), throughput.better, latency.better);
  const all = [
    ...series, ...(series.length > 1 && front.length > 1 ? [guideSeries("Frontier", "grey", front)] : []),
    ...targetSeries(latency, series.length ? [0, ...coordinates(series, 0)] : []),
  ];
  return {
    caption: joinParts(" ", groupText(plot, choice), `${figureText(latency)} against ${throughput.noun}, at each measured ${plot.axis.noun}.`, omissions(plot, choice, series)),
    options: { series: all, xAxis: [{ name: throughput.heading, type: "value", continuous: true }], yAxis: [figureAxis(latency, coordinates(all, 1))] },
  };
}
