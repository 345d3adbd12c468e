"use strict";
// Reads the columns of data/explore.js. A run is its index there, which holds for
// one publication only: whatever is kept longer uses runName.

/**
 * @typedef {{names: string[], shown: Object<number, string>, slugs: string[], codes: number[]}} Facet
 * @typedef {Metric & {name: string, percentile: string, values: (number|null)[],
 *   notes: {text: string, taint?: string, speculation?: string, barred?: string, kind: number}[], codes: number[],
 *   pooled: Object<number, {run: number, repeats: string}>, noise: Object<number, number[]>}} Column
 *   noise has [low, high] for the median of repeats, followed by [n, mean, variance] for a single run
 * @type {{keys: string[], keySlugs: string[], handles: string[], labels: string[],
 *   facts: {name: string, label: string, noun: string}[], facets: Object<string, Facet>, metrics: Column[],
 *   results: number[], gated: number[], pivot: PivotData, catalogue: string[], expected: string[], perShard: number, stamps: string[]}}
 */
let archive = globalThis.benchbookRuns;

const maxCompared = 6;

/** @param {string} src @returns {Promise<void>} */
const loadScript = (src) => new Promise((resolve, reject) => {
  const script = el("script", { src, onload: () => resolve(), onerror: () => reject(new Error(`${src} did not load`)) });
  document.head.append(script);
});

/** Loads the newest publication's list of runs, past every cache. */
async function refreshArchive() {
  await loadScript(`data/explore.js?at=${Date.now()}`);
  archive = globalThis.benchbookRuns;
}

/** @param {string} text @param {string} [action] a button's label @param {Function} [onclick] */
const problem = (text, action, onclick) =>
  el("p", { class: "problem", role: "alert" }, text, action && " ", action && el("button", { type: "button", onclick }, action));

/** @param {HTMLElement} box @param {(box: HTMLElement) => void} mount called once the list of runs is there */
function withArchive(box, mount) {
  if (archive) return mount(box);
  const message = problem("The list of runs did not load. Check the connection.", "Try again", async () => {
    await refreshArchive().catch(() => {}); // The message comes back.
    message.remove();
    withArchive(box, mount);
  });
  box.prepend(message);
}

/** @param {Facet} facet @param {number} code @returns {string} the name as it is shown */
const shownName = (facet, code) => facet.shown[code] ?? facet.names[code];

/** @param {string} name of a facet @param {number} run @returns {string} as it is shown; empty if not recorded */
const fact = (name, run) => shownName(archive.facets[name], archive.facets[name].codes[run]);

/** @param {string} name @param {number} run @returns {string} the whole text */
const wholeFact = (name, run) => archive.facets[name].names[archive.facets[name].codes[run]];

/** @param {string} name @param {number} run */
const factSlug = (name, run) => archive.facets[name].slugs[archive.facets[name].codes[run]];

/** @param {number} run */
const runID = (run) => `${wholeFact("file", run)}/${archive.keys[run]}`;

/** @param {number} run @returns {string} what stands for it in an address */
const runName = (run) => `${factSlug("file", run)}_${archive.keySlugs[run] || archive.keys[run]}`;

/** @param {string} name @returns {number} the run with that runName, or -1 */
const findRun = (name) => archive.keys.findIndex((key, run) => name.endsWith(archive.keySlugs[run] || key) && runName(run) === name);

/** @param {number} run @returns {string} its page's absolute address */
const runURL = (run) => new URL(`runs/${runName(run)}.html`, location.href).href;

/** @param {number} run @returns {string} its short id */
const runHandle = (run) => archive.handles[run] || archive.keys[run];

/** @param {number} run @returns {string} the line under its title: engine, what sets it apart, and id */
const runDetail = (run) => joinParts(" · ", fact("detail", run), runHandle(run));

/** @param {number} run @returns {string} why it does not count, or "" */
const standing = (run) => fact("standing", run);

/** @param {number} run @returns {HTMLElement|false} */
const gateTag = (run) => archive.gated.includes(run) && tag("warn", "gate failed");
