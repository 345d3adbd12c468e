// Selects and orders the runs that Explore's address asks for.

/**
 * A condition is one parameter of the address. Its fault says why it can never hold.
 * @typedef {{param: string, label: string, test: (run: number) => boolean, fault?: string}} Condition
 */

/** @returns {{name: string, label: string, noun: string}[]} */
const filters = () => [{ name: "workload", label: "Workload", noun: "workload" }, ...archive.facts];

/** @param {string} name @returns {Column|undefined} */
const columnNamed = (name) => archive.metrics.find((column) => column.name === name);

/** @param {string} param a metric's name, perhaps with a percentile @param {string} text the target, in the unit shown @returns {Condition} */
function targetCondition(param, text) {
  const column = columnNamed(param);
  const never = (fault) => ({ param, label: `${param} ${text}`, test: () => false, fault });
  if (!column) return never(`Explore has no figures of ${param}, so no run meets that target.`);
  if (Number.isNaN(Number(text))) return never(`The target “${text}” for ${column.noun} is not a number.`);
  const limit = Number(text) / column.scale;
  // A figure that is absent or tainted meets no target.
  const test = (run) => {
    const value = column.values[run];
    return value !== null && !column.notes[column.codes[run]].taint && (column.better > 0 ? value >= limit : value <= limit);
  };
  return { param, label: `${column.heading} ${column.better > 0 ? "≥" : "≤"} ${text}`, test };
}

/** @param {{name: string, noun: string}} filter @param {string} slug @returns {Condition} */
function facetCondition({ name, noun }, slug) {
  const facet = archive.facets[name];
  const code = facet.slugs.indexOf(slug);
  const fault = code < 0 ? `No run in this archive has the ${noun} “${slug}”. The link may be out of date.` : undefined;
  return { param: name, label: `${noun} ${code < 0 ? slug : shownName(facet, code) || "not recorded"}`, test: (run) => facet.codes[run] === code, fault };
}

/** @param {URLSearchParams} query @returns {Condition[]} the filters and targets, without search and status */
const conditionsOf = (query) => [...query].filter(([, value]) => value).flatMap(([param, value]) => {
  const filter = filters().find(({ name }) => name === param);
  if (filter) return [facetCondition(filter, value)];
  return archive.catalogue.includes(param.split(".")[0]) ? [targetCondition(param, value)] : [];
});

/** @param {string} key @returns {((run: number) => number|null)|undefined} a run's place under a sort key */
function sortKey(key) {
  const column = columnNamed(key);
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
    const runs = archive.keys.map((_, run) => run);
    const places = new Float64Array(runs.length);
    for (const run of runs) {
      const place = key?.(run) ?? null;
      places[run] = place === null ? Number.MAX_VALUE : sign * place;
    }
    orders.set(sort, runs.sort((a, b) => places[a] - places[b]));
  }
  return orders.get(sort);
}

/** @param {Column} column @returns {string} the sort that puts its best first */
const bestFirst = (column) => `${column.better > 0 ? "-" : ""}${column.name}`;

const defaultSort = () => (archive.metrics.length ? bestFirst(archive.metrics[0]) : "");

/** @param {URLSearchParams} query */
const sortOf = (query) => query.get("sort") || defaultSort();

/**
 * Of the runs that have every word of the search, it keeps those in which the
 * words stand closest together, unless match=words.
 * @typedef {{runs: number[], otherStatus: number, looser: number, conditions: Condition[]}} Found
 *   otherStatus and looser count the runs that only their status or that rule keeps out
 * @param {URLSearchParams} query @returns {Found}
 */
function selectRuns(query) {
  const conditions = conditionsOf(query);
  const text = query.get("q") ?? "";
  const { matches, closeness } = searchFor(text);
  if (text.trim()) conditions.push({ param: "q", label: `search “${text}”`, test: matches });
  const matching = conditions.reduce((runs, { test }) => runs.filter(test), ordered(sortOf(query)));
  const closest = query.get("match") === "words" || !/\S\s+\S/.test(text) ? 0 : matching.reduce((best, run) => Math.max(best, closeness(run)), 0);

  const status = query.get("status");
  const byStatus = status === "all" ? { test: () => true } : facetCondition({ name: "status", noun: "status" }, status || "complete");
  if (status && status !== "all") conditions.push(byStatus);
  const found = { runs: [], otherStatus: 0, looser: 0, conditions };
  for (const run of matching) {
    const isClose = closest === 0 || closeness(run) === closest;
    if (!byStatus.test(run)) found.otherStatus += Number(isClose);
    else if (isClose) found.runs.push(run);
    else found.looser++;
  }
  return found;
}
