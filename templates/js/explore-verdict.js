// Words the standings of Explore's table, as show.Card does.
// site/pivot_test.go fails when the two disagree.

/**
 * @typedef {(string|{strong: string})[]} Sentence
 * @typedef {Standings & {column: Column, noun: string, name: (rival: Rival) => string}} Card noun is what one rival is, such as "backend"
 */

const maxWords = 30;

/** The most rivals of a tie that a sentence names, and the most letters that their names may take. */
const maxTied = 4, maxTiedLetters = 64;

/** @param {Sentence} sentence */
const plainText = (sentence) => sentence.map((span) => span.strong ?? span).join("");

/** @param {string[]} names @param {number} limit @returns {string} up to that many, and a count of the others */
const someOf = (names, limit) =>
  wordList(names.length > limit + 1 ? [...names.slice(0, limit), formatCount(names.length - limit, "other")] : names);

/** @param {string} name @returns {string} its first few words */
const brief = (name) => (name.split(/\s+/).length > 10 ? `${name.split(/\s+/, 9).join(" ")} …` : name);

/** @param {Rival} rival */
const bestIn = (rival) => `${grouped.format(rival.bestIn)} of ${grouped.format(rival.contests)}`;

/** @param {Column} column @param {PivotCell} cell @returns {string} its figure with the unit */
const amountOf = (column, { run }) =>
  joinParts(["%", "×"].includes(column.unit) ? "" : " ", formatValue(column, column.values[run]), column.unit);

/** @param {Dimension} dimension @param {number} run */
const headOf = ({ heads, codes }, run) => heads[codes[run]];

/**
 * @param {Dimension[]} dimensions @param {number[]} runs the rows, the columns or the rivals
 * @returns {(run: number) => string[]} the values that set one of them apart, the main facts first
 */
function namer(dimensions, runs) {
  const varying = runs.length > 1 ? varyingIn(dimensions, runs) : dimensions;
  const named = varying.toSorted((a, b) => Number(isMainFact(b)) - Number(isMainFact(a)));
  const [only] = dimensions;
  const isWord = (run) => /^$|^\p{L}../u.test(textIn(only, run)) && textIn(only, run) !== "off";
  if (dimensions.length === 1 && only.kind === "setting" && runs.length > 1 && runs.every(isWord)) {
    return (run) => [textIn(only, run) || headOf(only, run)];
  }
  return (run) => {
    if (dimensions.length === 1 && only.kind === "setting" && textIn(only, run) === "on") return [`${only.noun} on`];
    const parts = named.filter((d) => textIn(d, run) || d.parallel).map((d) => (d.parallel ? fact("parallelism", run) : headOf(d, run)));
    const known = [...new Set(parts)].filter(Boolean);
    return known.length || runs.length === 1 ? known : named.slice(0, 1).map((d) => headOf(d, run));
  };
}

/** @param {Pivot} table @returns {Card} */
function cardOf(table) {
  const dimensions = rivalDimensions(table.axes);
  const partsOf = namer(dimensions, distinctIn(dimensions, ranksDown(table.axes) ? table.rows : table.columns));
  const name = ({ run }) => {
    const parts = partsOf(run);
    const followsModel = (i) => parts[i] === fact("quant", run) && parts[i - 1] === fact("model", run);
    return parts.reduce((text, part, i) => joinParts(followsModel(i) ? " " : " · ", text, part), "") || fact("title", run);
  };
  const noun = dimensions.length === 1 && dimensions[0].kind !== "setting" ? dimensions[0].noun : "setup";
  return { ...standingsOf(table), column: table.column, noun, name };
}

/** @param {Card} card @returns {boolean} whether most figures only keep up with an offered rate */
function followsRate({ rivals, column }) {
  const covered = rivals.flatMap(({ cells }) => cells.flatMap(({ covers }) => covers));
  const notes = covered.filter((run) => column.values[run] !== null).map((run) => noteOf(column, run)).filter(({ barred }) => !barred);
  return notes.length > 1 && 2 * notes.filter((note) => note.followsRate).length > notes.length;
}

/** @param {Card} card @returns {string} the gap at the top, such as "typically 3% ahead of" */
function marginText({ gap, pairs, column }) {
  const typically = pairs.length > 1 ? "typically " : "";
  if (gap === Infinity) return `${typically}ahead of`;
  if (gap >= 1.995) return `${typically}${formatRatio(gap)} as ${column.timed ? "fast" : "good"} as`;
  const percent = 100 * (gap - 1);
  return `${typically}${gap < 1.015 ? Number(percent.toPrecision(2)) : percent.toFixed(0)}% ahead of`;
}

/** @param {Card} card @returns {Sentence[]} the fullest first */
function leadSentences(card) {
  const { top, next, contests, pairs, column, name } = card;
  const claim = ` ${column.timed && !followsRate(card) ? "is fastest" : "leads"}: `;
  const detail = (other) => {
    if (top.contests === 1) return `${amountOf(column, pairs[0][0])}, against ${formatValue(column, pairs[0][1].sample.value)} for ${other}`;
    return `${top.bestIn ? `best in ${bestIn(top)}, and ` : ""}${marginText(card)} ${other}`;
  };
  const alone = contests.length === 1 ? amountOf(column, cellOf(contests[0], top)) : `best in ${bestIn(top)}`;
  return [
    ...(next ? [name(next), "the next"] : []).map((other) => [{ strong: name(top) }, `${claim}${detail(other)}.`]),
    ...[name(top), brief(name(top))].map((strong) => [{ strong }, `${claim}${alone}.`]),
  ];
}

/** @param {Card} card @returns {Sentence[]} the fullest first */
function tieSentences(card) {
  const { leaders, rivals, top, next, contests, pairs, column, name, noun } = card;
  const counted = `${leaders.length === rivals.length && leaders.length > 2 ? "All " : ""}${formatCount(leaders.length, noun)}`;
  const named = wordList(leaders.map(name));
  const before = (i) => (i === leaders.length - 1 ? " and " : ", ");
  const strong = leaders.flatMap((rival, i) => [i ? before(i) : "", { strong: name(rival) }]);
  const subjects = leaders.length <= maxTied && [...named].length <= maxTiedLetters ? [strong, counted] : [counted];
  const tie = contests.length === 1 ? ` tie at about ${amountOf(column, cellOf(contests[0], top))}` : " tie";
  const margin = () => `${gapIsShared(card) ? "" : `and ${name(top)} is `}${marginText(card)}`;
  const against = next && (contests.length === 1 ? `against ${formatValue(column, pairs[0][1].sample.value)} for` : margin());
  const ends = (subject) => (next ? [`, ${against} ${subject === counted && contests.length === 1 ? "the next" : name(next)}.`, "."] : ["."]);
  return subjects.flatMap((subject) => ends(subject).map((end) => [subject, tie, end].flat()));
}

/** @param {Card} card @returns {Sentence} why none leads, with the figures that there are */
function noneSentence({ obstacle, rivals, top, next, gap, contests, pairs, column, name, noun }) {
  const strong = (rival) => ({ strong: brief(name(rival)) });
  if (obstacle === "all lose") {
    const often = rivals.reduce((a, b) => (b.bestIn > a.bestIn ? b : a));
    return [`No ${noun} leads, as each loses to another: ${brief(name(often))} is best in ${bestIn(often)}.`];
  }
  if (obstacle === "too noisy") {
    const figures = contests.length === 1
      ? `: ${amountOf(column, pairs[0][0])} against ${formatValue(column, pairs[0][1].sample.value)}` : `, typically ${formatRatio(gap)}`;
    return [strong(top), ` against ${brief(name(next))} is too noisy to tell${figures}.`];
  }
  const cells = rivals.flatMap((rival) => rival.cells).sort((a, b) => a.sample.value - b.sample.value);
  if (cells.length === 0) return [`No ${column.noun} figure here can be ranked.`];
  const [low, high] = [cells[0].sample.value, cells.at(-1).sample.value];
  const figures = `${low === high ? "" : `${formatValue(column, low)} to `}${amountOf(column, cells.at(-1))}.`;
  if (rivals.length === 1) return [strong(rivals[0]), ` has no rival here: ${figures}`];
  if (cells.some(({ run }) => !fact("modelKey", run))) return [`The model is not recorded, so these cannot be ranked: ${figures}`];
  return [`No two ${noun}s ran the same test; the figures are ${figures}`];
}

/** @param {Card} card @returns {Sentence} where long names would make it too long, it says less */
function verdictOf(card) {
  if (card.form === "none") return noneSentence(card);
  const forms = card.form === "lead" ? leadSentences(card) : tieSentences(card);
  return forms.find((sentence) => plainText(sentence).split(/\s+/).length <= maxWords) ?? forms.at(-1);
}

/** @param {Card} card */
function exceptionLine({ exception, name }) {
  if (!exception) return "";
  const { field, at, side, leaders } = exception;
  const range = at.length > 1 && (side < 0 ? `up to ${headOf(field, at.at(-1))}` : `from ${headOf(field, at[0])}`);
  const preposition = { model: "for", hardware: "on", quant: "at" }[field.field] ?? (["fact", "setting", "arm"].includes(field.kind) ? "with" : "at");
  const where = range || `${preposition} ${headOf(field, at[0])}`;
  return `Except ${where}, where ${someOf(leaders.map(name), 2)} lead${leaders.length === 1 ? "s" : ""}.`;
}

/** @param {Card} card */
function alsoDiffersLine({ alsoDiffers, contests, noun }) {
  const nouns = alsoDiffers.map(({ dimension }) => dimension.noun);
  if (nouns.length === 0) return "";
  if (alsoDiffers.at(-1).contests === contests.length) return `Each ${noun} ran with its own ${someOf(nouns, 3)}.`;
  if (nouns.length === 1) return `In ${alsoDiffers[0].contests} of ${contests.length}, the ${nouns[0]} differs too.`;
  return `The setups also differ in ${someOf(nouns, 3)}.`;
}

/** @param {Card} card @returns {string} where only one of the top two is known to speculate */
function speculationLine({ obstacle, pairs, column, name }) {
  const markOf = ({ run }) => noteOf(column, run).speculation;
  const pair = !obstacle && pairs.find(([a, b]) => Boolean(markOf(a)) !== Boolean(markOf(b)));
  if (!pair) return "";
  const [raised, other] = markOf(pair[0]) ? pair : pair.toReversed();
  const lacks = fact("speculation", other.run) ? "does not" : "does not record whether it does";
  return `${name(raised.rival)} uses ${markOf(raised)}, and ${name(other.rival)} ${lacks}.`;
}

/** @param {Card} card @param {Axes} axes @returns {string[]} what a reader of the verdict must also know */
function caveatsOf(card, axes) {
  const aboutSpeculation = rivalDimensions(axes).some(({ field }) => ["settings.speculation", "settings.draft_tokens"].includes(field));
  return [
    exceptionLine(card), alsoDiffersLine(card), !aboutSpeculation && speculationLine(card),
    card.unmet && `In ${card.column.noun}, ${card.name(card.unmet)} is unbeaten too, but never met ${card.name(card.top)}.`,
    followsRate(card) && `Most keep up with the rate offered, so ${card.column.noun} says little of their speed.`,
  ].filter(Boolean);
}
