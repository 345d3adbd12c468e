// Saves a chart as a PNG that can stand alone: it names its subject, workload and source.

/** Sizes in CSS pixels. The file has `density` pixels for each. */
const imageLayout = { width: 1000, margin: 28, chart: 440, density: 2 };

/**
 * @param {HTMLElement} figure
 * @returns {{title: string, caption: string, workload: string, source: string}} the words on its image
 */
function imageWords(figure) {
  const site = document.querySelector("header > a").textContent;
  // A path on the reader's disk is no source, and may be private.
  const address = document.querySelector("link[rel=canonical]")?.href ?? (location.protocol === "file:" ? "" : location.origin + location.pathname);
  const { workload } = figure.closest("[data-workload]")?.dataset ?? {};
  return {
    title: document.querySelector("h1").textContent, caption: figure.firstElementChild.textContent,
    workload: workload ? `Workload: ${workload}` : "", source: `Source: ${joinParts(", ", site, address)}`,
  };
}

/** @param {CanvasRenderingContext2D} context @param {string} text @param {number} width @returns {string[]} */
function wrapText(context, text, width) {
  const lines = [];
  for (const word of text.split(" ").filter(Boolean)) {
    if (lines.length && context.measureText(`${lines.at(-1)} ${word}`).width <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

/**
 * Paints the image from the top down.
 * @param {CanvasRenderingContext2D} context @param {Object} words of imageWords @param {Object} options @param {HTMLCanvasElement} chart
 * @returns {number} the height that it took
 */
function paintImage(context, words, options, chart) {
  const { margin, density } = imageLayout;
  const width = imageLayout.width - 2 * margin;
  let y = margin;
  const style = (size, colour, weight = 400) => Object.assign(context, {
    font: `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`, fillStyle: themeColour(colour), textBaseline: "top",
  });
  const paragraph = (text, size, colour, weight) => {
    style(size, colour, weight);
    for (const line of wrapText(context, text, width)) {
      context.fillText(line, margin, y, width);
      y += 1.45 * size;
    }
  };
  paragraph(words.title, 22, "ink", 700);
  paragraph(words.caption, 14, "ink");
  paragraph(words.workload, 14, "quiet");
  let x = 0;
  y += 10;
  for (const series of legendSeries(options)) {
    style(13, series.color);
    const length = 16 + context.measureText(legendName(series)).width;
    if (x && x + length > width) [x, y] = [0, y + 20];
    const mark = new Path2D();
    mark.addPath(new Path2D(legendShape(series)), { e: margin + x, f: y + 1 });
    context.fill(mark);
    style(13, "ink").fillText(legendName(series), margin + x + 16, y, width - 16);
    x += length + 18;
  }
  y += 26;
  context.drawImage(chart, margin, y, width, chart.height / density);
  y += chart.height / density + 8;
  paragraph(words.source, 12, "quiet");
  return y + margin / 2;
}

/** @param {HTMLElement} figure @param {Object} options of its chart */
function saveChart(figure, options) {
  const { width, margin, density } = imageLayout;
  const [drawn, image] = [el("canvas", {}), el("canvas", {})];
  const size = { width: width - 2 * margin, height: barHeight(options) || imageLayout.chart };
  const chart = echarts.init(drawn, null, { renderer: "canvas", devicePixelRatio: density, ...size });
  chart.setOption(themedOptions(options, size.width));

  // The first pass only measures: setting a canvas's size clears it.
  const [context, words] = [image.getContext("2d"), imageWords(figure)];
  const height = paintImage(context, words, options, drawn);
  Object.assign(image, { width: width * density, height: Math.ceil(height) * density });
  context.fillStyle = themeColour("paper");
  context.fillRect(0, 0, image.width, image.height);
  context.scale(density, density);
  paintImage(context, words, options, drawn);
  chart.dispose();

  const name = `${words.title} ${words.caption}`.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 12).join("-") ?? "chart";
  image.toBlob((blob) => saveFile(blob, `${name.slice(0, 80)}.png`));
}
