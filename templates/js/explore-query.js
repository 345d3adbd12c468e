// Selects and orders the runs that Explore's address asks for.

const filterNames = ["workload", "hardware", "model", "quant", "engine", "backend"];

/** @param {Column} column @param {string|null} text the target, in the unit shown */
function targetTest(column, text) {
  if (!text || Number.isNaN(Number(text))) return undefined;
  const limit = Number(text) / column.scale;
  // A figure that is absent or tainted meets no target.
  return (run) => {
    const value = column.values[run];
    return value !== null && !column.notes[column.codes[run]].taint && (column.better > 0 ? value >= limit : value <= limit);
  };
}

/** @param {string} name @param {string|null} slug */
function facetTest(name, slug) {
  if (!slug) return undefined;
  const { slugs, codes } = archive.facets[name];
  const code = slugs.indexOf(slug);
  return (run) => codes[run] === code;
}

/** @param {string} key @returns {((run: number) => number|null)|undefined} a run's place under a sort key */
function sortKey(key) {
  const column = archive.metrics.find(({ name }) => name === key);
  if (column) return (run) => (column.notes[column.codes[run]].taint ? null : column.values[run]);
  if (!Object.hasOwn(archive.facets, key)) return undefined;
  const { names, codes } = archive.facets[key];
  const places = new Map(names.toSorted(naturalOrder).map((name, place) => [name, name ? place : null]));
  const byCode = names.map((name) => places.get(name));
  return (run) => byCode[codes[run]];
}

/** @type {Map<string, number[]>} every run in each order that was asked for */
const orders = new Map();

/** @param {string} sort a key, after "-" for descending @returns {number[]} runs without a value last */
function ordered(sort) {
  if (!orders.has(sort)) {
    const key = sortKey(sort.replace(/^-/, ""));
    const sign = sort.startsWith("-") ? -1 : 1;
    const runs = [...archive.keys.keys()];
    const places = Float64Array.from(runs, (run) => {
      const place = key?.(run) ?? null;
      return place === null ? Number.MAX_VALUE : sign * place;
    });
    orders.set(sort, runs.sort((a, b) => places[a] - places[b]));
  }
  return orders.get(sort);
}

/** @param {Column} column @returns {string} the sort that puts its best first */
const bestFirst = (column) => `${column.better > 0 ? "-" : ""}${column.name}`;

const defaultSort = archive.metrics.length ? bestFirst(archive.metrics[0]) : "";

/**
 * @param {URLSearchParams} query
 * @returns {{runs: number[], hidden: number}} hidden counts those that only their status keeps out
 */
function selectRuns(query) {
  const tests = [
    ...filterNames.map((name) => facetTest(name, query.get(name))),
    ...archive.metrics.map((column) => targetTest(column, query.get(column.name))),
    searchFor(query.get("q") ?? ""),
  ].filter(Boolean);
  const matching = ordered(query.get("sort") ?? defaultSort).filter((run) => tests.every((test) => test(run)));
  const status = query.get("status") ?? "complete";
  const runs = status === "all" ? matching : matching.filter(facetTest("status", status || "complete"));
  return { runs, hidden: matching.length - runs.length };
}
