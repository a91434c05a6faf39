"""Markdown and Python as HTML that can neither run, load nor link to anything.

The libraries are imported on first use: they are slow to load, and Gradescope's run needs neither.
"""

import keyword
import re
from functools import cache, lru_cache
from html import escape
from typing import Any

LONGEST_ANSWER = 200_000  # characters
RESERVED = "|".join([*keyword.kwlist, "match", "case"])
# Spaces, punctuation and words that are neither reserved nor a string's prefix. Not an indent, which Pygments needs.
UNCOLOURED = rf"""(?!^ )(?:[ ()\[\],.:=+*<>-]|(?!(?:{RESERVED})\b)\w++(?!["']))+"""


@lru_cache(maxsize=256)  # every page of a class shows the same criteria
def markdown_html(text: str) -> str:
    return str(_markdown().render(text))


def without_pictures(text: str) -> str:
    """The data of a pasted picture would bury the words."""
    return re.sub(r"(?<=;base64,)[\w+/=]{40,}", "...", text)


def clipped(answer: str) -> str:
    """As much of an answer as a marker is shown."""
    text = without_pictures(answer)
    return text[:LONGEST_ANSWER] + "\n\n[The rest is too long to show.]" * (len(text) > LONGEST_ANSWER)


def coloured_lines(code: str) -> list[str]:
    """Each line is whole HTML, even within a string that spans several."""
    html = []
    for _, token, text in _lexer().get_tokens_unprocessed(code + "\n"):  # `get_tokens` would tidy the text
        if style := _style(token):
            html.append("\n".join(f'<i class="{style}">{escape(line)}</i>' for line in text.split("\n")))
        else:
            html.append(escape(text))
    return "".join(html).split("\n")[:-1]


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink", "reference"])


@cache
def _lexer() -> Any:
    from pygments.lexer import inherit
    from pygments.lexers.python import PythonLexer
    from pygments.token import Text

    class Lexer(PythonLexer):  # type: ignore[misc]
        """Several times as fast, since it takes a run of uncoloured code as one token."""

        tokens = {"root": [(UNCOLOURED, Text), inherit]}

    return Lexer()


@cache
def _style(token: Any) -> str:
    from pygments.token import Comment, Keyword, Operator, String

    styles = {Keyword: "k", Operator.Word: "k", String: "s", Comment: "c"}
    return next((style for kind, style in styles.items() if token in kind), "")
