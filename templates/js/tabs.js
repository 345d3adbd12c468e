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
 * script leaves the view's packed markup in its own element.
 * @param {HTMLElement} panel
 */
function loadView(panel) {
  const name = panel.firstElementChild;
  const say = (role, ...content) => panel.replaceChildren(name, el("p", { class: "note", role }, ...content));
  const done = async () => {
    script.remove();
    const html = await unpack(script.view).catch(() => undefined);
    if (html === undefined) {
      say("alert", "This view could not be loaded. If the site has been published again, reload the page. ",
        el("button", { type: "button", onclick: () => loadView(panel) }, "Try again"));
      return;
    }
    panel.replaceChildren(name);
    panel.insertAdjacentHTML("beforeend", html);
    for (const [selector, apply] of enhancers) panel.querySelectorAll(selector).forEach((node) => apply(node));
  };
  const script = el("script", { src: panel.dataset.src, onload: done, onerror: done });
  say("status", "Loading…");
  document.head.append(script);
}

/** @param {HTMLElement} panel @param {boolean} shown */
function showPanel(panel, shown) {
  panel.hidden = !shown;
  if (shown && panel.dataset.src && panel.children.length === 1) loadView(panel);
}

/**
 * @typedef {{bar: HTMLElement, mark: (index: number) => void}} TabControls
 * @param {string} label @param {string[]} names @param {(index: number) => void} choose
 * @returns {TabControls}
 */
function tabMenu(label, names, choose) {
  const menu = el("select", { onchange: () => choose(menu.selectedIndex) }, ...names.map((name) => el("option", {}, name)));
  return { bar: labelled(label, menu), mark: (chosen) => { menu.selectedIndex = chosen; } };
}

/** @param {string} label @param {string[]} names @param {(index: number) => void} choose @returns {TabControls} */
function tabChips(label, names, choose) {
  if (names.length > maxChips) {
    const { bar, mark } = tabMenu(label, names, choose);
    return { bar: el("div", { class: "chips menus" }, bar), mark };
  }
  const chips = names.map((name, i) => el("button", { type: "button", onclick: () => choose(i) }, name));
  const bar = el("div", { class: "chips", role: "group", "aria-label": label }, el("span", {}, label), ...chips);
  // On a narrow screen the chips scroll sideways.
  const reveal = () => {
    const chip = bar.querySelector("[aria-pressed=true]");
    if (chip) bar.scrollLeft = chip.offsetLeft - Math.max(0, bar.clientWidth - chip.offsetWidth) / 2;
  };
  new ResizeObserver(reveal).observe(bar);
  const mark = (chosen) => {
    chips.forEach((chip, i) => chip.setAttribute("aria-pressed", String(i === chosen)));
    reveal();
  };
  return { bar, mark };
}

enhance(".tabs:not(.workloads)", (group) => {
  const { param, label } = group.dataset;
  const panels = [...group.children];
  const { bar, mark } = tabChips(label, panels.map((panel) => panel.firstElementChild.textContent),
    (i) => setQuery({ [param]: i ? panels[i].dataset.tab : "" }));
  group.classList.add("ready");
  group.prepend(bar);
  watchQuery((query) => {
    const chosen = Math.max(0, panels.findIndex((panel) => panel.dataset.tab === query.get(param)));
    panels.forEach((panel, i) => showPanel(panel, i === chosen));
    mark(chosen);
  });
});
