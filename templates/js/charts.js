// Draws each figure's chart once it is shown, and again when its size or the
// colour scheme changes.

/** @param {Object} series @returns {SVGElement} its mark in the legend */
function legendMark(series) {
  const make = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
  const [svg, path] = [make("svg"), make("path")];
  svg.setAttribute("viewBox", "0 0 10 10");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", series.type === "bar" ? shapes[1] : shapeOf(series));
  path.style.fill = `var(--${series.color})`;
  svg.append(path);
  return svg;
}

/** @param {Object} options @returns {HTMLElement} a legend that wraps */
function legend(options) {
  const named = options.series.filter((s) => s.showSymbol !== false && s.color !== "none");
  return el("ul", { class: "legend" }, ...named.map((s) => el("li", {}, legendMark(s), s.name)));
}

/** @param {Object} options @returns {number} the height that bars need, or 0 for other charts */
function barHeight(options) {
  const rows = options.yAxis[0].data?.length;
  if (!rows) return 0;
  const bars = options.series[0].stack ? 1 : options.series.length;
  return 60 + rows * (bars * 15 + 11);
}

/** @param {HTMLElement} figure */
function mountChart(figure) {
  const options = JSON.parse(figure.querySelector("script").textContent);
  const box = el("div", { class: "chart", role: "img", "aria-label": `Chart: ${figure.firstElementChild.textContent}` });
  if (barHeight(options)) box.style.height = `${barHeight(options)}px`;
  figure.append(el("div", {}, legend(options), box));

  let chart;
  const draw = () => {
    if (!box.clientWidth) return;
    if (!chart) {
      chart = echarts.init(box, null, { renderer: "svg" });
      chart.on("click", (point) => { if (point.value[3]) location.href = point.value[3]; });
    }
    chart.resize();
    chart.setOption(dress(options, box.clientWidth), true);
  };
  new ResizeObserver(draw).observe(box);
  for (const media of ["(prefers-color-scheme: dark)", "print"]) matchMedia(media).addEventListener("change", draw);
}

enhance("figure", mountChart);
