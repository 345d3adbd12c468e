"""Serves a site under /repo/ on loopback, as GitHub Pages would, and follows every link.

usage: crawl.py DIR [BASE_URL]

Addresses below BASE_URL count as the site's own. No other host is contacted.
"""

import functools
import http.client
import http.server
import re
import sys
import threading
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

PREFIX = "/repo/"


class Pages(http.server.SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if not self.path.startswith(PREFIX):
            self.send_error(404)
            return
        self.path = self.path[len(PREFIX) - 1 :]
        super().do_GET()

    def list_directory(self, path: object) -> None:
        self.send_error(404)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Document(HTMLParser):
    """The links and anchors of one file."""

    def __init__(self, path: str, body: bytes) -> None:
        super().__init__()
        self.links: list[str] = []
        self.ids: set[str] = set()
        if path.endswith(".css"):
            self.links = re.findall(r"""url\(["']?([^"')]+)""", body.decode())
        elif path.endswith((".html", ".xml", "/")):
            self.links = re.findall(r"<loc>(.*?)</loc>", body.decode())
            self.feed(body.decode())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name in ("href", "src"):
                self.links.append(value)
            elif value and name == "id":
                self.ids.add(value)


def fetch(port: int, path: str) -> Document | None:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", path)
    with connection.getresponse() as response:
        return Document(path, response.read()) if response.status == 200 else None


def crawl(port: int, starts: list[str], base: str) -> tuple[set[str], list[str]]:
    """Returns the paths that were reached, and what is broken."""
    documents: dict[str, Document | None] = {}
    broken: list[str] = []
    queue = [(PREFIX, start) for start in starts]
    while queue:
        page, link = queue.pop()
        own = PREFIX + link[len(base) :].lstrip("/") if base and link.startswith(base) else link
        url = urlsplit(urljoin(page, own))
        if url.scheme or url.netloc:
            continue
        if url.path not in documents:
            found = documents[url.path] = fetch(port, url.path)
            queue += [(url.path, next_link) for next_link in (found.links if found else [])]
        target = documents[url.path]
        # A fragment with "=" is a page's state, not an anchor.
        anchor = "" if "=" in url.fragment else unquote(url.fragment)
        if target is None or (anchor and anchor not in target.ids):
            broken.append(f"{page}: broken link to {link}")
    return {unquote(path) for path in documents}, broken


def main(site: str, base: str = "") -> int:
    server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Pages, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    reached, broken = crawl(server.server_port, ["index.html", "404.html"] + (["sitemap.xml"] if base else []), base)
    pages = {PREFIX + page.relative_to(site).as_posix() for page in Path(site).rglob("*.html")}
    broken += [f"{page}: no link leads here" for page in pages - reached]
    print(*sorted(set(broken)), f"{len(reached)} files reached, {len(broken)} faults", sep="\n")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
