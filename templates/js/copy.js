// Buttons that copy text.

/**
 * @param {string} label
 * @param {() => string} text
 * @param {() => void} showText lets the reader copy by hand where the clipboard is barred
 */
function copyButton(label, text, showText) {
  const button = el("button", { type: "button", "aria-live": "polite" }, label);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      showText();
      button.textContent = "Press Ctrl+C";
    }
    setTimeout(() => { button.textContent = label; }, 2000);
  });
  return button;
}

enhance(".cmd", (command) => {
  const row = el("div", { class: "copyable" });
  command.replaceWith(row);
  row.append(command, copyButton("Copy", () => command.textContent, () => getSelection().selectAllChildren(command)));
});
