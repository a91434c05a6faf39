"""Small pieces of Markdown."""

import html
import re
from collections.abc import Iterable, Sequence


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
