"""Small pieces of Markdown."""

import html
import re
from collections.abc import Iterable, Sequence

from autograder.helper import Picture


def table(titles: Sequence[str], rows: Iterable[Sequence[object]], numbers: Iterable[int] = ()) -> str:
    """`numbers` are the columns to set to the right."""
    right = set(numbers)
    rule = ["--:" if column in right else "---" for column in range(len(titles))]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [titles, rule, *rows])


def plain(text: str) -> str:
    """Shows as it is written, whatever signs it holds."""
    return re.sub(r"[\\`*_\[\]{}|#]", r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))


def code_list(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def figure(picture: Picture, caption: str) -> str:
    return f'<figure class="picture">{picture._repr_svg_()}<figcaption>{caption}</figcaption></figure>'


def one_in(count: int, total: int) -> str:
    """A chance, as the N of "one in N"."""
    if not count:
        return "never"
    return f"{total / count:,.1f}" if total < 100 * count else f"{total / count:,.0f}"
