// Turns stacked views into chips. Groups with the same parameter move together.

for (const group of document.querySelectorAll(".tabs")) {
  const { param, label } = group.dataset;
  const panels = [...group.children];
  const chips = panels.map((panel, i) =>
    el("button", { type: "button", onclick: () => setQuery({ [param]: i ? panel.dataset.tab : "" }) }, panel.firstElementChild.textContent));
  group.prepend(el("div", { class: "chips", role: "group", "aria-label": label }, el("span", {}, label), ...chips));
  watchQuery((query) => {
    const chosen = Math.max(0, panels.findIndex((panel) => panel.dataset.tab === query.get(param)));
    panels.forEach((panel, i) => {
      panel.hidden = i !== chosen;
      chips[i].setAttribute("aria-pressed", String(i === chosen));
    });
  });
}
