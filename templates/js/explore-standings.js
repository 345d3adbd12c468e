// The standings of Explore's table, as compare.Standings, which explains their rules.
// site/pivot_test.go fails when the two disagree.

/**
 * @typedef {{index: number, run: number, cells: PivotCell[], contests: number, bestIn: number, ratios: number[], ratio: number}} Rival
 * @typedef {PivotCell[]} Contest the cells of two rivals or more, best first
 * @typedef {{field: Dimension, at: number[], side: number, leaders: Rival[], contests: number}} Exception
 * @typedef {{form: "lead"|"tie"|"none", obstacle?: "no contest"|"all lose"|"too noisy", rivals: Rival[], leaders: Rival[],
 *   reference?: Rival, contests: Contest[], top?: Rival, next?: Rival, unmet?: Rival, gap?: number, pairs: [PivotCell, PivotCell][],
 *   exception?: Exception, alsoDiffers: {dimension: Dimension, contests: number}[]}} Standings pairs has the cells of top and next
 */

/** The fewest contests that make an exception. */
const minException = 3;

/** @param {Contest} contest @param {Rival} rival */
const cellOf = (contest, rival) => contest.find((cell) => cell.rival === rival);

/** @param {PivotCell} cell @param {PivotCell} reference @returns {number} above 1 if it is better. A figure of zero gives 0 or infinity */
function cellGain({ sample }, { sample: other }) {
  if (sample.value > 0 && other.value > 0) return sample.better < 0 ? other.value / sample.value : sample.value / other.value;
  if (isTie(sample, other)) return 1;
  return (sample.value - other.value) * sample.better > 0 ? Infinity : 0;
}

/**
 * @param {Contest[]} contests @param {Rival} rival @returns {Map<Rival, number[]>} the gains over it of each that it met, in rising order
 */
function gainsOver(contests, rival) {
  const gains = new Map();
  for (const contest of contests) {
    const own = cellOf(contest, rival);
    for (const other of own ? contest : []) {
      if (other === own) continue;
      if (!gains.has(other.rival)) gains.set(other.rival, []);
      gains.get(other.rival).push(cellGain(other, own));
    }
  }
  for (const list of gains.values()) list.sort((a, b) => Number(a > b) - Number(a < b));
  return gains;
}

/** @param {number[]} sorted @returns {number} of two middle gains, the geometric mean */
function medianGain(sorted) {
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  if (low === high) return low;
  return low === 0 && high === Infinity ? 1 : Math.sqrt(low * high);
}

/** @param {Contest[]} contests @param {number} gain @returns {boolean} whether it is beyond their tie margin */
const beats = (contests, gain) => 1 - 1 / gain > contests[0][0].sample.tieMargin * (1 + 1e-9);

/**
 * @param {Contest[]} contests
 * @returns {{leaders: Rival[], unmet?: Rival}} of the rivals that lose to none, the one that beats most and those that tie with it
 */
function leadersOf(contests) {
  const unbeaten = [];
  const entries = contests.flatMap((contest) => contest.map((cell) => ({ contest, cell })));
  for (const own of groupsOf(entries, ({ cell }) => cell.rival)) {
    const [{ contest, cell }] = own;
    // In a ranking, all but a few lose to its first, which is quick to see.
    if (own.length === 1 && beats(contests, cellGain(contest[0], cell))) continue;
    const met = gainsOver(own.map((entry) => entry.contest), cell.rival);
    const medians = [...met.values()].map(medianGain);
    if (medians.some((theirs) => beats(contests, theirs))) continue;
    const wins = medians.map((theirs) => 1 / theirs).filter((gain) => beats(contests, gain));
    const narrowest = wins.reduce((a, b) => Math.min(a, b), Infinity);
    unbeaten.push({ rival: cell.rival, met, wins: wins.length, narrowest, bestIn: own.filter((entry) => entry.cell.star).length });
  }
  const [top] = unbeaten.sort((a, b) =>
    b.wins - a.wins || b.bestIn - a.bestIn || b.narrowest - a.narrowest || a.rival.index - b.rival.index);
  const leaders = unbeaten.filter((record) => record === top || top.met.has(record.rival)).map(({ rival }) => rival);
  const unmet = unbeaten.find(({ rival, wins, bestIn }) => !leaders.includes(rival) && (wins === top.wins || bestIn > top.bestIn));
  return { leaders, unmet: unmet?.rival };
}

/** @param {Contest[]} contests @param {Rival[]} rivals @returns {Partial<Standings>} the form, and the rivals that the sentence is about */
function outcomeOf(contests, rivals) {
  const { leaders, unmet } = leadersOf(contests);
  const [top] = leaders;
  if (!top) return { form: "none", obstacle: contests.length ? "all lose" : "no contest", leaders, pairs: [] };
  const gains = gainsOver(contests, top);
  const behind = rivals.filter((rival) => gains.has(rival) && !leaders.includes(rival))
    .map((next) => ({ next, gap: 1 / medianGain(gains.get(next)) })).filter(({ gap }) => beats(contests, gap));
  const { next, gap } = behind.reduce((closest, other) => (other.gap < closest.gap ? other : closest), behind[0]) ?? {};
  const pairs = contests.map((contest) => [cellOf(contest, top), cellOf(contest, next)]).filter(([a, b]) => a && b);
  const noisy = pairs.filter(([a, b]) => !isTie(a.sample, b.sample) && isNoisy(a.sample, b.sample)).length;
  const outcome = { top, next, unmet, gap, pairs };
  if (leaders.length > 1) return { ...outcome, form: "tie", leaders };
  if (2 * noisy > pairs.length) return { ...outcome, form: "none", obstacle: "too noisy", leaders: [] };
  return { ...outcome, form: "lead", leaders };
}

/** @param {Standings} standings @returns {boolean} whether each leader beats next by as much as top does, within the tie margin */
function gapIsShared({ contests, leaders, next, gap }) {
  const gains = gainsOver(contests, next);
  const agrees = (own) => beats(contests, own) && !beats(contests, Math.max(own / gap, gap / own));
  return leaders.every((rival) => gains.has(rival) && agrees(medianGain(gains.get(rival))));
}

/**
 * @param {Standings} standings @param {Dimension[]} fields of the contests @returns {Exception|undefined} the one that covers most
 *   contests
 */
function exceptionOf({ contests, leaders, top }, fields) {
  if (leaders.length === 0 || contests.length <= minException) return undefined;
  const upset = (some) => {
    const own = leadersOf(some).leaders;
    if (own.length === 0 || own.some((rival) => leaders.includes(rival))) return undefined;
    const gains = gainsOver(some, top).get(own[0]);
    return gains && beats(some, medianGain(gains)) ? own : undefined;
  };
  let best;
  for (const field of fields) {
    const runOf = ([[{ run }]]) => run;
    const groups = groupsOf(contests, ([{ run }]) => field.codes[run]).sort((a, b) => orderIn([field])(runOf(a), runOf(b)));
    const consider = (side, some) => {
      const all = some.flat();
      const others = all.length >= minException && all.length < contests.length && all.length > (best?.contests ?? 0) && upset(all);
      if (others) best = { field, at: some.map(runOf), side, leaders: others, contests: all.length };
    };
    const upsets = groups.map((group) => Boolean(upset(group)));
    if (groups.every((group) => isNumber(field, runOf(group)))) {
      consider(-1, groups.slice(0, Math.max(0, upsets.indexOf(false))));
      consider(1, groups.slice(upsets.lastIndexOf(false) + 1));
    }
    for (const group of groups.filter((_, i) => upsets[i])) consider(0, [group]);
  }
  return best;
}

/** @param {Dimension} dimension @param {number} run */
const isNumber = (dimension, run) => ["part", "setting"].includes(dimension.kind) && /^≈?-?[\d.]+$/.test(textIn(dimension, run));

/** @param {Contest[]} contests @param {Dimension[]} rivals @returns {Standings["alsoDiffers"]} the commonest first */
function confoundersOf(contests, rivals) {
  const fields = rivals.map(({ field }) => field);
  if (fields.includes("model")) return [];
  const others = facetsOfKind("fact", "setting").filter(({ field, follows }) => ![field, ...follows].some((name) => fields.includes(name)));
  const differing = contests.flatMap((contest) => varyingIn(others, contest.map(({ run }) => run)));
  return groupsOf(differing, (d) => d).map((all) => ({ dimension: all[0], contests: all.length })).sort((a, b) => b.contests - a.contests);
}

/** Chooses the reference, and sorts the rivals by their ratios to it. @param {Standings} standings */
function drawAgainstReference(standings) {
  const { rivals, leaders, contests, top } = standings;
  const fullestFirst = (a, b) => Number(b.contests > 0) - Number(a.contests > 0) || b.cells.length - a.cells.length;
  let [reference] = rivals.toSorted((a, b) => fullestFirst(a, b) || Number(b === top) - Number(a === top));
  let gains = gainsOver(contests, reference);
  if (reference !== top) {
    const gain = (rival) => (gains.has(rival) ? medianGain(gains.get(rival)) : 1);
    reference = rivals.filter((rival) => fullestFirst(rival, reference) === 0)
      .reduce((best, rival) => (gain(rival) > gain(best) ? rival : best), reference);
    gains = gainsOver(contests, reference);
  }
  gains.set(reference, Array(reference.contests).fill(1));
  for (const rival of rivals) {
    rival.ratios = gains.get(rival) ?? [];
    rival.ratio = rival.ratios.length ? medianGain(rival.ratios) : 0;
  }
  const place = (rival) => (contests.length > 1 && leaders.includes(rival) ? leaders.indexOf(rival) : leaders.length);
  rivals.sort((a, b) =>
    place(a) - place(b) || Number(b.ratios.length > 0) - Number(a.ratios.length > 0) || b.ratio - a.ratio || b.bestIn - a.bestIn);
  standings.reference = reference;
}

/** @param {Pivot} table whose measured cells get their rival and marks @returns {Standings} */
function standingsOf({ axes, column, cells }) {
  const dimensions = rivalDimensions(axes);
  const measured = cells.filter(({ state }) => state === "measured")
    .sort((a, b) => orderIn(dimensions)(a.run, b.run) || byID(a.run, b.run));
  const rivals = groupsOf(measured, ({ run }) => keyIn(dimensions, run)).map((own, index) => {
    const rival = { index, run: own[0].run, cells: own, contests: 0, bestIn: 0, ratios: [], ratio: 0 };
    for (const cell of own) Object.assign(cell, { rival, sample: sampleOf(column, cell.run) });
    return rival;
  });
  // Different models meet only where they are the rivals, and an unknown model meets nothing.
  const model = dimensions.includes(archive.facet.model) ? [] : [archive.facet.modelKey];
  const shared = [...(ranksDown(axes) ? axes.columns : axes.rows), archive.facet.workload, ...model];
  const contests = groupsOf(measured.filter(({ run }) => fact("modelKey", run)), ({ run }) => keyIn(shared, run))
    .filter((own) => own.length > 1);
  for (const contest of contests) {
    contest.sort((a, b) => byFigure(column)(a.run, b.run));
    for (const cell of contest) {
      cell.star = isTie(cell.sample, contest[0].sample);
      cell.noisy = !cell.star && isNoisy(cell.sample, contest[0].sample);
      cell.rival.contests++;
      cell.rival.bestIn += Number(cell.star);
    }
  }
  const standings = { rivals, contests, ...outcomeOf(contests, rivals), alsoDiffers: confoundersOf(contests, dimensions) };
  standings.exception = exceptionOf(standings, [...axes.rows, ...axes.columns].filter((d) => !dimensions.includes(d)));
  if (rivals.length > 0) drawAgainstReference(standings);
  return standings;
}

/** @param {Column} column @param {number} run @returns {Sample & {better: number}} */
function sampleOf({ values, spreads, tieMargin, better }, run) {
  return { tieMargin, better, value: values[run], low: values[run], high: values[run], ...spreads[run] };
}
