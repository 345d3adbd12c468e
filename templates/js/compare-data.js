// Loads the settings and figures of the runs that are compared.

/** @type {Map<number, Promise<Object>>} */
const shards = new Map();

/** @param {number} index @returns {Promise<Loaded>} */
async function loadRun(index) {
  const number = Math.floor(index / archive.perShard);
  if (!shards.has(number)) {
    shards.set(number, new Promise((resolve, reject) => {
      const src = `data/compare-${number}.js`;
      document.head.append(el("script", { src, onload: () => resolve(globalThis.benchbookShards[number]), onerror: () => reject(new Error(`${src} did not load`)) }));
    }));
  }
  const shard = await shards.get(number);
  const { s, f, x = [] } = shard.runs[index % archive.perShard];
  return {
    index,
    settings: new Map(s.map((code) => shard.settings[code])),
    figures: f.map(([kind, value, n, mean, variance]) => ({ ...shard.kinds[kind], run: index, value, n, mean, variance })),
    inapplicable: x,
  };
}
