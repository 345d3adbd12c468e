// Reloads a previewed page when the site is rebuilt, and lays errors and losses over it.
// It polls, because a browser allows only six open streams to one host.
"use strict";

(() => {
  /** @typedef {{build: string, problem: string, losses: string, stale: boolean}} State */

  const { build, state: stateURL } = document.currentScript.dataset;
  const box = document.createElement("details");
  const heading = box.appendChild(document.createElement("summary"));
  const text = box.appendChild(document.createElement("pre"));
  box.id = "preview-problem";
  // A banner that was folded stays so on the next page, until its text changes.
  heading.addEventListener("click", () => sessionStorage.setItem(box.id, box.open ? text.textContent : ""));
  text.setAttribute("role", "alert");
  // The page's policy forbids style attributes, but not these properties.
  Object.assign(box.style, {
    position: "fixed", inset: "auto 0 0", zIndex: "1000", overflow: "auto", margin: "0", padding: "1rem", color: "#fff",
  });
  const errorStyle = { maxHeight: "60vh", background: "#2b0f12", borderTop: "4px solid #e5484d" };
  const lossStyle = { maxHeight: "30vh", background: "#372b0d", borderTop: "4px solid #f0c568" };
  Object.assign(heading.style, { color: "inherit", fontWeight: "bold", cursor: "pointer" });
  Object.assign(text.style, { whiteSpace: "pre-wrap", background: "none", color: "inherit", border: "0" });

  /** @param {State} state */
  function show(state) {
    const message = state.problem + state.losses;
    if (state.build !== build) {
      location.reload();
    } else if (!message) {
      box.remove();
    } else if (!box.isConnected || text.textContent !== message) {
      heading.textContent = state.problem ? `The archive has errors.${state.stale ? " This is the last good site." : ""}` : "Some results are missing from this site.";
      text.textContent = message;
      Object.assign(box.style, state.problem ? errorStyle : lossStyle);
      box.open = true;
      document.body.append(box);
      if (sessionStorage.getItem(box.id) === message) box.open = false;
    }
  }

  async function poll() {
    let pause = 100;
    try {
      show(await (await fetch(stateURL)).json());
    } catch {
      pause = 2000; // The server has stopped, and may come back.
    }
    setTimeout(poll, pause);
  }

  poll();
})();
