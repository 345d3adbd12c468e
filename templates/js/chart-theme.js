"use strict";
// Applies the page's colours and fonts to the options that package chart wrote.
// A point's value is [x, y, tooltip, link]. Every formatter is a function, so no
// name is ever read as a template.

/** Outlines in a 10 × 10 box. Each colour has one, so that colour is never alone. */
const shapes = [
  "M0 5a5 5 0 1 0 10 0a5 5 0 1 0-10 0z", "M.5.5h9v9h-9z", "M5 0l5 10H0z", "M5 0l5 5-5 5-5-5z",
  "M0 0h10L5 10z", "M3.4 0h3.2v3.4H10v3.2H6.6V10H3.4V6.6H0V3.4h3.4z", "M0 0l10 5-10 5z", "M10 0v10L0 5z",
];

/** @param {string} name a custom property, without its dashes */
const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @param {{color: string}} series */
const shapeOf = (series) => shapes[Number(series.color.slice(1)) || 0];

/** @param {Object} series @returns {boolean} true for a line that was not measured, such as a frontier or a target */
const isGuide = (series) => series.showSymbol === false;

/** @param {Object} options @returns {Object[]} the series that a legend names */
const legendSeries = (options) => options.series.filter((series) => series.color !== "none");

/** @param {Object} series @returns {string} the outline that stands for it in a legend */
const legendShape = (series) => (isGuide(series) ? "M0 4h4v2H0zM6 4h4v2H6z" : series.type === "bar" ? shapes[1] : shapeOf(series));

/** @param {Object} series @returns {string} its name in a legend */
const legendName = (series) => (series.dotted ? `${series.name} (dotted)` : series.name);

/** @param {number} v @returns {string} a short label for an axis */
const tickLabel = (v) => (Math.abs(v) >= 1000 ? grouped.format(v) : String(Number(v.toPrecision(4))));

/** @param {Object} axis @param {boolean} vertical @param {number} width of the chart */
function themedAxis(axis, vertical, width) {
  const category = axis.type === "category";
  const quiet = themeColour("quiet");
  return {
    ...axis,
    logBase: axis.logBase ?? 2,
    inverse: category && vertical,
    splitNumber: width < 480 ? 4 : 5,
    min: axis.max === 100 ? ({ min }) => Math.max(0, Math.floor((min - 1) / 10) * 10) : undefined,
    nameLocation: vertical ? "end" : "middle",
    nameGap: vertical ? 14 : 28,
    nameTextStyle: { color: quiet, align: vertical ? "left" : "center" },
    axisLine: { show: category || !vertical, onZero: false, lineStyle: { color: themeColour("strong-rule") } },
    axisTick: { show: false },
    splitLine: { show: !category, lineStyle: { color: themeColour("rule") } },
    axisLabel: category
      ? { color: vertical ? themeColour("ink") : quiet, formatter: (name) => name, width: Math.min(220, width * 0.36), overflow: "break", interval: vertical ? 0 : "auto" }
      : { color: quiet, formatter: tickLabel, hideOverlap: true },
  };
}

/** @param {Object} series @param {number} width of the chart */
function themedSeries(series, width) {
  const colour = series.color === "none" ? "transparent" : themeColour(series.color);
  const guide = isGuide(series);
  const bar = series.type === "bar";
  return {
    ...series,
    color: colour,
    silent: guide || series.color === "none",
    z: guide ? 1 : 2,
    clip: false,
    encode: { x: 0, y: 1 },
    symbol: `path://${shapeOf(series)}`,
    symbolSize: series.type === "scatter" ? 11 : 8,
    showAllSymbol: true,
    barMaxWidth: 16,
    barGap: "15%",
    itemStyle: { opacity: series.type === "scatter" ? 0.88 : 1, borderRadius: series.stack ? 0 : [0, 3, 3, 0] },
    lineStyle: guide ? { width: 1.5, type: "dashed" } : { width: 2, type: series.dotted ? "dotted" : "solid" },
    emphasis: { disabled: bar },
    label: {
      show: true, position: bar ? "right" : "top", color: themeColour("ink"), fontSize: 11.5, formatter: (point) => point.data.name ?? "",
      textBorderColor: themeColour("paper"), textBorderWidth: 3,
    },
    // A label at either end moves inward, so that it is neither cut nor on the axis.
    labelLayout: ({ labelRect: { x, width: length } }) => ({ hideOverlap: true, dx: bar ? 0 : Math.max(40 - x, Math.min(0, width - 4 - x - length)) }),
  };
}

/** Puts the ticks of a curve where it was measured, unless they would crowd. */
function tickMeasured(axis, series) {
  const xs = [...new Set(series.flatMap((s) => s.data.map((point) => point.value[0])))].sort((a, b) => a - b);
  Object.assign(axis, { min: xs[0], max: xs.at(-1) });
  if (xs.length > 12) return;
  axis.axisLabel.customValues = xs;
  axis.axisTick.customValues = xs;
}

/** @param {Object} options as package chart wrote them @param {number} width of the chart */
function themedOptions(options, width) {
  const xAxis = themedAxis(options.xAxis[0], false, width);
  if (options.series.every((s) => s.type === "line") && xAxis.type !== "category" && !xAxis.continuous) tickMeasured(xAxis, options.series);
  return {
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: { left: 4, right: 36, top: options.yAxis[0].name ? 38 : 8, bottom: 44, outerBoundsMode: "auto" },
    tooltip: {
      confine: true, backgroundColor: themeColour("paper"), borderColor: themeColour("strong-rule"), textStyle: { color: themeColour("ink"), fontSize: 13 },
      formatter: (point) => el("div", { class: "tip" }, point.value[2]),
    },
    xAxis,
    yAxis: themedAxis(options.yAxis[0], true, width),
    series: options.series.map((series) => themedSeries(series, width)),
  };
}
