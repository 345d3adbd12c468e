// Finds runs by the words of their names.

/** @type {string[]|undefined} each run's id and label, in lower case */
let ownText;

/**
 * @param {string} text words that must all occur somewhere in a run's names
 * @returns {(run: number) => boolean}
 */
function searchFor(text) {
  const tests = text.toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    ownText ??= archive.keys.map((_, run) => `${runID(run)} ${archive.labels[run]}`.toLowerCase());
    const facets = Object.values(archive.facets)
      .map(({ names, codes }) => ({ codes, hits: names.map((name) => name.toLowerCase().includes(word)) }))
      .filter(({ hits }) => hits.includes(true));
    return (run) => facets.some(({ codes, hits }) => hits[codes[run]]) || ownText[run].includes(word);
  });
  return (run) => tests.every((test) => test(run));
}
