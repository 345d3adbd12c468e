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
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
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

/**
 * Makes a cell that says why it has no value.
 * @param {"not recorded"|"not applicable"|"failed"} why
 * @param {string} [classes]
 */
function absentCell(why, classes = "") {
  if (why === "failed") return el("td", { class: "failed" }, why);
  return el("td", { class: `${why === "not applicable" ? "na" : "nr"} ${classes}` }, el("i", { title: why }, el("span", { class: "sr" }, why)));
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
