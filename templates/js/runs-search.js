// Finds runs by the words of their names.

/** @type {WeakMap<Object, string[]>} each run's id and label in lower case, by publication */
const ownTexts = new WeakMap();

/** @param {string} word @returns {string} a pattern that matches just it */
const literalPattern = (word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

const wordStart = "(?<![\\p{L}\\p{N}])";
const wordEnd = "(?![\\p{L}\\p{N}])";

/**
 * @param {string[]} facets @param {(name: string) => number} score of a name in lower case
 * @returns {(run: number) => number} the best score among a run's names
 */
function facetScore(facets, score) {
  const scored = facets.map((name) => archive.facets[name])
    .map(({ names, codes }) => ({ codes, scores: names.map((name) => score(name.toLowerCase())) }))
    .filter(({ scores }) => scores.some(Boolean));
  return (run) => {
    let best = 0;
    for (const { codes, scores } of scored) best = Math.max(best, scores[codes[run]]);
    return best;
  };
}

/**
 * A run matches if each word occurs somewhere in its names. Closeness is higher
 * the more neighbouring words stand together in one name, as "rig 3" does in
 * "Rig 3", and less so in "Rig 30". Exactness counts the words that occur whole.
 * @param {string} text
 * @returns {{matches: (run: number) => boolean, closeness: (run: number) => number, exactness: (run: number) => number}}
 */
function searchFor(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length && !ownTexts.has(archive)) ownTexts.set(archive, archive.keys.map((_, run) => `${runID(run)} ${archive.labels[run]}`.toLowerCase()));
  const own = ownTexts.get(archive);
  const single = [...archive.facts.map(({ name }) => name), "workload", "arm"];
  const anywhere = (test) => {
    const inFacets = facetScore([...single, "detail", "status", "date"], (name) => Number(test(name)));
    return (run) => inFacets(run) > 0 || test(own[run]);
  };
  const partly = words.map((word) => anywhere((name) => name.includes(word)));
  const wholly = words.map((word) => {
    const pattern = new RegExp(wordStart + literalPattern(word) + wordEnd, "u");
    return anywhere((name) => pattern.test(name));
  });
  const pairs = words.slice(1).map((word, i) => {
    const pair = `${wordStart}${literalPattern(words[i])}[\\s_-]*${literalPattern(word)}`;
    const [begun, whole] = [new RegExp(pair, "u"), new RegExp(pair + wordEnd, "u")];
    return facetScore(single, (name) => Number(begun.test(name)) + Number(whole.test(name)));
  });
  const total = (scores) => (run) => scores.reduce((sum, score) => sum + Number(score(run)), 0);
  return { matches: (run) => partly.every((test) => test(run)), closeness: total(pairs), exactness: total(wholly) };
}
