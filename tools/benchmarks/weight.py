"""Weigh what a browser fetches for the first view of a page."""

import gzip
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

FETCHED = re.compile(r'<(?:script|img)\b[^>]*\bsrc="([^"]+)"|<link\b[^>]*\bhref="([^"]+)"')
CHART_LIBRARY = "assets/echarts/"


@cache
def gzipped(file: Path) -> int:
    return len(gzip.compress(file.read_bytes(), compresslevel=6))


def first_view(page: Path) -> int:
    """Return the gzipped bytes of a page with its styles, scripts, data and images, apart from the chart library."""
    links = {urlsplit(script or style) for script, style in FETCHED.findall(page.read_text(encoding="utf-8"))}
    paths = {unquote(link.path) for link in links if not link.scheme and not link.path.startswith("/")}
    return gzipped(page) + sum(gzipped((page.parent / path).resolve()) for path in paths if CHART_LIBRARY not in path)


def heaviest(site: Path) -> tuple[int, Path]:
    return max((first_view(page), page.relative_to(site)) for page in site.rglob("*.html"))
