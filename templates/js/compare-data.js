// Loads the settings and figures of the runs that are compared. They stand in
// data/compare-N.js, which counts only if it has the stamp that the list of runs
// expects: the site may be published again while a page is open.

/**
 * @typedef {Metric & Sample & Note & {name: string, order: number, case: string, suite: string, clock: string, cohort: string,
 *   checks: string, run: number}} Figure
 * @typedef {{index: number, figures: Figure[], headline: string}} Loaded
 * @typedef {{runs: Loaded[], missing: string[], surplus: number[]}} Selection
 */

/** The data files are of different publications. */
class MixedPublications extends Error {}

/** @param {number} number @returns {Promise<Object>} */
async function loadShard(number) {
  const stamp = archive.stamps[number];
  const isCurrent = () => globalThis.benchbookShards?.[number]?.stamp === stamp;
  if (!isCurrent()) await loadScript(`data/compare-${number}.js?v=${stamp}`);
  // A cache may have stored an older file under the new address.
  if (!isCurrent()) await loadScript(`data/compare-${number}.js?at=${Date.now()}`);
  if (!isCurrent()) throw new MixedPublications();
  const shard = globalThis.benchbookShards[number];
  return (shard.data ??= JSON.parse(await unpack(shard.packed)));
}

/** @param {number} index @param {boolean} pooled true for its result's figures, where it has repeats @returns {Promise<Loaded>} */
async function loadRun(index, pooled) {
  const shard = await loadShard(Math.floor(index / archive.perShard));
  const run = shard.runs[index % archive.perShard];
  const figures = run.figures.map(([code, value], i) => {
    const kind = shard.kinds[code];
    const spread = (pooled && shard.pooled[run.pooled?.[i]]) || run.own?.[i];
    return { ...columnNamed(kind.name), ...kind, value, low: value, high: value, ...spread, run: index };
  });
  return { index, figures, headline: run.headline };
}

/** @param {string[]} names @returns {Promise<Selection>} */
async function loadNamed(names) {
  const indexes = names.map(findRun);
  const found = indexes.filter((run) => run >= 0);
  const compared = found.slice(0, maxCompared);
  // Repeats of one test are set against each other by their own figures.
  const standsAlone = (run) => compared.filter((other) => archive.results[other] === archive.results[run]).length === 1;
  const runs = [];
  // One at a time, as runs often share a file.
  for (const run of compared) runs.push(await loadRun(run, standsAlone(run)));
  return { runs, missing: names.filter((_, i) => indexes[i] < 0), surplus: found.slice(maxCompared) };
}

/** @type {Set<string>} names that a fresh list of runs lacked too */
const knownMissing = new Set();

/**
 * Whatever goes wrong may come from an outdated list of runs, so it tries once
 * more with a fresh one. Calls must not overlap.
 * @param {string[]} names @returns {Promise<Selection>}
 */
async function loadSelection(names) {
  const first = await loadNamed(names).catch(() => undefined);
  if (first?.missing.every((name) => knownMissing.has(name))) return first;
  await refreshArchive();
  const second = await loadNamed(names);
  for (const name of second.missing) knownMissing.add(name);
  return second;
}
