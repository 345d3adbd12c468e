// Reloads a previewed page when the site is rebuilt, and lays errors over it.
// It polls, because a browser allows only six open streams to one host.
"use strict";

(() => {
  /** @typedef {{build: string, problem: string, stale: boolean}} State */

  const { build, state: stateURL } = document.currentScript.dataset;
  const box = document.createElement("details");
  const heading = box.appendChild(document.createElement("summary"));
  const text = box.appendChild(document.createElement("pre"));
  box.id = "preview-problem";
  box.open = true;
  text.setAttribute("role", "alert");
  // The page's policy forbids style attributes, but not these properties.
  Object.assign(box.style, {
    position: "fixed", inset: "auto 0 0", zIndex: "1000", maxHeight: "60vh", overflow: "auto", margin: "0",
    padding: "1rem", background: "#2b0f12", color: "#fff", borderTop: "4px solid #e5484d",
  });
  Object.assign(heading.style, { color: "inherit", fontWeight: "bold", cursor: "pointer" });
  Object.assign(text.style, { whiteSpace: "pre-wrap", background: "none", color: "inherit", border: "0" });

  /** @param {State} state */
  function show(state) {
    if (state.build !== build) {
      location.reload();
    } else if (!state.problem) {
      box.remove();
    } else if (!box.isConnected || text.textContent !== state.problem) {
      heading.textContent = "The archive has errors." + (state.stale ? " This is the last good site." : "");
      text.textContent = state.problem;
      document.body.append(box);
    }
  }

  async function poll() {
    let pause = 400;
    try {
      show(await (await fetch(stateURL)).json());
    } catch {
      pause = 2000; // The server has stopped, and may come back.
    }
    setTimeout(poll, pause);
  }

  poll();
})();
