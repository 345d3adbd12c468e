// Turns stacked views into chips, and loads a view when it is first chosen.
// Groups with the same parameter move together.

/** Above this many views, a group gets a menu in place of chips. */
const maxChips = 12;

/** @type {[string, (node: HTMLElement) => void][]} */
const enhancers = [];

/**
 * Calls a function for each matching element, now and in views that load later.
 * @param {string} selector
 * @param {(node: HTMLElement) => void} apply
 */
function enhance(selector, apply) {
  enhancers.push([selector, apply]);
  for (const node of document.querySelectorAll(selector)) apply(node);
}

/**
 * Loads a view from its script, as a page opened from disk may not fetch. The
 * script leaves the view's markup in its own element's viewHTML.
 * @param {HTMLElement} panel
 */
function loadView(panel) {
  const link = panel.firstElementChild;
  const say = (role, ...content) => panel.replaceChildren(link, el("p", { class: "note", role }, ...content));
  const done = () => {
    script.remove();
    if (script.viewHTML === undefined) {
      say("alert", "This view could not be loaded. If the site has been published again, reload the page. ",
        el("button", { type: "button", onclick: () => loadView(panel) }, "Try again"));
      return;
    }
    panel.replaceChildren(link);
    panel.insertAdjacentHTML("beforeend", script.viewHTML);
    for (const [selector, apply] of enhancers) panel.querySelectorAll(selector).forEach((node) => apply(node));
  };
  const script = el("script", { src: panel.dataset.src, onload: done, onerror: done });
  say("status", "Loading…");
  document.head.append(script);
}

/**
 * @param {string} label
 * @param {string[]} names
 * @param {(index: number) => void} choose
 * @returns {{controls: HTMLElement[], mark: (index: number) => void}}
 */
function tabControls(label, names, choose) {
  if (names.length > maxChips) {
    const menu = el("select", { "aria-label": label, onchange: () => choose(menu.selectedIndex) });
    for (const name of names) menu.append(el("option", {}, name));
    return { controls: [menu], mark: (chosen) => { menu.selectedIndex = chosen; } };
  }
  const chips = names.map((name, i) => el("button", { type: "button", onclick: () => choose(i) }, name));
  return { controls: chips, mark: (chosen) => chips.forEach((chip, i) => chip.setAttribute("aria-pressed", String(i === chosen))) };
}

enhance(".tabs", (group) => {
  const { param, label } = group.dataset;
  const panels = [...group.children];
  const { controls, mark } = tabControls(label, panels.map((panel) => panel.firstElementChild.textContent),
    (i) => setQuery({ [param]: i ? panels[i].dataset.tab : "" }));
  group.prepend(el("div", { class: "chips", role: "group", "aria-label": label }, el("span", {}, label), ...controls));
  watchQuery((query) => {
    const chosen = Math.max(0, panels.findIndex((panel) => panel.dataset.tab === query.get(param)));
    panels.forEach((panel, i) => { panel.hidden = i !== chosen; });
    mark(chosen);
    if (panels[chosen].dataset.src && panels[chosen].children.length === 1) loadView(panels[chosen]);
  });
});
