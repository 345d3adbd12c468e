"use strict";
// The site's root is the deepest folder above this address that has its icon.
(function probe(folder) {
  const icon = new Image();
  icon.onload = () => { document.getElementById("home").href = new URL("index.html", folder).href; };
  icon.onerror = () => { if (folder.pathname !== "/") probe(new URL("..", folder)); };
  icon.src = new URL("assets/icon.svg", folder).href;
})(new URL(".", location.href));
