"""Which files go into a site beside its pages: those that a page links to, and never one that merely lies there."""

import html
import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote

STYLESHEET = "handbook.css"  # mkdocs.yml links every page to it
MAY_LINK = (".md", ".html", ".htm", ".css", ".js", ".svg")
COMMENT = re.compile(r"(?s)<!--.*?-->")
BEFORE_A_LINK = r"""(?:\]\(|\]:|url\(|(?:href|src|srcset|data|poster) *=|import |from )\s*["'<]?(?:\./)?"""
AFTER_A_LINK = r"""(?=[\s"'>)#?]|\Z)"""


def pages_and_attachments(files: Mapping[str, str | bytes]) -> dict[str, str | bytes]:
    """By their paths in the site. So an editor's backup or next week's answers stay out, whatever they are called."""
    kept: set[str] = set()
    new = {path for path in files if path.endswith(".md") or path == STYLESHEET}
    while new:
        kept |= new
        texts = {path: _text(files[path]) for path in new if path.endswith(MAY_LINK)}
        new = {path for path in files.keys() - kept if any(_links_to(path, *page) for page in texts.items())}
    return {path: data for path, data in files.items() if path in kept}


def _text(data: str | bytes) -> str:
    text = data if isinstance(data, str) else data.decode("utf-8", "replace")
    return unquote(html.unescape(COMMENT.sub("", text)))


def _links_to(target: str, page: str, text: str) -> bool:
    if posixpath.basename(target) not in text:
        return False
    relative = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}"))
    ways = (relative, "../" * page.count("/") + target, f"/{target}")
    return any(re.search(BEFORE_A_LINK + re.escape(way) + AFTER_A_LINK, text) for way in ways)
