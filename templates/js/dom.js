"use strict";
// Building elements, and keeping state in the address. Text only ever enters the
// page as text nodes.

/**
 * Makes an element. A function under "onNAME" listens to that event.
 * @param {string} tag
 * @param {Object<string, string|boolean|Function|undefined>} attributes
 * @param {...(Node|string|false|undefined)} children
 * @returns {HTMLElement}
 */
const el = (tag, attributes, ...children) => furnish(document.createElement(tag), attributes, children);

/** Is el for an element of SVG. */
const svg = (tag, attributes, ...children) => furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @template {Element} T @param {T} node @param {Object} attributes @param {Array} children @returns {T} */
function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

/** @param {string} text @returns {HTMLElement|undefined} a quiet second line */
const small = (text) => (text ? el("small", {}, text) : undefined);

/** @param {string} kind @param {string} text @returns {HTMLElement|undefined} */
const tag = (kind, text) => (text ? el("span", { class: `tag ${kind}` }, text) : undefined);

/** @param {...(string|false|undefined)} notes @returns {HTMLElement|false} a cell's mark, which opens them on hover, focus or tap */
const noteMark = (...notes) =>
  notes.some(Boolean) && el("small", { class: "mark", tabindex: "0" }, el("span", {}, joinParts("; ", ...notes)));

/** @param {string} meaning @param {string} [kind] a class @returns {HTMLElement} a symbol that the style sheet draws */
const symbol = (meaning, kind) => el("i", { class: kind, title: meaning }, el("span", { class: "sr" }, meaning));

/**
 * Makes a cell that says why it has no value.
 * @param {"not recorded"|"not applicable"|"failed"} why
 * @param {string} [classes]
 */
function absentCell(why, classes = "") {
  if (why === "failed") return el("td", { class: "failed" }, why);
  return el("td", { class: `${why === "not applicable" ? "na" : "nr"} ${classes}` }, symbol(why));
}

/** @param {string} label @param {HTMLElement} control @returns {HTMLElement} the control with its label, for a row of menus */
const labelled = (label, control) => el("label", {}, el("span", {}, label), control);

/** @param {Blob} blob @param {string} name offers it to the reader as a file */
function saveFile(blob, name) {
  const url = URL.createObjectURL(blob);
  el("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

/** @param {string} packed text that is compressed with zlib, in base64 @returns {Promise<string>} */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
}

/** @returns {URLSearchParams} the page's state */
const currentQuery = () => new URLSearchParams(location.search);

/**
 * Changes the page's state, and tells those who watch it. An empty value
 * removes its parameter, so that defaults stay out of the address.
 * @param {Object<string, string>} changes
 * @param {boolean} [replace] true to make no entry in the history
 */
function setQuery(changes, replace = false) {
  const query = currentQuery();
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  const url = new URL(location.href);
  url.search = query.toString().replaceAll("%2F", "/").replaceAll("%2C", ",");
  if (url.href === location.href) return;
  history[replace ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new Event("querychange"));
}

/** @param {(query: URLSearchParams) => void} show called now, and on each change */
function watchQuery(show) {
  const update = () => show(currentQuery());
  addEventListener("popstate", update);
  addEventListener("querychange", update);
  update();
}
