// Wording figures and names as package show does.

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} v @returns {string} three significant digits, or every whole one */
function formatNumber(v) {
  if (v === 0) return "0";
  return Math.abs(v) >= 99.95 ? grouped.format(v) : v.toPrecision(3);
}

/** @param {number} gain @returns {string} such as "2.80×" */
function formatRatio(gain) {
  if (gain >= 0.095 && gain < 9.995) return `${gain.toFixed(2)}×`;
  return `${gain < 1 ? gain.toPrecision(2) : formatNumber(gain)}×`;
}

/** @param {number} n @param {string} noun @returns {string} such as "1,200 runs" */
const formatCount = (n, noun) => `${grouped.format(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} separator @param {...string} parts @returns {string} */
const joinParts = (separator, ...parts) => parts.filter(Boolean).join(separator);

/**
 * Cuts the middle out of a long name, with a checksum that keeps names apart,
 * and spells out characters that would reorder the text around them.
 * @param {string} text
 * @param {number} [limit]
 */
function shorten(text, limit = 90) {
  const letters = [...text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`)];
  if (letters.length <= limit) return letters.join("");
  const sum = letters.reduce((h, c) => (h * 31 + c.codePointAt(0)) % 65521, 0);
  const tail = Math.floor((limit - 7) / 3);
  return `${letters.slice(0, limit - 7 - tail).join("")}…${letters.slice(-tail).join("")} #${sum.toString(16).padStart(4, "0")}`;
}

/** Orders text as people do, and the same in every locale. */
const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
