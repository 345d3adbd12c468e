"use strict";
// Reads the columns of data/explore.js. A run is its index there.

/**
 * @typedef {{names: string[], slugs: string[], codes: number[]}} Facet
 * @typedef {{name: string, label: string, unit: string, scale: number, better: number,
 *   values: (number|null)[], notes: {text: string, taint?: string}[], codes: number[]}} Column
 * @type {{keys: string[], keySlugs: string[], labels: string[], perShard: number,
 *   facets: Object<string, Facet>, metrics: Column[]}}
 */
const archive = globalThis.benchbookRuns;

/** The facts of a setup, in the order of package compare. */
const factNames = ["hardware", "accelerator", "model", "quant", "engine", "version", "backend"];

/** @param {string} name @param {number} run @returns {string} empty if not recorded */
const fact = (name, run) => archive.facets[name].names[archive.facets[name].codes[run]];

/** @param {string} name @param {number} run */
const factSlug = (name, run) => archive.facets[name].slugs[archive.facets[name].codes[run]];

/** @param {number} run */
const runID = (run) => `${fact("file", run)}/${archive.keys[run]}`;

/** @param {number} run @returns {string} what stands for it in an address */
const runName = (run) => `${factSlug("file", run)}_${archive.keySlugs[run] || archive.keys[run]}`;

/** @param {number} run */
const runURL = (run) => `runs/${runName(run)}.html`;

/** @param {number} run @returns {string} its short name, as package show makes it */
function runHandle(run) {
  const key = archive.keys[run];
  if (/^[\da-f-]{16,}$/.test(key) && archive.labels[run]) return shorten(archive.labels[run]);
  return shorten(/^\d+$/.test(key) ? `${fact("file", run).split("/").pop()}/${key}` : key);
}

/** @param {number} run @returns {string} why it does not count, or "" */
const standing = (run) => (fact("status", run) === "complete" ? "" : fact("status", run));

/** @param {number} run */
const runTitle = (run) =>
  `${joinParts(" ", shorten(fact("model", run) || "unknown model"), shorten(fact("quant", run)))} on ${shorten(fact("hardware", run) || "unknown hardware")}`;
