"use strict";
// Finds the site's root, which is the deepest folder above this address that has its
// icon. The page then takes the style, header and footer of every other page.

/** @param {URL} root */
function joinSite(root) {
  const [head, header, footer] = [...document.querySelectorAll("template")].map(({ content }) => content);
  document.querySelector("style").remove();
  document.head.append(Object.assign(document.createElement("base"), { href: root.href }), head);
  document.body.prepend(header);
  document.body.append(footer);
}

(function probe(folder) {
  const icon = new Image();
  icon.onload = () => joinSite(folder);
  icon.onerror = () => { if (folder.pathname !== "/") probe(new URL("..", folder)); };
  icon.src = new URL("assets/icon.svg", folder).href;
})(new URL(".", location.href));
